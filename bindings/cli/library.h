#pragma once

#include <acebound.h>

#include <memory>
#include <stdexcept>

namespace cli {

/// Throws the library's message if a call failed.
inline void check(acebound_status status) {
  if (status != ACEBOUND_OK) {
    throw std::runtime_error(acebound_last_error());
  }
}

template <typename Handle>
using Owner = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Calls one of the library's constructors, and takes ownership of what it makes.
template <typename Handle, typename Make, typename... Arguments>
Owner<Handle> own(void (*release)(Handle*), Make make, Arguments... arguments) {
  Handle* handle = nullptr;
  check(make(&handle, arguments...));
  return {handle, release};
}

}  // namespace cli
