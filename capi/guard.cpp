#include "guard.h"

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

namespace acebound::capi {
namespace {

// A plain array needs no destructor, so it never keeps the library from being unloaded.
thread_local std::array<char, 4096> last_error{};

acebound_status fail(acebound_status status, std::string_view lead, std::string_view message) {
  std::size_t kept = std::min(message.size(), last_error.size() - 1 - lead.size());
  const auto splits_character = [&] { return (message[kept] & 0xC0) == 0x80; };
  while (kept > 0 && kept < message.size() && splits_character()) {
    --kept;
  }
  *std::copy_n(message.begin(), kept, std::ranges::copy(lead, last_error.begin()).out) = '\0';
  return status;
}

acebound_status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::argument:
      return ACEBOUND_ERROR_ARGUMENT;
    case ErrorKind::graph:
      return ACEBOUND_ERROR_GRAPH;
    case ErrorKind::data:
      return ACEBOUND_ERROR_DATA;
    case ErrorKind::assumption:
      return ACEBOUND_ERROR_ASSUMPTION;
    case ErrorKind::file:
      return ACEBOUND_ERROR_FILE;
    case ErrorKind::unsupported:
      return ACEBOUND_ERROR_UNSUPPORTED;
    case ErrorKind::limit:
      return ACEBOUND_ERROR_LIMIT;
    case ErrorKind::cancelled:
      return ACEBOUND_ERROR_CANCELLED;
  }
  return ACEBOUND_ERROR_INTERNAL;
}

}  // namespace

acebound_status report_failure() noexcept {
  constexpr std::string_view internal = "a fault in acebound, please report it: ";
  try {
    throw;
  } catch (const Error& error) {
    return fail(status_of(error.kind()), "", error.what());
  } catch (const std::bad_alloc&) {
    return fail(ACEBOUND_ERROR_MEMORY, "", "memory ran out");
  } catch (const std::exception& error) {
    return fail(ACEBOUND_ERROR_INTERNAL, internal, error.what());
  } catch (...) {
    return fail(ACEBOUND_ERROR_INTERNAL, internal, "an unknown exception");
  }
}

void check(bool condition, const char* message) {
  if (!condition) {
    throw Error(ErrorKind::argument, message);
  }
}

void refuse_null(const char* name) {
  throw Error(ErrorKind::argument, std::string("the argument '") + name + "' is NULL");
}

}  // namespace acebound::capi

const char* acebound_version(void) { return ACEBOUND_VERSION; }

int32_t acebound_abi_version(void) { return ACEBOUND_ABI_VERSION; }

const char* acebound_status_name(acebound_status status) {
  constexpr std::array names = {"ok",         "argument", "graph",       "data",
                                "assumption", "file",     "unsupported", "limit",
                                "cancelled",  "memory",   "internal"};
  return status >= 0 && std::cmp_less(status, names.size()) ? names[status] : "unknown";
}

const char* acebound_last_error(void) { return acebound::capi::last_error.data(); }
