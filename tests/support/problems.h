#pragma once

#include <string>
#include <utility>
#include <vector>

#include "problem/build.h"

namespace acebound::testing {

using NamedColumns = std::vector<std::pair<std::string, std::vector<double>>>;

inline Table make_table(const NamedColumns& columns) {
  Table table;
  for (const auto& [name, values] : columns) {
    table.add(numeric_column(name, values));
  }
  return table;
}

/// A problem as a user would state it. A column named "count" holds frequencies, and `options`
/// sets anything else.
inline Problem make_problem(const std::string& graph, const NamedColumns& columns,
                            const std::string& treatment, const std::string& outcome,
                            const std::vector<std::string>& assumptions = {},
                            ProblemOptions options = {}) {
  options.treatment = treatment;
  options.outcome = outcome;
  options.assumptions = assumptions;
  for (const auto& column : columns) {
    if (column.first == "count") {
      options.counts = column.first;
    }
  }
  return build_problem(parse_graph(graph), make_table(columns), options);
}

}  // namespace acebound::testing
