#pragma once

#include <memory>
#include <string>
#include <vector>

#include "problem/problem.h"
#include "problem/route.h"

namespace acebound {

/// Response-function programs, for any problem whose treatment is an ancestor of its outcome. Its
/// `answer` throws an `unsupported` error if a variable that matters is continuous, and a `limit`
/// error if the program is too large.
[[nodiscard]] std::unique_ptr<Route> make_exact_route(const Problem& problem);

/// The route's bounds alone, one for each `Query::to`, with no test and no confidence interval.
[[nodiscard]] std::vector<Interval> exact_bounds(const Problem& problem, const Query& query,
                                                 Control& control);

/// The route's test of those parts of the graph and the assumptions that bear on the query. It
/// throws as `answer` does, but leaves out the inequalities of a c-component that is too large.
/// What it had to leave out is added to `notes`.
[[nodiscard]] FitTest test_discrete_graph(const Problem& problem, const Query& query,
                                          Control& control, std::vector<std::string>& notes);

}  // namespace acebound
