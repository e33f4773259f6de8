#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "support/interval.h"

namespace acebound::adversarial {

/// The last layer of an equation that is a polynomial with each unit's own coefficients, clipped to
/// a range. The score of such a unit is piecewise linear in its coefficients, so the best one lies
/// at a vertex: where as many conditions hold as there are coefficients, each a value from a node's
/// grid or a slope at its limit. Those vertices are the candidates.
struct Curves {
  int degree = 1;
  std::vector<double> nodes;  ///< distinct, and more than the degree
  Interval reach;
  Interval slope;
  bool is_discrete = false;  ///< then only the grids' values may occur

  /// About how many candidates a row has with this many values in each node's grid.
  [[nodiscard]] double count(std::size_t grid_size) const;

  /// Each candidate's values at the nodes, for a unit seen at (`input`, `value`). The value may be
  /// NaN.
  [[nodiscard]] std::vector<std::vector<double>> through(
      double input, double value, const std::vector<std::span<const double>>& grids) const;
};

}  // namespace acebound::adversarial
