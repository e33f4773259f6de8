#include "adversarial/roles.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

namespace acebound::adversarial {
namespace {

constexpr double max_tables = 256;

class RoleFinder {
 public:
  RoleFinder(const Problem& problem, const Diagram& diagram, const VariableSet& conditioned)
      : problem_(&problem),
        diagram_(&diagram),
        conditioned_(conditioned),
        relevant_(diagram.ancestors(unite(conditioned, {problem.outcome}))),
        varied_(intersect(relevant_, diagram.descendants({problem.treatment}))),
        affected_(subtract(varied_, {problem.treatment})),
        covariates_(subtract(relevant_, varied_)),
        twin_(diagram, problem.treatment, affected_) {}

  std::vector<Equation> run(const VariableSet& unpinned) {
    std::vector<Equation> equations;
    for (const int variable : std::views::reverse(affected_)) {
      Equation equation;
      equation.variable = variable;
      equation.inputs = intersect(diagram_->parents[variable], varied_);
      const int response = twin_.add_response(variable, equation.inputs);
      if (!problem_->variable(variable).has_missing()) {
        // A shared function fixes only the mean. Its noise may vary with its inputs, so anything
        // curved downstream needs the whole law, where that is identified.
        const bool may_share = !contains(unpinned, variable);
        static_cast<void>(
            (may_share && needs_only_mean(variable, equations) && share(equation, response)) ||
            freeze(equation, response, equations) || couple(equation, response) ||
            (may_share && share(equation, response)));
      }
      if (equation.role == Role::open) {
        take_in_limited_parents(equation);
      }
      equation.tabulated = equation.role == Role::open && can_tabulate(*problem_, equation);
      equations.push_back(equation);
    }
    std::ranges::reverse(equations);
    return equations;
  }

 private:
  /// A limit on the edge from a covariate ties the responses at its levels together.
  void take_in_limited_parents(Equation& equation) const {
    for (const int parent : subtract(diagram_->parents[equation.variable], varied_)) {
      Equation wider = equation;
      wider.inputs = unite(equation.inputs, {parent});
      if (!problem_->assumptions.slope(parent, equation.variable).is_whole_line() &&
          problem_->variable(equation.variable).is_discrete() && can_tabulate(*problem_, wider)) {
        equation = wider;
      }
    }
  }

  [[nodiscard]] bool needs_only_mean(int variable, const std::vector<Equation>& later) const {
    const VariableSet descendants = diagram_->descendants({variable});
    return std::ranges::all_of(later, [&](const Equation& other) {
      return !contains(descendants, other.variable) ||
             (other.role == Role::shared &&
              problem_->assumptions.form(other.variable) == EquationForm::linear);
    });
  }

  bool share(Equation& equation, int response) const {
    if (has_free_form(*problem_, equation.variable)) {
      return false;
    }
    const VariableSet fixed = subtract(diagram_->parents[equation.variable], equation.inputs);
    std::optional<Independence> best;
    for (const Independence& group : twin_.instruments_for(response, equation.inputs)) {
      const bool better = !best || std::ranges::includes(group.instruments, equation.inputs);
      if (better && intersect(group.given, equation.inputs).empty()) {
        best = group;
      }
    }
    if (!best) {
      return false;
    }
    equation.role = Role::shared;
    equation.instruments = best->instruments;
    equation.context = shrink(best->given, fixed, response, best->instruments);
    return true;
  }

  /// `later` holds the equations after this one.
  bool freeze(Equation& equation, int response, const std::vector<Equation>& later) const {
    const int variable = equation.variable;
    const VariableSet component = diagram_->component(variable, relevant_);
    if (contains(component, problem_->treatment)) {
      return variable == problem_->outcome && freeze_confounded_outcome(equation, response);
    }
    // A frozen variable is drawn afresh. A whole table can answer any draw, but a response
    // generated at one setting cannot, and noise that the unit keeps must not lose its tie to the
    // variable.
    const VariableSet descendants = diagram_->descendants({variable});
    const bool blocked = std::ranges::any_of(later, [&](const Equation& other) {
      const bool keeps_noise = other.role == Role::shared && other.variable != problem_->outcome;
      return (other.is_searched() && !other.tabulated && contains(descendants, other.variable)) ||
             ((other.is_searched() || keeps_noise) && contains(component, other.variable));
    });
    if (blocked) {
      return false;
    }
    VariableSet before = varied_;
    std::erase_if(before, [&](int other) { return other >= variable; });
    const VariableSet pillow = diagram_->markov_pillow(variable, unite(before, covariates_));
    equation.role = Role::frozen;
    equation.inputs = intersect(pillow, varied_);
    equation.context = subtract(pillow, varied_);
    return true;
  }

  /// The outcome's mean response is a regression if covariates, with the observed treatment as in
  /// the front door, make it independent of its inputs' observed and counterfactual values.
  bool freeze_confounded_outcome(Equation& equation, int response) const {
    VariableSet others = unite(equation.inputs, conditioned_);
    for (const int input : intersect(equation.inputs, affected_)) {
      others.push_back(twin_.counterfactual(input));
    }
    for (const VariableSet& context : {covariates_, unite(covariates_, {problem_->treatment})}) {
      if (intersect(context, equation.inputs).empty() &&
          twin_.separated({response}, others, context)) {
        equation.role = Role::frozen;
        equation.context = shrink(context, {}, response, others);
        return true;
      }
    }
    return false;
  }

  bool couple(Equation& equation, int response) const {
    const VariableSet treatment = {problem_->treatment};
    const VariableSet ancestors =
        subtract(twin_.observed_ancestors(unite(treatment, {response})), treatment);
    if (equation.inputs != treatment || !twin_.separated({response}, treatment, ancestors)) {
      return false;
    }
    const VariableSet context = shrink(ancestors, {}, response, treatment);
    // On a table the critic states the same constraint without a regression.
    if (setting_count(*problem_, unite(context, {problem_->treatment, equation.variable})) <
        infinity) {
      return false;
    }
    equation.role = Role::coupled;
    equation.context = context;
    return true;
  }

  /// Drops from `given`, except `kept`, what the separation of `response` and `others` can spare.
  [[nodiscard]] VariableSet shrink(VariableSet given, const VariableSet& kept, int response,
                                   const VariableSet& others) const {
    for (const int variable : subtract(given, kept)) {
      const VariableSet smaller = subtract(given, {variable});
      if (twin_.separated({response}, unite(others, {variable}), smaller)) {
        given = smaller;
      }
    }
    return given;
  }

  const Problem* problem_;
  const Diagram* diagram_;
  VariableSet conditioned_;
  VariableSet relevant_;
  VariableSet varied_;  ///< the treatment and what it affects
  VariableSet affected_;
  VariableSet covariates_;
  TwinDiagram twin_;
};

}  // namespace

bool can_tabulate(const Problem& problem, const Equation& equation) {
  const double settings = setting_count(problem, equation.inputs);
  return settings <= 2 ||
         std::pow(setting_count(problem, {equation.variable}), settings) <= max_tables;
}

std::vector<Equation> assign_roles(const Problem& problem, const Diagram& diagram,
                                   const VariableSet& conditioned, const VariableSet& unpinned) {
  return RoleFinder(problem, diagram, conditioned).run(unpinned);
}

}  // namespace acebound::adversarial
