#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "problem/assumptions.h"

namespace acebound {

/// One assumption as the user typed it, with names in place of indices.
struct Statement {
  AssumptionKind kind = AssumptionKind::range;
  std::optional<std::string> variable;  ///< empty for a bare `linear`
  std::optional<std::string> parent;
  Interval range;
  double number = 0;

  /// The statement in the assumption language, spelt in the standard way.
  [[nodiscard]] std::string text() const;
};

/// Reads any number of statements. Throws an `assumption` error with the line and column.
[[nodiscard]] std::vector<Statement> parse_statements(std::string_view text);

}  // namespace acebound
