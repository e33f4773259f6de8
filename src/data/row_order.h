#pragma once

#include <vector>

#include "data/coded_column.h"

namespace acebound {

/// The interpreted columns of a sample. The last three may be null.
struct RowColumns {
  std::vector<const CodedColumn*> variables;
  const CodedColumn* weights = nullptr;
  const CodedColumn* cluster = nullptr;
  const CodedColumn* counts = nullptr;

  /// All but the counts, which tell no rows apart.
  [[nodiscard]] std::vector<const CodedColumn*> distinguishing() const;
};

/// Sorts `rows`, leaves one of each kind, and returns the observations that each stands for.
///
/// Folds and subsamples are dealt by position, so the order must not depend on how the data are
/// coded: on the names of levels and clusters, or on a number's origin, scale and sign. Levels
/// therefore go by how common they are, and numbers run towards their longer tail. Ties are settled
/// by how a column goes with the others, and only a symmetry of the whole table by the values.
[[nodiscard]] std::vector<double> sort_and_merge(const RowColumns& columns, Rows& rows);

}  // namespace acebound
