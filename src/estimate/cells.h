#pragma once

#include <vector>

#include "estimate/estimate.h"
#include "problem/problem.h"

namespace acebound::estimate {

/// A partition of the rows.
struct Cells {
  std::vector<int> of_row;
  int count = 1;

  /// Each cell's sum of `values`.
  [[nodiscard]] Values totals(const Values& values) const;
  /// Gives each row its cell's entry.
  [[nodiscard]] Values spread(const Values& by_cell) const;
  [[nodiscard]] Flags rows(int cell) const;
};

[[nodiscard]] bool are_discrete(const Sample& sample, const VariableSet& variables);
/// The combinations of values that occur. For one variable they are in ascending order.
[[nodiscard]] Cells cells_of(const Sample& sample, const VariableSet& variables);
/// A discrete variable's values, or at most `bins` ranges of about equal weight, ascending.
[[nodiscard]] Cells ordered_cells(const Sample& sample, int variable, int bins);

/// `Estimate::unseen` for a statistic that gives each row's outcome the weight `leverage`. A cell
/// with few observations, or with no events yet, shows less spread than it has.
[[nodiscard]] double unseen_error(const Problem& problem, const Cells& cells,
                                  const Values& leverage);

}  // namespace acebound::estimate
