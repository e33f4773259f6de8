#pragma once

#include <vector>

#include "data/coded_column.h"

namespace acebound {

/// The interpreted columns that tell rows apart. The last three may be null.
struct RowColumns {
  std::vector<const CodedColumn*> variables;
  const CodedColumn* weights = nullptr;
  const CodedColumn* cluster = nullptr;
  const CodedColumn* counts = nullptr;  ///< tells no rows apart, but says how common each is
};

/// Sorts `rows`, and returns where each run of equal rows starts.
///
/// Folds and subsamples are dealt by position, so the order must not depend on how the data are
/// coded: on the names of levels and clusters, or on a number's origin, scale and sign. Levels
/// therefore go by how common they are, and numbers run towards their longer tail. Ties are settled
/// by how a column goes with the others, and only a symmetry of the whole table by the values.
[[nodiscard]] std::vector<bool> sort_rows(const RowColumns& columns, Rows& rows);

}  // namespace acebound
