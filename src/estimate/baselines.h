#pragma once

#include <string>
#include <vector>

#include "problem/problem.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound {

/// A conventional point estimate, right only under an assumption that the bounds do without.
struct Baseline {
  std::string method;  ///< "regression", "instrument" or "propensity"
  double to = 0;
  double estimate = 0;
  Interval confidence;
  std::string assumption;
};

/// One entry for each method that applies and each `Query::to`. "instrument" needs an instrument in
/// the graph. Rows with a missing outcome are left out.
[[nodiscard]] std::vector<Baseline> baselines(const Problem& problem, const Query& query,
                                              Control& control);

}  // namespace acebound
