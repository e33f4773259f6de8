#include "graph/identification.h"

#include <ranges>
#include <utility>

namespace acebound {
namespace {

/// Each further variable costs a run of the algorithm, for no more than a shorter formula.
constexpr std::size_t most_simplified = 40;

/// The ancestors of `of` in the subgraph on `within`.
VariableSet ancestors_within(const Diagram& diagram, VariableSet of, const VariableSet& within) {
  for (const int variable : std::views::reverse(within)) {
    if (contains(of, variable)) {
      of = unite(of, intersect(diagram.parents[variable], within));
    }
  }
  return of;
}

Formula summed_over(Formula formula, const VariableSet& variables) {
  for (const int variable : std::views::reverse(variables)) {
    formula = formula.summed_over(variable);
  }
  return formula;
}

/// The factor of `part`, a c-component of `whole`, from the factor of `whole`.
Formula component_factor(Formula factor, const VariableSet& whole, const VariableSet& part) {
  Formula result;
  for (const int variable : std::views::reverse(whole)) {
    Formula margin = factor.summed_over(variable);
    if (contains(part, variable)) {
      result = result.times(factor.over(margin));
    }
    factor = std::move(margin);
  }
  return result;
}

/// The factor of `wanted` from that of a c-component around it.
std::optional<Formula> narrow_factor(const Diagram& diagram, const VariableSet& wanted,
                                     VariableSet around, Formula factor) {
  while (true) {
    const VariableSet kept = ancestors_within(diagram, wanted, around);
    factor = summed_over(factor, subtract(around, kept));
    if (kept == wanted) {
      return factor;
    }
    if (kept == around) {
      return std::nullopt;
    }
    around = diagram.component(wanted.front(), kept);
    factor = component_factor(factor, kept, around);
  }
}

}  // namespace

std::optional<Formula> identify(const Diagram& diagram, int treatment, int outcome) {
  const VariableSet relevant = diagram.ancestors({outcome});
  const VariableSet causes = ancestors_within(diagram, {outcome}, subtract(relevant, {treatment}));
  Formula formula;
  for (const VariableSet& wanted : diagram.components(causes)) {
    const VariableSet around = diagram.component(wanted.front(), relevant);
    Formula factor;
    for (const int variable : around) {
      const VariableSet before(relevant.begin(), std::ranges::find(relevant, variable));
      factor = conditional_law(variable, diagram.markov_pillow(variable, before)).times(factor);
    }
    const std::optional<Formula> narrowed = narrow_factor(diagram, wanted, around, factor);
    if (!narrowed) {
      return std::nullopt;
    }
    formula = narrowed->times(formula);
  }
  formula = summed_over(formula, subtract(causes, {outcome}));

  // Any value of a variable left over gives the same result. Averaging over the values seen with
  // the treatment uses all the data and no empty cell.
  const VariableSet left_over = subtract(formula.scope(), unite({treatment}, {outcome}));
  VariableSet given = {treatment};
  for (const int variable : left_over) {
    formula = formula.times(conditional_law(variable, given));
    given = unite(given, {variable});
  }
  return summed_over(formula, left_over);
}

std::optional<Formula> identify_without(const Diagram& diagram, int treatment, int outcome,
                                        const VariableSet& unwanted) {
  Diagram reduced = diagram;
  for (const int variable : intersect(unwanted, diagram.ancestors({outcome}))) {
    reduced = reduced.projected_out(variable);
  }
  std::optional<Formula> formula = identify(reduced, treatment, outcome);
  const VariableSet others = subtract(reduced.ancestors({outcome}), unite({treatment}, {outcome}));
  if (!formula || others.size() > most_simplified) {
    return formula;
  }
  for (const int variable : others) {
    Diagram trial = reduced.projected_out(variable);
    if (std::optional<Formula> simpler = identify(trial, treatment, outcome)) {
      reduced = std::move(trial);
      formula = std::move(simpler);
    }
  }
  return formula;
}

}  // namespace acebound
