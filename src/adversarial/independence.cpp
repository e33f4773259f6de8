#include "adversarial/independence.h"

#include <algorithm>
#include <utility>

namespace acebound::adversarial {

TwinDiagram::TwinDiagram(const Diagram& diagram, int treatment, const VariableSet& affected)
    : twin_(diagram),
      observed_(diagram.variables()),
      pretreatment_(subtract(observed_, diagram.descendants({treatment}))),
      counterfactuals_(observed_.size(), -1),
      originals_(observed_) {
  for (const int variable : affected) {
    VariableSet parents = subtract(diagram.parents[variable], unite(affected, {treatment}));
    for (const int parent : intersect(diagram.parents[variable], affected)) {
      parents.push_back(counterfactuals_[parent]);
    }
    counterfactuals_[variable] = add_copy(variable, std::move(parents));
  }
}

int TwinDiagram::add_response(int variable, const VariableSet& varied) {
  return add_copy(variable, subtract(twin_.parents[variable], varied));
}

int TwinDiagram::add_copy(int variable, VariableSet parents) {
  const int copy = twin_.size();
  originals_.push_back(variable);
  twin_.names.emplace_back();
  twin_.parents.push_back(std::move(parents));
  for (VariableSet& cause : twin_.hidden_causes) {
    if (contains(cause, variable)) {
      cause.push_back(copy);
    }
  }
  twin_.hidden_causes.push_back({variable, copy});  // the variable's own noise
  return copy;
}

bool TwinDiagram::has_noise_of(int node, int variable) const {
  return std::ranges::any_of(twin_.ancestors({node}),
                             [&](int ancestor) { return originals_[ancestor] == variable; });
}

VariableSet TwinDiagram::observed_ancestors(const VariableSet& nodes) const {
  return intersect(twin_.ancestors(nodes), observed_);
}

std::vector<Independence> TwinDiagram::instruments_for(int node, const VariableSet& varied) const {
  // If any set separates two others, their ancestors do (Tian, Paz and Pearl 1998).
  const auto try_group = [&](const VariableSet& instruments, Independence& group) {
    VariableSet given = subtract(observed_ancestors(unite(instruments, {node})), instruments);
    if (!separated({node}, instruments, given)) {
      return false;
    }
    group = {.responses = {}, .instruments = instruments, .given = std::move(given)};
    return true;
  };
  std::vector<Independence> groups;
  for (const int candidate : observed_) {
    const bool joined = std::ranges::any_of(groups, [&](Independence& group) {
      return try_group(unite(group.instruments, {candidate}), group);
    });
    if (Independence alone; !joined && try_group({candidate}, alone)) {
      groups.push_back(std::move(alone));
    }
  }
  for (Independence& group : groups) {
    drop_idle_instruments(group, varied);
    add_free_covariates(group, node);
  }
  std::erase_if(groups, [&](const Independence& group) {
    return group.instruments.empty() || std::ranges::includes(group.given, varied);
  });
  return groups;
}

void TwinDiagram::drop_idle_instruments(Independence& group, const VariableSet& varied) const {
  for (const int instrument : subtract(group.instruments, varied)) {
    const VariableSet others = subtract(group.instruments, {instrument});
    if (separated({instrument}, varied, unite(others, group.given))) {
      group.instruments = others;
    }
  }
}

/// Conditioning on a covariate that the instruments say nothing about only strengthens the claim.
void TwinDiagram::add_free_covariates(Independence& group, int node) const {
  for (const int covariate : subtract(pretreatment_, unite(group.instruments, group.given))) {
    if (!separated({covariate}, {node}, group.given) &&
        separated({covariate, node}, group.instruments, group.given)) {
      group.given = unite(group.given, {covariate});
    }
  }
}

}  // namespace acebound::adversarial
