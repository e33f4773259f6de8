#include "adversarial/explanation.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace acebound::adversarial {
namespace {

bool is_unused(const Model& model, const Assumption& assumption) {
  const Problem& problem = model.problem();
  const Blueprint& blueprint = model.blueprint();
  const Equation* equation = blueprint.equation(assumption.variable);
  const bool is_searched = equation != nullptr && equation->is_searched();
  switch (assumption.kind) {
    case AssumptionKind::range:
    case AssumptionKind::selection:
    case AssumptionKind::monotone_instrument:
      return false;
    case AssumptionKind::confounding:
      return blueprint.with_role({Role::open}).empty() &&
             !blueprint.with_role({Role::coupled}).empty();
    case AssumptionKind::polynomial:
      return is_searched && (equation->degree == 0 || assumption.parent != problem.treatment);
    case AssumptionKind::additive:
    case AssumptionKind::linear:
      return is_searched && assumption.variable != problem.treatment &&
             !equation->has_common_effect;
    case AssumptionKind::slope:
    case AssumptionKind::increasing:
    case AssumptionKind::decreasing:
      break;
  }
  if (assumption.variable == problem.treatment) {
    return !model.comparers().empty() &&
           (equation == nullptr || !contains(equation->inputs, assumption.parent));
  }
  const auto carries_it = [&](const Constraint& constraint) {
    return constraint.claim == Claim::rising_law &&
           constraint.independence.responses.front() == assumption.variable &&
           constraint.independence.instruments.front() == assumption.parent;
  };
  return is_searched && !contains(equation->inputs, assumption.parent) &&
         !contains(problem.diagram.descendants({problem.treatment}), assumption.parent) &&
         std::ranges::none_of(blueprint.constraints, carries_it);
}

}  // namespace

void require_supported(const Query& query) {
  if (query.kind == QueryKind::late) {
    throw Error(ErrorKind::unsupported, "the adversarial search cannot answer the query 'late'");
  }
}

std::string explain(const Model& model) {
  const Blueprint& blueprint = model.blueprint();
  std::string text;
  const auto add = [&](const VariableSet& variables, const char* before, const char* after) {
    if (!variables.empty()) {
      text += (text.empty() ? "The search " : "; it ") +
              (before + blueprint.diagram.list(variables)) + after;
    }
  };
  add(blueprint.with_role({Role::open, Role::coupled}), "generated each unit's response of ", "");
  VariableSet instruments;
  VariableSet limited;
  std::vector<std::string> assumed;
  for (const Constraint& constraint : blueprint.constraints) {
    if (constraint.claim == Claim::independent) {
      instruments = unite(instruments, constraint.independence.instruments);
    } else if (constraint.claim == Claim::rising_law) {
      limited = unite(limited, constraint.independence.instruments);
    } else if (constraint.claim != Claim::common_effect) {
      assumed.push_back(constraint.text);
    }
  }
  add(instruments, "kept those responses independent of ", "");
  add(limited, "limited their dependence on ", "");
  VariableSet separate;
  for (const Separation& separation : blueprint.separations) {
    separate = unite(separate, unite(separation.others, {separation.variable}));
  }
  add(separate, "gave the responses of ", " their separate hidden causes");
  add(blueprint.with_role({Role::coupled}), "held ", " to the law that the data identify");
  add(blueprint.with_role({Role::shared}), "fitted one shared function for ", "");
  add(blueprint.with_role({Role::frozen}), "froze the identified factor of ", "");
  return text + (assumed.empty() ? "" : "; it held the population to " + join(assumed)) + ".";
}

std::vector<std::string> unused_assumptions(const Model& model) {
  std::vector<std::string> notes;
  for (const Assumption& assumption : model.problem().assumptions.all) {
    if (!assumption.is_default && is_unused(model, assumption)) {
      notes.push_back("The search could not use " + assumption.text +
                      " here. Its own bounds hold without it, and may be wider than it allows.");
    }
  }
  return notes;
}

}  // namespace acebound::adversarial
