#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string>

#include "support/error.h"

namespace acebound::testing {

/// Whether `action` throws an error of `kind` whose message holds each of `parts`.
inline ::testing::AssertionResult fails(const std::function<void()>& action, ErrorKind kind,
                                        std::initializer_list<std::string> parts) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const std::string& part : parts) {
      if (!message.contains(part)) {
        return ::testing::AssertionFailure() << "no " << part << " in: " << message;
      }
    }
    return ::testing::AssertionResult(error.kind() == kind) << "the kind of: " << message;
  }
  return ::testing::AssertionFailure() << "no error";
}

inline std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  for (std::size_t time = 0; time < times; ++time) {
    all += text;
  }
  return all;
}

}  // namespace acebound::testing
