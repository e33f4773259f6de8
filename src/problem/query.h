#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graph/diagram.h"

namespace acebound {

enum class QueryKind : std::uint8_t {
  ace,    ///< E[Y(to) - Y(from)]
  mean,   ///< E[Y(to)]
  att,    ///< E[Y(to) - Y(from) | A = to]
  ratio,  ///< E[Y(to)] / E[Y(from)]
  late,   ///< E[Y(to) - Y(from) | compliers]
};

/// A part of the population, set by covariates that the treatment cannot change.
struct Subgroup {
  std::string text;
  VariableSet variables;
  std::vector<bool> has_row;  ///< one flag for each row of the sample
};

/// A checked question to a fit. Treatment values are coded as in `Variable::values`.
struct Query {
  QueryKind kind = QueryKind::ace;
  double from = 0;  ///< unused by `mean`
  std::vector<double> to;
  std::optional<Subgroup> subgroup;
  double level = 0.95;
};

}  // namespace acebound
