#pragma once

#include <optional>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound::plan {

/// Whether every equation between the treatment and the outcome is stated to be linear.
[[nodiscard]] bool is_linear_throughout(const Problem& problem);

/// The answer by two-stage least squares, for linear equations or for an additive outcome that is a
/// known kind of curve in the treatment alone. Empty if the instruments do not identify the effect.
[[nodiscard]] std::optional<Answer> linear_answer(const Problem& problem, const Query& query,
                                                  Control& control);

}  // namespace acebound::plan
