#include "report/listings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "support/text.h"

namespace acebound {
namespace {

Text role_name(NodeRole role) {
  if (role == NodeRole::none) {
    return {};
  }
  return role == NodeRole::exposure ? "exposure" : "outcome";
}

/// Turns coded values back into the numbers or words that the table held.
FrameColumn decoded(const Variable& variable, std::vector<double> values) {
  if (!variable.is_discrete()) {
    return {.name = variable.name, .numbers = std::move(values)};
  }
  std::vector<double> spelt;
  spelt.reserve(variable.labels.size());
  for (const std::string& label : variable.labels) {
    spelt.push_back(parse_number(label).value_or(absent));
  }
  if (std::ranges::none_of(spelt, [](double number) { return std::isnan(number); })) {
    for (double& value : values) {
      value = std::isnan(value) ? absent : spelt.at(variable.level_index(value));
    }
    return {.name = variable.name, .numbers = std::move(values)};
  }
  FrameColumn column{.name = variable.name, .kind = CellKind::text};
  for (const double value : values) {
    column.texts.push_back(std::isnan(value) ? Text()
                                             : variable.labels.at(variable.level_index(value)));
  }
  return column;
}

}  // namespace

Frame describe_graph(const Graph& graph) {
  const Diagram diagram = graph.diagram();
  std::map<std::string, double> component_of;
  double number = 0;
  for (const VariableSet& component : diagram.components(diagram.variables())) {
    ++number;
    for (const int variable : component) {
      component_of[diagram.names[variable]] = number;
    }
  }
  Frame frame{{{"name", CellKind::text},
               {"latent", CellKind::flag},
               {"role", CellKind::text},
               {"component"}}};
  for (const Graph::Node& node : graph.nodes()) {
    frame.add_row({node.name, node.latent, role_name(node.role),
                   node.latent ? absent : component_of.at(node.name)});
  }
  return frame;
}

Frame describe_witness(const Problem& problem, Witness witness) {
  Frame frame;
  for (int index = 0; index < problem.diagram.size(); ++index) {
    frame.columns.push_back(decoded(problem.variable(index), std::move(witness.columns.at(index))));
  }
  const std::string& outcome = problem.variable(problem.outcome).name;
  if (!witness.outcome_from.empty()) {
    frame.columns.push_back(
        {.name = outcome + "(from)", .numbers = std::move(witness.outcome_from)});
  }
  frame.columns.push_back({.name = outcome + "(to)", .numbers = std::move(witness.outcome_to)});
  return frame;
}

}  // namespace acebound
