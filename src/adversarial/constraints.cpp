#include "adversarial/constraints.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/error.h"

namespace acebound::adversarial {
namespace {

bool is_trend(const Assumption& assumption) {
  return assumption.kind == AssumptionKind::selection ||
         assumption.kind == AssumptionKind::monotone_instrument;
}

VariableSet generated_effects(const Problem& problem, const Blueprint& blueprint) {
  VariableSet affected;
  for (const Equation& equation : blueprint.equations) {
    affected.push_back(equation.variable);
  }
  return subtract(affected, {problem.treatment});
}

class ConstraintFinder {
 public:
  ConstraintFinder(const Problem& problem, Blueprint& blueprint)
      : problem_(&problem),
        plan_(&blueprint),
        twin_(blueprint.diagram, problem.treatment, generated_effects(problem, blueprint)) {
    for (const Equation& equation : blueprint.equations) {
      if (equation.role == Role::open) {
        nodes_[equation.variable] = equation.tabulated
                                        ? twin_.add_response(equation.variable, equation.inputs)
                                        : twin_.counterfactual(equation.variable);
      }
    }
  }

  /// Stated assumptions come first, since the critic leaves out what no longer fits in it.
  void run() {
    for (const Assumption& assumption : problem_->assumptions.all) {
      if (is_trend(assumption)) {
        add_trend(assumption);
      } else if (assumption.kind == AssumptionKind::confounding && !nodes_.empty()) {
        add_odds_limit(assumption);
      }
    }
    for (const Equation& equation : plan_->equations) {
      if (equation.has_common_effect) {
        add_common_effect(equation.variable);
      }
    }
    for (const auto& [variable, node] : nodes_) {
      add_direct_limits(variable, node);
    }
    add_independences();
    add_separations();
  }

 private:
  void add_trend(const Assumption& assumption) {
    plan_->constraints.push_back(
        {.claim = Claim::rising_mean,
         .independence = {.responses = {problem_->outcome},
                          .instruments = {assumption.variable},
                          .given = {}},
         .number = assumption.kind == AssumptionKind::selection ? assumption.number : 1,
         .text = assumption.text});
  }

  /// Given its parents and hidden causes, a variable is independent of all that lacks its own
  /// noise. So the laws of such responses at its two levels are within the factor of each other.
  void add_odds_limit(const Assumption& assumption) {
    const Diagram& diagram = problem_->diagram;
    const int limited = assumption.variable;
    Independence group{
        .responses = {}, .instruments = {limited}, .given = diagram.parents[limited]};
    const bool is_hidden = contains(diagram.descendants({problem_->treatment}), limited) &&
                           limited != problem_->treatment && plan_->equation(limited) == nullptr;
    for (const auto& [variable, node] : nodes_) {
      if (!is_hidden && !twin_.has_noise_of(node, limited)) {
        group.responses.push_back(variable);
      }
    }
    if (group.responses.empty()) {
      throw Error(ErrorKind::unsupported,
                  "the adversarial search cannot honour " + assumption.text);
    }
    // Covariates that leave the propensity as it is only strengthen the claim.
    VariableSet others;
    for (const int covariate : subtract(
             diagram.ancestors({problem_->outcome}),
             unite(group.given, diagram.descendants(unite({limited}, {problem_->treatment}))))) {
      if (diagram.separated(unite(others, {covariate}), {limited}, group.given)) {
        others.push_back(covariate);
      }
    }
    group.given = unite(group.given, others);
    plan_->constraints.push_back({.claim = Claim::limited_odds,
                                  .independence = group,
                                  .number = assumption.number,
                                  .text = assumption.text});
  }

  void add_common_effect(int variable) {
    const Diagram& diagram = plan_->diagram;
    const VariableSet treatment = {problem_->treatment};
    const bool is_linear = problem_->assumptions.form(variable) == EquationForm::linear;
    plan_->constraints.push_back(
        {.claim = Claim::common_effect,
         .independence = {.responses = {variable},
                          .instruments = treatment,
                          .given = is_linear ? VariableSet()
                                             : subtract(diagram.parents[variable], treatment)},
         .text = "the effect of " + diagram.list(treatment) + " on " + diagram.names[variable] +
                 " must be the same for all units"});
  }

  /// A parent that would be an instrument but for its own edge moves each unit's response by no
  /// more than that edge's limits.
  void add_direct_limits(int variable, int node) {
    const Diagram& diagram = plan_->diagram;
    for (const int parent :
         subtract(diagram.parents[variable], plan_->equation(variable)->inputs)) {
      const Interval slope = plan_->slope(parent, variable);
      if (slope.is_whole_line() || !has_free_form(*problem_, variable)) {
        continue;
      }
      TwinDiagram twin = twin_;
      const int response = twin.add_response(node, {parent});
      const VariableSet given = subtract(twin.observed_ancestors({parent, response}), {parent});
      for (const auto& [shift, sign] : {std::pair(slope.low, 1), {slope.high, -1}}) {
        if (std::isfinite(shift) && twin.separated({response}, {parent}, given)) {
          plan_->constraints.push_back(
              {.claim = Claim::rising_law,
               .independence = {.responses = {variable}, .instruments = {parent}, .given = given},
               .number = static_cast<double>(sign),
               .shift = shift,
               .text = "the direct effect of " + diagram.names[parent] + " on " +
                       diagram.names[variable] + " must keep to its limits"});
        }
      }
    }
  }

  void add_independences() {
    const Diagram& diagram = plan_->diagram;
    for (const auto& [variable, node] : nodes_) {
      for (Independence group : twin_.instruments_for(node, plan_->equation(variable)->inputs)) {
        for (const auto& [other, other_node] : nodes_) {
          if (twin_.separated({other_node}, group.instruments, group.given)) {
            group.responses.push_back(other);
          }
        }
        if (std::ranges::none_of(plan_->constraints, [&](const Constraint& known) {
              return known.claim == Claim::independent && known.independence == group;
            })) {
          plan_->constraints.push_back(
              {.independence = group,
               .text = "the response of " + diagram.list(group.responses) + " must not depend on " +
                       diagram.list(group.instruments) +
                       (group.given.empty() ? "" : ", given " + diagram.list(group.given))});
        }
      }
    }
  }

  /// Each response against the later responses that it is independent of. That reads its sites
  /// together, which neither a shared form nor a polynomial's vertices allow.
  void add_separations() {
    std::map<int, int> nodes = nodes_;
    std::erase_if(nodes, [&](const auto& entry) {
      return !has_free_form(*problem_, entry.first) ||
             (plan_->equation(entry.first)->degree > 0 &&
              !problem_->variable(entry.first).is_discrete());
    });
    for (const auto& [variable, node] : nodes) {
      Separation separation;
      separation.variable = variable;
      VariableSet other_nodes;
      for (auto other = nodes.upper_bound(variable); other != nodes.end(); ++other) {
        const VariableSet joined = unite(other_nodes, {other->second});
        const VariableSet given = twin_.observed_ancestors(unite(joined, {node}));
        if (setting_count(*problem_, given) < infinity && twin_.separated({node}, joined, given)) {
          other_nodes = joined;
          separation.others.push_back(other->first);
          separation.given = given;
        }
      }
      if (!separation.others.empty()) {
        plan_->separations.push_back(separation);
      }
    }
  }

  const Problem* problem_;
  Blueprint* plan_;
  TwinDiagram twin_;
  std::map<int, int> nodes_;  ///< each open variable's generated response, in the twin diagram
};

}  // namespace

void find_constraints(const Problem& problem, Blueprint& blueprint) {
  ConstraintFinder(problem, blueprint).run();
}

VariableSet trend_variables(const Problem& problem) {
  VariableSet variables;
  for (const Assumption& assumption : problem.assumptions.all) {
    if (is_trend(assumption)) {
      variables = unite(variables, {assumption.variable});
    }
  }
  return variables;
}

}  // namespace acebound::adversarial
