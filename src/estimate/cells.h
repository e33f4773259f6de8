#pragma once

#include <span>
#include <vector>

#include "estimate/estimate.h"
#include "problem/problem.h"

namespace acebound::estimate {

/// A partition of the rows.
struct Cells {
  std::vector<int> of_row;  ///< may be empty if there is one cell, though not for `spread`
  int count = 1;

  [[nodiscard]] int of(Eigen::Index row) const { return count == 1 ? 0 : of_row[row]; }
  /// Each cell's sum of `values`.
  [[nodiscard]] Values totals(const ValuesRef& values) const;
  /// Each cell's sum of `values` times the rows' weights.
  [[nodiscard]] Values weighted_totals(const Sample& sample, const ByRow& values) const;
  /// Gives each row its cell's entry.
  [[nodiscard]] Values spread(const Values& by_cell) const;
  [[nodiscard]] Flags rows(int cell) const;
  /// A row of each cell.
  [[nodiscard]] std::vector<int> examples() const;
};

[[nodiscard]] bool are_discrete(const Sample& sample, const VariableSet& variables);
/// The combinations of values that occur. For one variable they are in ascending order.
[[nodiscard]] Cells cells_of(const Sample& sample, const VariableSet& variables);
/// The same among `rows`, by their places in it.
[[nodiscard]] Cells cells_of(const Sample& sample, const VariableSet& variables,
                             std::span<const int> rows);
/// A discrete variable's values, or at most `bins` ranges of about equal weight, ascending.
[[nodiscard]] Cells ordered_cells(const Sample& sample, int variable, int bins);

/// The standard error of each cell's weighted total of `values`, which are centred in each.
[[nodiscard]] Values cell_errors(const Sample& sample, const Cells& cells, const ByRow& values);

/// Each cell's part of `Estimate::unseen`, for a statistic that gives each row's outcome the weight
/// `leverage`. A cell with few observations, or with no events yet, shows less spread than it has.
[[nodiscard]] Values unseen_errors(const Problem& problem, const Cells& cells,
                                   const ByRow& leverage);
/// The parts together.
[[nodiscard]] double unseen_error(const Problem& problem, const Cells& cells,
                                  const ByRow& leverage);
/// The same for the mean over some rows.
[[nodiscard]] double unseen_error_among(const Problem& problem, const Flags& rows);

}  // namespace acebound::estimate
