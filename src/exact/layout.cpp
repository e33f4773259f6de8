#include "exact/layout.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <utility>

namespace acebound::exact {
namespace {

VariableSet parents_of(const Diagram& diagram, const VariableSet& variables) {
  VariableSet parents;
  for (const int variable : variables) {
    parents = unite(parents, diagram.parents[variable]);
  }
  return parents;
}

/// How many hidden causes reach both sets.
std::ptrdiff_t causes_between(const Diagram& diagram, const VariableSet& left,
                              const VariableSet& right) {
  return std::ranges::count_if(diagram.hidden_causes, [&](const VariableSet& cause) {
    return !intersect(cause, left).empty() && !intersect(cause, right).empty();
  });
}

/// The essential variables with the usable rest of the anchor's c-component.
VariableSet with_whole_component(const Problem& problem, VariableSet kept, int anchor) {
  const Diagram& diagram = problem.diagram;
  const VariableSet essential = kept;
  const bool missing = problem.variable(problem.outcome).has_missing();
  for (const int member : subtract(diagram.component(anchor, diagram.variables()), essential)) {
    const VariableSet ancestors = diagram.ancestors({member});
    const bool discrete = std::ranges::all_of(
        ancestors, [&](int variable) { return problem.variable(variable).is_discrete(); });
    // A missing outcome has to come last, and the treatment's other descendants come after it.
    if (discrete && !(missing && contains(ancestors, problem.treatment))) {
      kept = unite(kept, ancestors);
    }
  }
  return diagram.ancestors(unite(essential, diagram.component(anchor, kept)));
}

/// The parents of every member on which no member's response is restricted.
VariableSet common_parents(const Problem& problem, const Diagram& diagram,
                           const VariableSet& members, const Demands& demands) {
  VariableSet common = subtract(diagram.variables(), {demands.instrument});
  for (const int member : members) {
    common = intersect(common, diagram.parents[member]);
    std::erase_if(common, [&](int parent) { return is_restricted(problem, member, parent); });
  }
  return common;
}

/// Conditioning on confounded covariates loses nothing if they are parents of every other member,
/// so are their own parents, and they reach those members through one hidden cause.
VariableSet without_confounded_covariates(const Problem& problem, const VariableSet& members,
                                          const Demands& demands) {
  const Diagram& diagram = problem.diagram;
  const VariableSet affected = diagram.descendants({problem.treatment});
  VariableSet rest = intersect(members, affected);
  while (!rest.empty()) {
    const VariableSet common =
        subtract(common_parents(problem, diagram, rest, demands), diagram.descendants(rest));
    VariableSet covariates = subtract(members, rest);
    const auto dropped = std::erase_if(covariates, [&](int variable) {
      return !std::ranges::includes(common, unite(diagram.parents[variable], {variable}));
    });
    if (dropped == 0) {
      return causes_between(diagram, covariates, rest) <= 1 ? rest : members;
    }
    rest = subtract(members, covariates);
  }
  return members;
}

/// Whether one hidden cause drives all members and each depends on all that it could.
bool is_saturated(const Problem& problem, const Diagram& diagram, const VariableSet& members) {
  const auto one_cause = [&](const VariableSet& cause) {
    return std::ranges::includes(cause, members);
  };
  VariableSet before = subtract(parents_of(diagram, members), members);
  for (const int member : members) {
    if (diagram.parents[member] != before || is_restricted(problem, member)) {
      return false;
    }
    before = unite(before, {member});
  }
  return std::ranges::any_of(diagram.hidden_causes, one_cause);
}

/// A saturated block leaves every unobserved response free, so its mediators tell nothing.
void project_idle_mediators(const Problem& problem, Diagram& diagram, VariableSet& members,
                            VariableSet& kept) {
  if (!contains(members, problem.treatment) || !is_saturated(problem, diagram, members)) {
    return;
  }
  for (const int member : VariableSet(members)) {
    if (member > problem.treatment && member != problem.outcome &&
        std::ranges::includes(members, intersect(diagram.children(member), kept))) {
      diagram = diagram.projected_out(member);
      members = subtract(members, {member});
      kept = subtract(kept, {member});
    }
  }
}

void order_variables(const Problem& problem, const VariableSet& kept, bool treatment_first,
                     Layout& layout) {
  const VariableSet affected = layout.diagram.descendants({problem.treatment});
  const VariableSet causes = layout.diagram.ancestors({problem.outcome});
  // A limit on confounding is stated given the treatment's parents alone, so it wants the treatment
  // early.
  const VariableSet early =
      treatment_first ? layout.diagram.ancestors({problem.treatment}) : VariableSet{};
  // No law can be tabulated given a missing value.
  const int last = problem.variable(problem.outcome).has_missing() ? problem.outcome : -1;
  layout.order = subtract(kept, layout.covariates);
  std::ranges::sort(layout.order, {}, [&](int variable) {
    return std::tuple(variable == last, !contains(early, variable), contains(affected, variable),
                      !contains(causes, variable), variable);
  });
  layout.pillows.resize(layout.diagram.names.size());
  VariableSet before = layout.covariates;
  for (const int variable : layout.order) {
    layout.pillows[variable] = layout.diagram.markov_pillow(variable, before);
    before = unite(before, {variable});
  }
}

/// Parts the kept variables into covariates, the block's members and the rest.
void arrange(const Problem& problem, const Demands& demands, const VariableSet& kept,
             const VariableSet& members, Layout& layout) {
  layout.interventions = unite({problem.treatment}, subtract({demands.instrument}, {-1}));
  const Diagram& diagram = layout.diagram;
  layout.covariates = subtract(kept, diagram.descendants(unite(members, {problem.treatment})));
  const VariableSet earlier = subtract(kept, diagram.descendants({problem.treatment}));
  if (layout.covariates == earlier && !contains(members, problem.treatment)) {
    layout.covariates = unite(layout.covariates, {problem.treatment});
  }
  order_variables(problem, kept,
                  contains(members, problem.treatment) &&
                      std::isfinite(confounding_limit(problem, problem.treatment)),
                  layout);
  std::ranges::copy_if(layout.order, std::back_inserter(layout.block),
                       [&](int variable) { return contains(members, variable); });
  layout.strata = intersect(
      subtract(layout.covariates, {problem.treatment}),
      common_parents(problem, diagram, members.empty() ? sorted(layout.order) : members, demands));
}

}  // namespace

VariableSet sorted(std::vector<int> variables) {
  std::ranges::sort(variables);
  return variables;
}

bool Layout::in_block(int variable) const { return std::ranges::contains(block, variable); }

VariableSet Layout::needed_for(const VariableSet& wanted, int treatment) const {
  VariableSet needed = wanted;
  for (std::size_t position = order.size(); position-- > 0;) {
    if (const int variable = order[position]; contains(needed, variable)) {
      const VariableSet& inputs =
          in_block(variable) ? diagram.parents[variable] : pillows[variable];
      needed = unite(needed, subtract(inputs, {treatment}));
    }
  }
  return needed;
}

std::vector<VariableSet> shared_causes(const Layout& layout) {
  std::vector<VariableSet> causes = layout.diagram.hidden_causes;
  for (VariableSet& cause : causes) {
    cause = intersect(cause, sorted(layout.block));
  }
  return maximal_causes(std::move(causes));
}

bool is_restricted(const Problem& problem, int child, int parent) {
  const VariableSet& parents = problem.diagram.parents[child];
  return std::ranges::any_of(parents, [&](int other) {
    return (parent < 0 || other == parent) &&
           !problem.assumptions.slope(other, child).is_whole_line();
  });
}

double confounding_limit(const Problem& problem, int variable) {
  double limit = infinity;
  for (const Assumption& assumption : problem.assumptions.all) {
    if (assumption.kind == AssumptionKind::confounding && assumption.variable == variable) {
      limit = std::min(limit, assumption.number);
    }
  }
  return limit;
}

VariableSet essential_variables(const Problem& problem, const Demands& demands) {
  return problem.diagram.ancestors(
      unite(unite({problem.treatment}, {problem.outcome}), demands.conditions));
}

bool needs_treatment_block(const Problem& problem, const Demands& demands) {
  const VariableSet component =
      problem.diagram.component(problem.treatment, essential_variables(problem, demands));
  return demands.instrument >= 0 ||
         intersect(component, problem.diagram.descendants({problem.treatment})).size() > 1;
}

Layout make_layout(const Problem& problem, const Demands& demands, int anchor, bool whole) {
  Layout layout;
  layout.diagram = problem.diagram;
  VariableSet kept = essential_variables(problem, demands);
  VariableSet members;
  if (anchor >= 0) {
    if (whole) {
      kept = with_whole_component(problem, kept, anchor);
    }
    members = layout.diagram.component(anchor, kept);
    layout.lossless = members == layout.diagram.component(anchor, layout.diagram.variables());
    members = without_confounded_covariates(problem, members, demands);
    project_idle_mediators(problem, layout.diagram, members, kept);
  }
  arrange(problem, demands, kept, members, layout);
  return layout;
}

Layout make_full_layout(const Problem& problem, const Demands& demands, VariableSet anchors,
                        bool one_stratum) {
  Layout layout;
  const Diagram& diagram = layout.diagram = problem.diagram;
  const bool missing = problem.variable(problem.outcome).has_missing();
  if (missing) {
    anchors = unite(anchors, {problem.outcome});
  }
  VariableSet members;
  for (const int anchor : anchors) {
    members = unite(members, diagram.component(anchor, diagram.variables()));
  }
  const VariableSet kept =
      missing ? diagram.variables()
              : diagram.ancestors(unite(essential_variables(problem, demands), members));
  arrange(problem, demands, kept,
          one_stratum ? members : without_confounded_covariates(problem, members, demands), layout);
  if (missing) {
    layout.pillows[problem.outcome] = subtract(kept, {problem.outcome});
  }
  if (one_stratum) {
    layout.strata.clear();
  }
  return layout;
}

}  // namespace acebound::exact
