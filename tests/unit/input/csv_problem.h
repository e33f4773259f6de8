#pragma once

#include <string>

#include "data/csv.h"
#include "problem/build.h"

namespace acebound::testing {

/// The problem of the effect of x on y.
inline Problem csv_problem(const std::string& csv, const ProblemOptions& options = {},
                           const std::string& graph_text = "x -> y") {
  const Graph graph = parse_graph("x [exposure] y [outcome] " + graph_text);
  return build_problem(graph, read_csv(csv, columns_used(graph, options)), options);
}

}  // namespace acebound::testing
