#include "adversarial/explanation.h"

#include <algorithm>

#include "support/error.h"

namespace acebound::adversarial {
namespace {

bool is_unused(const Model& model, const Assumption& assumption) {
  const Problem& problem = model.problem();
  const Equation* equation = model.blueprint().equation(assumption.variable);
  const bool on_edge = assumption.kind == AssumptionKind::slope ||
                       assumption.kind == AssumptionKind::increasing ||
                       assumption.kind == AssumptionKind::decreasing;
  if (assumption.variable == problem.treatment) {
    return on_edge && !model.comparers().empty() &&
           (equation == nullptr || !contains(equation->inputs, assumption.parent));
  }
  if (equation == nullptr || !equation->is_searched() || assumption.kind == AssumptionKind::range) {
    return false;
  }
  return !on_edge || !contains(problem.diagram.descendants({problem.treatment}), assumption.parent);
}

}  // namespace

void require_supported(const Problem& problem, const Query& query) {
  if (query.kind == QueryKind::late) {
    throw Error(ErrorKind::unsupported, "the adversarial search cannot answer the query 'late'");
  }
  for (const Assumption& assumption : problem.assumptions.all) {
    if (assumption.kind == AssumptionKind::confounding ||
        assumption.kind == AssumptionKind::selection ||
        assumption.kind == AssumptionKind::monotone_instrument) {
      throw Error(ErrorKind::unsupported,
                  "the adversarial search cannot honour " + assumption.text);
    }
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
  for (const Independence& independence : blueprint.independences) {
    instruments = unite(instruments, independence.instruments);
  }
  add(instruments, "kept those responses independent of ", "");
  VariableSet separate;
  for (const Separation& separation : blueprint.separations) {
    separate = unite(separate, unite(separation.others, {separation.variable}));
  }
  add(separate, "gave the responses of ", " their separate hidden causes");
  add(blueprint.with_role({Role::coupled}), "held ", " to the law that the data identify");
  add(blueprint.with_role({Role::shared}), "fitted one shared function for ", "");
  add(blueprint.with_role({Role::frozen}), "froze the identified factor of ", "");
  return text + ".";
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
