#include "adversarial/blueprint.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "adversarial/constraints.h"
#include "adversarial/grid.h"
#include "adversarial/roles.h"
#include "estimate/manski.h"

namespace acebound::adversarial {
namespace {

/// The most candidate units, times frozen draws, for one row before mediators are projected out.
constexpr double max_units = 20000;

class Pruner {
 public:
  Pruner(const Problem& problem, VariableSet conditioned, VariableSet unpinned)
      : problem_(&problem), conditioned_(std::move(conditioned)), unpinned_(std::move(unpinned)) {
    plan_.diagram = problem.diagram;
    for (const Assumption& assumption : problem.assumptions.all) {
      if (assumption.parent >= 0) {
        plan_.slopes[{assumption.parent, assumption.variable}] =
            problem.assumptions.slope(assumption.parent, assumption.variable);
      }
    }
    reassign();
  }

  Blueprint run() {
    for (const Equation& equation : std::vector(plan_.equations)) {
      if (equation.variable != problem_->outcome && !has_odds_limit(equation.variable)) {
        project_if_harmless(equation.variable);
      }
    }
    while (unit_count() > max_units && plan_.equations.size() > 1) {
      project(std::ranges::max(plan_.equations, {}, [&](const Equation& equation) {
                return equation.variable == problem_->outcome ? 0 : unit_count(equation);
              }).variable);
    }
    shape_open_equations();
    add_treatment_equation();
    find_constraints(*problem_, plan_);
    return plan_;
  }

 private:
  void reassign() {
    plan_.equations = assign_roles(*problem_, plan_.diagram, conditioned_, unpinned_);
  }

  [[nodiscard]] bool has_odds_limit(int variable) const {
    return std::ranges::any_of(problem_->assumptions.all, [&](const Assumption& assumption) {
      return assumption.kind == AssumptionKind::confounding && assumption.variable == variable;
    });
  }

  [[nodiscard]] double unit_count(const Equation& equation) const {
    const Variable& variable = problem_->variable(equation.variable);
    const double values =
        variable.is_discrete() ? static_cast<double>(variable.levels.size()) : mediator_grid_size;
    if (equation.is_searched()) {
      return std::pow(values, equation.tabulated ? setting_count(*problem_, equation.inputs) : 2);
    }
    return equation.role == Role::frozen && equation.variable != problem_->outcome ? values : 1;
  }

  [[nodiscard]] double unit_count() const {
    double count = 1;
    for (const Equation& equation : plan_.equations) {
      count *= unit_count(equation);
    }
    return count;
  }

  void project(int mediator) {
    const Diagram& diagram = plan_.diagram;
    for (const int child : diagram.children(mediator)) {
      for (const int parent : diagram.parents[mediator]) {
        const Interval direct = contains(diagram.parents[child], parent)
                                    ? plan_.slope(parent, child)
                                    : Interval{.low = 0, .high = 0};
        const Interval path =
            estimate::product(plan_.slope(parent, mediator), plan_.slope(mediator, child));
        plan_.slopes[{parent, child}] = {.low = direct.low + path.low,
                                         .high = direct.high + path.high};
      }
      unpinned_ = unite(unpinned_, {child});
    }
    plan_.diagram = diagram.projected_out(mediator);
    reassign();
  }

  void project_if_harmless(int mediator) {
    const Equation& own = *plan_.equation(mediator);
    const auto same_role = [&](int child) {
      const Equation* equation = plan_.equation(child);
      return equation == nullptr || equation->role == own.role;
    };
    if (!std::ranges::all_of(plan_.diagram.children(mediator), same_role)) {
      return;
    }
    if (own.role == Role::open && adds_no_constraint(mediator)) {
      project(mediator);
    } else if (own.role == Role::frozen) {
      Pruner trial = *this;
      trial.project(mediator);
      if (trial.searched_count() <= searched_count()) {
        *this = trial;
      }
    }
  }

  /// A mediator with its children's hidden causes, whose parents they see anyway, can mimic
  /// anything.
  [[nodiscard]] bool adds_no_constraint(int mediator) const {
    const Diagram& diagram = plan_.diagram;
    return std::ranges::all_of(diagram.children(mediator), [&](int child) {
      const auto agrees = [&](const VariableSet& cause) {
        return contains(cause, mediator) == contains(cause, child);
      };
      return plan_.equation(child) == nullptr ||
             (std::ranges::all_of(diagram.hidden_causes, agrees) &&
              std::ranges::includes(diagram.parents[child], diagram.parents[mediator]));
    });
  }

  [[nodiscard]] std::ptrdiff_t searched_count() const {
    return std::ranges::count_if(plan_.equations, &Equation::is_searched);
  }

  /// The treatment's own response can copy the data under any outcome response. It is generated
  /// only where something restricts it: an assumption such as no defiers, or separate hidden
  /// causes.
  void add_treatment_equation() {
    const Diagram& diagram = plan_.diagram;
    const int treatment = problem_->treatment;
    VariableSet fixed;
    bool is_apart = false;
    for (const Equation& other : plan_.equations) {
      const auto joins = [&](const VariableSet& cause) {
        return contains(cause, treatment) && contains(cause, other.variable);
      };
      if (other.tabulated && std::ranges::none_of(diagram.hidden_causes, joins)) {
        is_apart = true;
        fixed = unite(fixed,
                      diagram.ancestors(subtract(diagram.parents[other.variable], other.inputs)));
      }
    }
    Equation equation;
    equation.variable = treatment;
    equation.inputs = diagram.parents[treatment];
    std::erase_if(equation.inputs, [&](int parent) {
      return plan_.slope(parent, treatment).is_whole_line() &&
             (!is_apart || contains(fixed, parent));
    });
    equation.tabulated = true;
    if (!equation.inputs.empty() && problem_->variable(equation.variable).is_discrete() &&
        can_tabulate(*problem_, equation) && unit_count() * unit_count(equation) <= max_units &&
        searched_count() > 0) {
      plan_.equations.insert(plan_.equations.begin(), equation);
    }
  }

  /// A form is stated for the graph's own edges, so it says nothing once a mediator is projected
  /// out.
  void shape_open_equations() {
    const Diagram& diagram = problem_->diagram;
    const int treatment = problem_->treatment;
    for (Equation& equation : plan_.equations) {
      const int variable = equation.variable;
      if (!equation.is_searched() || equation.inputs.size() > 1 ||
          intersect(diagram.parents[variable], diagram.descendants({treatment})) !=
              VariableSet{treatment}) {
        continue;
      }
      const EquationForm form = problem_->assumptions.form(variable);
      if (problem_->variable(treatment).is_discrete() ||
          !problem_->variable(variable).is_discrete()) {
        const bool is_line = form == EquationForm::linear &&
                             problem_->variable(treatment).type != VariableType::categorical;
        equation.degree =
            is_line ? 1 : problem_->assumptions.degree(treatment, variable).value_or(0);
      }
      equation.has_common_effect = equation.role == Role::open && form != EquationForm::free;
    }
  }

  const Problem* problem_;
  VariableSet conditioned_;
  VariableSet unpinned_;
  Blueprint plan_;
};

}  // namespace

Interval Blueprint::slope(int parent, int child) const {
  const auto found = slopes.find({parent, child});
  return found == slopes.end() ? Interval{} : found->second;
}

VariableSet Blueprint::with_role(std::initializer_list<Role> roles) const {
  VariableSet variables;
  for (const Equation& equation : equations) {
    if (std::ranges::contains(roles, equation.role)) {
      variables.push_back(equation.variable);
    }
  }
  return variables;
}

const Equation* Blueprint::equation(int variable) const {
  const auto found = std::ranges::find(equations, variable, &Equation::variable);
  return found == equations.end() ? nullptr : &*found;
}

Blueprint make_blueprint(const Problem& problem, const VariableSet& conditioned,
                         VariableSet unpinned) {
  return Pruner(problem, unite(conditioned, trend_variables(problem)), std::move(unpinned)).run();
}

bool has_slope_limit(const Blueprint& blueprint, const Equation& equation) {
  return std::ranges::any_of(equation.inputs, [&](int input) {
    return !blueprint.slope(input, equation.variable).is_whole_line();
  });
}

bool has_free_form(const Problem& problem, int variable) {
  return problem.assumptions.form(variable) == EquationForm::free;
}

double setting_count(const Problem& problem, const VariableSet& variables) {
  double count = 1;
  for (const int index : variables) {
    const Variable& variable = problem.variable(index);
    count *= variable.is_discrete() ? static_cast<double>(variable.levels.size()) : infinity;
  }
  return count;
}

}  // namespace acebound::adversarial
