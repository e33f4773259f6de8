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

/// The population mean of `emphasis` times Y(to) + `from_factor` Y(from).
struct Objective {
  double to = 0;
  std::optional<double> from;
  double from_factor = -1;
  /// One for each row, with weighted mean 1: zero outside the query's population. Empty means 1.
  std::vector<double> emphasis;
};

/// The candidate units for a list of anchors. Each has response functions that obey the assumptions
/// and pass through its anchor's row. A generator is a mixture over each anchor's candidates.
struct Units {
  std::vector<int> first;  ///< each anchor's first candidate, and then their total number
  /// A row for each candidate and a column for each site; a coupled site holds the residual.
  Eigen::MatrixXd responses;
  /// A row for each anchor: the identified law of each coupled site, one after another.
  Eigen::MatrixXd laws;
  /// By side. They differ where a frozen equation has no data, so that only the range holds.
  std::array<Eigen::VectorXd, 2> outcome_to;
  std::array<Eigen::VectorXd, 2> outcome_from;
  std::array<Eigen::VectorXd, 2> payoff;  ///< the objective times the side's sign

  [[nodiscard]] int anchors() const { return static_cast<int>(first.size()) - 1; }
};

}  // namespace acebound::adversarial
