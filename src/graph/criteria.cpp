#include "graph/criteria.h"

#include <algorithm>
#include <iterator>

namespace acebound {
namespace {

/// Drops each member in turn if `can_drop(member, the rest)`, until none can go.
template <typename Test>
VariableSet thinned(VariableSet set, const Test& can_drop) {
  for (std::size_t before = set.size() + 1; set.size() < before;) {
    before = set.size();
    for (const int member : VariableSet(set)) {
      if (VariableSet rest = subtract(set, {member}); can_drop(member, rest)) {
        set = std::move(rest);
      }
    }
  }
  return set;
}

bool is_front_door(const Diagram& diagram, int treatment, int outcome, const FrontDoorSets& sets) {
  return without_edges_from(diagram, {treatment})
             .separated({treatment}, sets.mediators, sets.covariates) &&
         without_edges_from(diagram, sets.mediators)
             .separated(sets.mediators, {outcome}, unite(sets.covariates, {treatment}));
}

/// An instrument that has no bearing on any cause could only add noise and idle tests.
void drop_idle_instruments(const Diagram& diagram, LinearEquation& equation) {
  std::erase_if(equation.instruments, [&](int instrument) {
    return !contains(equation.causes, instrument) &&
           diagram.separated({instrument}, equation.causes, equation.controls);
  });
}

}  // namespace

VariableSet causal_paths(const Diagram& diagram, int treatment, int outcome) {
  return intersect(diagram.descendants({treatment}), diagram.ancestors({outcome}));
}

VariableSet prior_causes(const Diagram& diagram, int treatment, int outcome) {
  return subtract(diagram.ancestors({outcome}), unite(diagram.descendants({treatment}), {outcome}));
}

Diagram without_edges_from(Diagram diagram, const VariableSet& sources) {
  for (VariableSet& parents : diagram.parents) {
    parents = subtract(parents, sources);
  }
  return diagram;
}

bool closes_back_doors(const Diagram& diagram, int treatment, int outcome,
                       const VariableSet& covariates) {
  return without_edges_from(diagram, {treatment}).separated({treatment}, {outcome}, covariates);
}

// If any set closes the back doors, the prior causes do (van der Zander et al. 2014).
std::optional<AdjustmentSets> find_adjustment(const Diagram& diagram, int treatment, int outcome) {
  const Diagram back_doors = without_edges_from(diagram, {treatment});
  const auto closes = [&](int /*dropped*/, const VariableSet& covariates) {
    return back_doors.separated({treatment}, {outcome}, covariates);
  };
  AdjustmentSets sets;
  sets.largest = prior_causes(diagram, treatment, outcome);
  if (!closes(0, sets.largest)) {
    return std::nullopt;
  }
  sets.efficient = thinned(sets.largest, [&](int dropped, const VariableSet& rest) {
    return diagram.separated({dropped}, {outcome}, unite(rest, {treatment})) && closes(0, rest);
  });
  sets.minimal = thinned(sets.efficient, closes);
  return sets;
}

std::optional<FrontDoorSets> find_front_door(const Diagram& diagram, int treatment, int outcome) {
  if (contains(diagram.parents[outcome], treatment)) {
    return std::nullopt;
  }
  const VariableSet between =
      subtract(causal_paths(diagram, treatment, outcome), unite({treatment}, {outcome}));
  // Each of these cuts every directed path.
  std::vector<VariableSet> cuts = {intersect(between, diagram.children(treatment)),
                                   intersect(between, diagram.parents[outcome]), between};
  for (const int mediator : between) {
    if (!contains(without_edges_from(diagram, {mediator}).descendants({treatment}), outcome)) {
      cuts.push_back({mediator});
    }
  }
  for (const VariableSet& mediators : cuts) {
    const auto holds = [&](int /*dropped*/, const VariableSet& covariates) {
      return is_front_door(diagram, treatment, outcome,
                           {.mediators = mediators, .covariates = covariates});
    };
    for (const VariableSet& covariates :
         {VariableSet{}, prior_causes(diagram, treatment, outcome)}) {
      if (holds(0, covariates)) {
        return FrontDoorSets{.mediators = mediators, .covariates = thinned(covariates, holds)};
      }
    }
  }
  return std::nullopt;
}

LinearEquation find_instruments(const Diagram& diagram, const VariableSet& solved,
                                const VariableSet& moved) {
  VariableSet parents;
  for (const int variable : solved) {
    parents = unite(parents, subtract(diagram.parents[variable], solved));
  }
  LinearEquation plain;
  plain.outcome = solved.back();
  plain.causes = intersect(parents, moved);
  plain.controls = subtract(parents, moved);
  const VariableSet candidates =
      subtract(diagram.variables(), unite(diagram.descendants(solved), plain.controls));
  const auto is_clear = [&](const VariableSet& instruments, const VariableSet& controls) {
    return diagram.separated({}, instruments, controls, solved);
  };
  // Confounded controls do no harm to an instrument that is unrelated to the controls.
  const bool has_clear_controls = is_clear(plain.controls, {});
  std::ranges::copy_if(candidates, std::back_inserter(plain.instruments), [&](int candidate) {
    return is_clear({candidate}, {}) &&
           (has_clear_controls || diagram.separated({candidate}, plain.controls, {}));
  });
  drop_idle_instruments(diagram, plain);
  if (plain.instruments.size() >= plain.causes.size()) {
    return plain;
  }

  // Control for everything upstream, then free what can serve as an instrument, the causes first.
  LinearEquation wide = plain;
  wide.has_confounded_controls = true;
  wide.instruments.clear();
  wide.controls = subtract(diagram.ancestors({plain.outcome}),
                           unite(diagram.descendants(solved), plain.causes));
  for (const VariableSet& group : {plain.causes, subtract(candidates, plain.causes)}) {
    for (const int candidate : group) {
      const VariableSet instruments = unite(wide.instruments, {candidate});
      const VariableSet controls = subtract(wide.controls, {candidate});
      if (is_clear(instruments, controls)) {
        wide.instruments = instruments;
        wide.controls = controls;
      }
    }
  }
  drop_idle_instruments(diagram, wide);
  return wide.instruments.size() > plain.instruments.size() ? wide : plain;
}

bool is_fully_confounded(const Diagram& diagram, int treatment, int outcome) {
  const auto has = [](int variable) {
    return [variable](const VariableSet& cause) { return contains(cause, variable); };
  };
  std::vector<VariableSet> causes;
  std::ranges::copy_if(diagram.hidden_causes, std::back_inserter(causes), has(treatment));
  return !causes.empty() && std::ranges::all_of(causes, has(outcome)) &&
         std::ranges::includes(diagram.parents[outcome],
                               unite(diagram.parents[treatment], {treatment}));
}

}  // namespace acebound
