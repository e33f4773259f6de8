#pragma once

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "data/csv.h"
#include "problem/build.h"

namespace acebound::testing {

/// The problem of the effect of x on y.
inline Problem csv_problem(const std::string& csv, const ProblemOptions& options = {},
                           const std::string& graph_text = "x -> y") {
  const Graph graph = parse_graph("x [exposure] y [outcome] " + graph_text);
  return build_problem(graph, read_csv(csv, columns_used(graph, options)), options);
}

/// Something about each row, in ascending order of the first variable; ties keep their order.
template <typename Values>
Values by_first_variable(const Problem& problem, const Values& by_row) {
  std::vector<std::size_t> rows(by_row.size());
  std::ranges::iota(rows, 0);
  std::ranges::stable_sort(rows, {}, [&](auto row) { return problem.variable(0).values[row]; });
  Values ordered;
  ordered.reserve(rows.size());
  for (const std::size_t row : rows) {
    ordered.push_back(by_row[row]);
  }
  return ordered;
}

}  // namespace acebound::testing
