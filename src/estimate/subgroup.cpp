#include "estimate/subgroup.h"

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <utility>

#include "estimate/arms.h"

namespace acebound::estimate {
namespace {

template <typename Value>
std::vector<Value> kept(const std::vector<Value>& values, std::span<const int> rows) {
  std::vector<Value> result(values.empty() ? 0 : rows.size());
  std::ranges::transform(rows.first(result.size()), result.begin(),
                         [&](int row) { return values[row]; });
  return result;
}

}  // namespace

Sample pick_rows(const Sample& whole, std::span<const int> rows) {
  Sample part;
  for (const Variable& variable : whole.variables) {
    part.variables.push_back({.name = variable.name,
                              .type = variable.type,
                              .values = kept(variable.values, rows),
                              .levels = variable.levels,
                              .labels = variable.labels});
  }
  part.counts = kept(whole.counts, rows);
  part.weights = kept(whole.weights, rows);
  const double total = view(part.weights).sum();
  for (double& weight : part.weights) {
    weight /= total;
  }
  part.folds = kept(whole.folds, rows);
  part.clusters = kept(whole.clusters, rows);
  std::unordered_map<int, int> renumbered;
  for (int& cluster : part.clusters) {
    const int next = static_cast<int>(renumbered.size());
    cluster = renumbered.try_emplace(cluster, next).first->second;
  }
  return part;
}

Problem on_rows(Problem problem, const Flags& rows) {
  problem.sample = std::make_shared<const Sample>(pick_rows(*problem.sample, flagged(rows)));
  return problem;
}

Problem in_subgroup(const Problem& problem, const Query& query) {
  if (!query.subgroup) {
    return problem;
  }
  Problem part = on_rows(problem, rows_in(problem, query));
  const VariableSet upstream = problem.diagram.ancestors(query.subgroup->variables);
  VariableSet tied = upstream;
  for (const VariableSet& cause : problem.diagram.hidden_causes) {
    if (!intersect(cause, upstream).empty()) {
      tied = unite(tied, cause);
    }
  }
  part.diagram.hidden_causes.push_back(tied);
  part.diagram.hidden_causes = maximal_causes(std::move(part.diagram.hidden_causes));
  return part;
}

}  // namespace acebound::estimate
