#pragma once

#include <vector>

#include "data/coded_column.h"
#include "data/sample.h"

namespace acebound {

/// The variable that some `values` of an interpreted column make. Refuses an identifier, a column
/// with too many levels, and an outcome whose labels have no scores.
[[nodiscard]] Variable typed_variable(const CodedColumn& column, std::vector<double> values,
                                      double observations, bool is_outcome);

}  // namespace acebound
