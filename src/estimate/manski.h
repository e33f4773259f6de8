#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "estimate/arms.h"

namespace acebound::estimate {

/// The products of two intervals' members; zero times anything is zero.
[[nodiscard]] Interval product(const Interval& left, const Interval& right);
/// Their quotients; the whole line unless the divisor is positive.
[[nodiscard]] Interval quotient(const Interval& above, const Interval& below);

/// Limits on the outcome's change per unit of `cause`, summed over the directed paths that do not
/// pass through `held`.
[[nodiscard]] Interval total_slope(const Problem& problem, int cause, int held = -1);

/// What the assumptions allow the query's quantity to be, whatever the data.
[[nodiscard]] Interval possible_effects(const Problem& problem, const Query& query, double to);

/// Bounds on each unit's outcome under a treatment value, given its own outcome, the range and the
/// slopes. The problem's sample must outlive it.
class UnitOutcomes {
 public:
  UnitOutcomes(const Problem& problem, double value);

  [[nodiscard]] double low(Eigen::Index row) const {
    const double seen = std::isnan(outcome_[row]) ? limits_.low : outcome_[row];
    return std::max(seen + change(row, slope_.low, slope_.high), limits_.low);
  }
  [[nodiscard]] double high(Eigen::Index row) const {
    const double seen = std::isnan(outcome_[row]) ? limits_.high : outcome_[row];
    return std::min(seen + change(row, slope_.high, slope_.low), limits_.high);
  }
  [[nodiscard]] ByRow lows() const;
  [[nodiscard]] ByRow highs() const;

 private:
  [[nodiscard]] double change(Eigen::Index row, double upward, double downward) const {
    const double step = value_ - taken_[row];
    return step == 0 ? 0 : step * (step > 0 ? upward : downward);
  }

  const double* outcome_;
  const double* taken_;
  double value_;
  Interval limits_;
  Interval slope_;
};

/// The means over `rows` of each unit's bounds.
[[nodiscard]] Bracket averaged(const Problem& problem, const UnitOutcomes& units,
                               const Flags& rows);

/// Manski's bounds (1990, 1997): the averages of each unit's bounds. Valid in every graph.
[[nodiscard]] std::vector<Effect> manski_effects(const Problem& problem, const Query& query,
                                                 Control& control);

}  // namespace acebound::estimate
