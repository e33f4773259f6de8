#pragma once

#include <Eigen/Core>
#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "problem/witness.h"

namespace acebound::adversarial {

inline constexpr std::array<Side, 2> sides = {Side::lower, Side::upper};

[[nodiscard]] constexpr std::size_t index_of(Side side) { return side == Side::lower ? 0 : 1; }
/// Every search maximises: the lower bound is the upper bound of the negated effect.
[[nodiscard]] constexpr double sign_of(Side side) { return side == Side::lower ? -1 : 1; }

/// A unit's outcome in a world (0 for `to`, 1 for `from`) has a least and a greatest value. They
/// differ where a frozen equation has no data, so that only the range holds.
[[nodiscard]] constexpr int outcome_column(int world, Side end) {
  return (2 * world) + static_cast<int>(index_of(end));
}
using Outcomes = Eigen::Matrix<double, Eigen::Dynamic, 4>;

/// The population mean of `emphasis` times Y(to) + `from_factor` Y(from).
struct Objective {
  double to = 0;
  std::optional<double> from;
  double from_factor = -1;
  /// One for each row, with weighted mean 1: zero outside the query's population. Empty means 1.
  std::vector<double> emphasis;

  [[nodiscard]] double emphasis_at(std::size_t row) const {
    return emphasis.empty() ? 1 : emphasis[row];
  }
  /// The column of the outcome under `from` that pushes the objective to a side.
  [[nodiscard]] int baseline_column(Side side) const {
    const Side other = side == Side::lower ? Side::upper : Side::lower;
    return outcome_column(1, from_factor < 0 ? other : side);
  }
  /// What each of a unit's outcomes adds to the payoff on a side, before emphasis.
  [[nodiscard]] Eigen::RowVector4d prices(Side side) const {
    Eigen::RowVector4d prices = Eigen::RowVector4d::Zero();
    prices[outcome_column(0, side)] = sign_of(side);
    prices[baseline_column(side)] = from ? sign_of(side) * from_factor : 0;
    return prices;
  }
};

/// The candidate units for a list of anchors. Each has response functions that obey the assumptions
/// and pass through its anchor's row. A generator is a mixture over each anchor's candidates.
struct Units {
  std::vector<int> first;  ///< each anchor's first candidate, and then their total number
  /// A row for each candidate and a column for each site; a coupled site holds the residual.
  Eigen::MatrixXd responses;
  /// A row for each anchor: the identified law of each coupled site, one after another.
  Eigen::MatrixXd laws;
  Outcomes outcomes;
  std::array<Eigen::VectorXd, 2> payoff;  ///< the objective times the side's sign

  [[nodiscard]] int anchors() const { return static_cast<int>(first.size()) - 1; }
  /// An anchor's part of what has a row for each candidate.
  template <typename Rows>
  [[nodiscard]] auto of_anchor(Rows& rows, int anchor) const {
    return rows.middleRows(first[anchor], first[anchor + 1] - first[anchor]);
  }
};

}  // namespace acebound::adversarial
