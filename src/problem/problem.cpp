#include "problem/problem.h"

namespace acebound {

Interval Problem::limits(int index) const {
  const Variable& column = variable(index);
  if (column.is_discrete()) {
    return {.low = column.levels.front(), .high = column.levels.back()};
  }
  return assumptions.range(index);
}

}  // namespace acebound
