#pragma once

#include <vector>

#include "estimate/arms.h"

namespace acebound::estimate {

/// The products of two intervals' members; zero times anything is zero.
[[nodiscard]] Interval product(const Interval& left, const Interval& right);

/// Limits on the outcome's change per unit of `cause`, summed over the directed paths that do not
/// pass through `held`.
[[nodiscard]] Interval total_slope(const Problem& problem, int cause, int held = -1);

/// What the assumptions allow the query's quantity to be, whatever the data.
[[nodiscard]] Interval possible_effects(const Problem& problem, const Query& query, double to);

/// Bounds for each row's own unit.
struct UnitBounds {
  Values low;
  Values high;
};

/// Each unit's outcome under a treatment value, given its own outcome, the range and the slopes.
[[nodiscard]] UnitBounds unit_outcomes(const Problem& problem, double value);

/// Manski's bounds (1990, 1997): the averages of each unit's bounds. Valid in every graph.
[[nodiscard]] std::vector<Effect> manski_effects(const Problem& problem, const Query& query,
                                                 Control& control);

}  // namespace acebound::estimate
