#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>

#include "acebound.h"
#include "support/error.h"

namespace acebound::capi {

/// Stores the message of the exception in flight, without allocating, and gives its status.
acebound_status report_failure() noexcept;

/// Runs the body of an entry point, so that nothing is thrown across the interface.
template <typename Body>
acebound_status guarded(const Body& body) noexcept {
  try {
    body();
    return ACEBOUND_OK;
  } catch (...) {
    return report_failure();
  }
}

/// Throws an `argument` error unless the condition holds.
void check(bool condition, const char* message);

[[noreturn]] void refuse_null(const char* name);

template <typename Type>
Type& require(Type* pointer, const char* name) {
  if (pointer == nullptr) {
    refuse_null(name);
  }
  return *pointer;
}

inline std::string require_text(const char* text, const char* name) { return &require(text, name); }

/// Empties an output before any work, so that it is NULL on failure.
template <typename Type>
Type& output(Type* pointer, const char* name) {
  return require(pointer, name) = Type{};
}

template <typename Type>
std::span<const Type> require_array(const Type* values, std::size_t length, const char* name) {
  if (length > INT32_MAX) {
    throw Error(ErrorKind::limit, std::string(name) + " is longer than the limit of 2147483647");
  }
  return {length == 0 ? values : &require(values, name), length};
}

/// The core's value for a code of the interface, which is a position in `values`.
template <typename Value>
Value decode(std::int32_t code, std::initializer_list<Value> values, const char* name) {
  if (code < 0 || std::cmp_greater_equal(code, values.size())) {
    throw Error(ErrorKind::argument, std::to_string(code) + " is not a known " + name);
  }
  return values.begin()[code];
}

/// The body of every constructor: `make` gives the new handle's contents.
template <typename Handle, typename Make>
acebound_status create(Handle** out, const Make& make) {
  return guarded([&] {
    Handle*& handle = output(out, "out");
    handle = new Handle{make()};
  });
}

}  // namespace acebound::capi
