#pragma once

#include <optional>
#include <type_traits>

#include "support/error.h"

namespace acebound::plan {

/// The result of `action`, or nothing if it cannot honour the request or finds it too large; the
/// reason then goes to `refusal`.
template <typename Action>
[[nodiscard]] std::optional<std::invoke_result_t<Action>> attempt(
    const Action& action, std::optional<Error>* refusal = nullptr) {
  try {
    return action();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::unsupported && error.kind() != ErrorKind::limit) {
      throw;
    }
    if (refusal != nullptr) {
      *refusal = error;
    }
    return std::nullopt;
  }
}

}  // namespace acebound::plan
