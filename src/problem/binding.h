#pragma once

#include <string>
#include <vector>

#include "graph/diagram.h"
#include "problem/problem.h"
#include "problem/statement.h"
#include "support/error.h"

namespace acebound {

/// The index of an observed variable. Throws an error of `kind` that starts with `context`.
[[nodiscard]] int find_variable(const Diagram& diagram, const std::string& name, ErrorKind kind,
                                const std::string& context);

/// The assumption as it would be typed.
[[nodiscard]] Statement as_statement(const Diagram& diagram, const Assumption& assumption);

/// Checks the statements against a problem that is complete but for its assumptions, and adds the
/// defaults that they leave standing.
[[nodiscard]] Assumptions bind_assumptions(const Problem& problem,
                                           const std::vector<Statement>& statements);

}  // namespace acebound
