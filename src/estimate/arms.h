#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "estimate/estimate.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound::estimate {

/// The mean outcome under one treatment value, among all units or those that took `among`.
struct Arm {
  double value = 0;
  std::optional<double> among;
};

/// Every estimator is one of these, and every query but `late` is built from it.
using Arms = std::function<Bracket(const Arm&)>;

/// The rows that an arm averages over. Throws a `data` error if there are none.
[[nodiscard]] Flags rows_of(const Problem& problem, const Arm& arm);
/// The rows in the query's subgroup; all if it has none.
[[nodiscard]] Flags rows_in(const Problem& problem, const Query& query);
/// The outcome with `fill` in its gaps.
[[nodiscard]] ByRow filled_outcome(const Problem& problem, double fill);
/// Its standard deviation, with the gaps at its lower limit.
[[nodiscard]] double outcome_spread(const Problem& problem);
/// The outcome's limits, with the observed end in place of an infinite one.
[[nodiscard]] Interval finite_limits(const Problem& problem);
/// Makes each end infinite whose limit is, for a bracket that rests on `finite_limits`.
[[nodiscard]] Bracket reopened(const Problem& problem, Bracket bracket);

/// Extends an estimator for the whole population to the units that took one of two levels.
[[nodiscard]] Arms with_binary_groups(const Problem& problem, Arms whole);

/// The query's quantity at one value of `to`; the difference, for a ratio.
[[nodiscard]] Bracket contrast(const Arms& arms, const Query& query, double to);
[[nodiscard]] std::vector<Effect> effects_of(const Problem& problem, const Arms& arms,
                                             const Query& query, Control& control);

}  // namespace acebound::estimate
