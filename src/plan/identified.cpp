#include "plan/identified.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "estimate/adjustment.h"
#include "estimate/front_door.h"
#include "estimate/manski.h"
#include "estimate/subgroup.h"
#include "estimate/tabular.h"
#include "exact/exact.h"
#include "graph/identification.h"
#include "plan/attempt.h"
#include "plan/closed_form.h"
#include "plan/intersection.h"
#include "plan/notes.h"

namespace acebound::plan {
namespace {

using namespace estimate;

/// Flexible fits agree only to second order, so a difference is allowed this share of the effect's
/// own standard error beside its first-order one.
constexpr double fitting_precision = 0.3;

/// One way to compute an identified effect.
struct Estimator {
  std::string name;  ///< completes "identified by"
  std::string technique;
  Formula formula;
  Arms arms;
  std::function<Overlap()> overlap;
  /// The outcome may depend on every cell in its own way, so the worst case is attained.
  bool opens_sharply = false;
};

Formula joint_law(const VariableSet& variables, VariableSet given) {
  Formula law;
  for (const int variable : variables) {
    law = law.times(conditional_law(variable, given));
    given = unite(given, {variable});
  }
  return law;
}

Estimator by_adjustment(const Problem& problem, const VariableSet& covariates, Control& control) {
  const auto fit = std::make_shared<Adjustment>(problem, covariates, control);
  const VariableSet inputs = unite(covariates, {problem.treatment});
  return {
      .name = covariates.empty() ? "a direct comparison, as no back-door path is open"
                                 : "adjustment for " + problem.diagram.list(covariates),
      .technique = fit->uses_cells() && problem.variable(problem.treatment).is_discrete()
                       ? "from cell means"
                       : "by a cross-fitted doubly robust estimator",
      .formula = sum_of(covariates,
                        conditional_law(problem.outcome, inputs).times(joint_law(covariates, {}))),
      .arms = [fit](const Arm& arm) { return fit->mean(arm); },
      .overlap = [fit] { return fit->overlap(); },
      .opens_sharply = std::ranges::includes(problem.diagram.parents[problem.outcome], inputs) &&
                       total_slope(problem, problem.treatment).is_whole_line()};
}

Estimator by_front_door(const Problem& problem, const FrontDoorSets& sets, Control& control) {
  const auto fit = std::make_shared<FrontDoor>(problem, sets, control);
  const VariableSet before = unite(sets.covariates, {problem.treatment});
  const Formula response =
      sum_of({problem.treatment}, conditional_law(problem.outcome, unite(before, sets.mediators))
                                      .times(conditional_law(problem.treatment, sets.covariates)));
  return {
      .name = "the front door through " + problem.diagram.list(sets.mediators) +
              (sets.covariates.empty() ? "" : ", given " + problem.diagram.list(sets.covariates)),
      .technique = "by a cross-fitted doubly robust estimator",
      .formula = sum_of(
          unite(sets.covariates, sets.mediators),
          joint_law(sets.covariates, {}).times(joint_law(sets.mediators, before)).times(response)),
      .arms = [fit](const Arm& arm) { return fit->mean(arm); },
      .overlap = [fit] { return fit->overlap(); }};
}

std::optional<Estimator> by_formula(const Problem& problem, const Query& query) {
  const Variable& treatment = problem.variable(problem.treatment);
  if (!treatment.is_discrete() || (query.kind == QueryKind::att && treatment.levels.size() != 2)) {
    return std::nullopt;
  }
  VariableSet continuous = subtract(problem.diagram.variables(), {problem.outcome});
  std::erase_if(continuous, [&](int index) { return problem.variable(index).is_discrete(); });
  const std::optional<Formula> formula =
      identify_without(problem.diagram, problem.treatment, problem.outcome, continuous);
  if (!formula) {
    return std::nullopt;
  }
  const auto fit = std::make_shared<TabularFormula>(problem, *formula);
  if (!fit->is_usable()) {
    return std::nullopt;
  }
  const bool is_front_door =
      find_front_door(problem.diagram, problem.treatment, problem.outcome).has_value();
  return Estimator{
      .name = is_front_door ? "the front door" : "factoring the graph into its c-components",
      .technique = "from cell frequencies",
      .formula = *formula,
      .arms = with_binary_groups(problem, [fit](const Arm& arm) { return fit->mean(arm.value); }),
      .overlap = [fit] { return Overlap{.failed_share = fit->failed_share()}; }};
}

using Candidate = std::function<std::optional<Estimator>()>;

/// Every estimator that the graph licenses, the preferred one first.
std::vector<Candidate> candidates(const Problem& problem, const Query& query, Control& control) {
  std::vector<Candidate> found;
  const Sample& sample = *problem.sample;
  if (const auto sets = find_adjustment(problem.diagram, problem.treatment, problem.outcome)) {
    // A covariate that only adds precision could leave cells empty for nothing.
    std::vector<VariableSet> choices = {are_discrete(sample, sets->efficient) ? sets->minimal
                                                                              : sets->efficient};
    for (const VariableSet& other : {sets->minimal, sets->largest}) {
      if (!std::ranges::contains(choices, other)) {
        choices.push_back(other);
      }
    }
    for (const VariableSet& covariates : choices) {
      found.emplace_back([&, covariates] { return by_adjustment(problem, covariates, control); });
    }
  } else {
    found.emplace_back([&] { return by_formula(problem, query); });
  }
  if (const auto sets = find_front_door(problem.diagram, problem.treatment, problem.outcome)) {
    found.emplace_back([&, sets] { return by_front_door(problem, *sets, control); });
  }
  return found;
}

/// A misfit matters when two formulas that the graph calls equal give different answers (Hausman
/// 1978).
FitTest compare(const Problem& problem, const Query& query, const Estimator& chosen,
                std::span<const Candidate> others) {
  const Sample& sample = *problem.sample;
  const auto [first, last] = std::ranges::minmax(query.to);
  const std::vector<double> values = first == last ? std::vector{first} : std::vector{first, last};
  const auto trials = static_cast<double>(2 * others.size() * values.size());
  FitTest test;
  std::vector<Bracket> owns;
  for (const Candidate& candidate : others) {
    const std::optional<Estimator> other = candidate();
    for (std::size_t index = 0; other && index < values.size(); ++index) {
      if (owns.size() == index) {
        owns.push_back(contrast(chosen.arms, query, values[index]));
      }
      const double slack = fitting_precision * standard_error(sample, owns[index].low);
      const Bracket gap = owns[index] - contrast(other->arms, query, values[index]);
      for (const Estimate& excess : {gap.low, -1 * gap.high}) {
        note_strain(
            test, sample,
            (excess.value - excess.optimism) / std::hypot(standard_error(sample, excess), slack),
            trials, "the effect must be the same by " + chosen.name + " and by " + other->name);
      }
    }
  }
  return test;
}

}  // namespace

bool has_effect(const Problem& problem) {
  return contains(problem.diagram.ancestors({problem.outcome}), problem.treatment);
}

Witness no_effect_witness(const Problem& problem, const Query& query, Side side, std::size_t rows) {
  const Problem part = in_subgroup(problem, query);
  const Sample& sample = *part.sample;
  const Interval limits = finite_limits(part);
  const ByRow outcome = filled_outcome(part, side == Side::lower ? limits.low : limits.high);
  Witness witness;
  witness.columns.resize(sample.variables.size());
  double due = 0.5;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    due += sample.weights[row] * static_cast<double>(rows);
    const std::size_t drawn = std::min(static_cast<std::size_t>(due), rows);
    for (std::size_t index = 0; index < sample.variables.size(); ++index) {
      witness.columns[index].resize(drawn, sample.variables[index].values[row]);
    }
    witness.outcome_to.resize(drawn, outcome(static_cast<Eigen::Index>(row)));
  }
  if (query.kind != QueryKind::mean) {
    witness.outcome_from = witness.outcome_to;
  }
  return witness;
}

Answer no_effect_answer(const Problem& problem, const Query& query, Control& control) {
  const Problem part = in_subgroup(problem, query);
  Answer answer;
  answer.method = Method::identified;
  answer.guarantee = Guarantee::sharp;
  const std::string& treatment = problem.variable(problem.treatment).name;
  const std::string& outcome = problem.variable(problem.outcome).name;
  answer.explanation = "No directed path leads from " + treatment + " to " + outcome +
                       " in the graph, so " + treatment + " has no effect on it.";
  answer.formula = "E[" + outcome + " | do(" + treatment + ")] = E[" + outcome + "]";
  if (query.kind == QueryKind::mean) {
    answer.effects = manski_effects(part, query, control);
    note_missing(answer, part);
    return answer;
  }
  const double none = query.kind == QueryKind::ratio ? 1 : 0;
  for (const double to : query.to) {
    answer.effects.push_back(effect_of(*part.sample, point(exactly(none)), query.level));
    answer.effects.back().to = to;
  }
  return answer;
}

std::optional<Answer> identified_answer(const Problem& problem, const Query& query,
                                        Control& control) {
  const Problem part = in_subgroup(problem, query);
  const std::vector<Candidate> all = candidates(part, query, control);
  std::optional<Estimator> chosen;
  std::size_t tried = 0;
  while (!chosen && tried < all.size()) {
    chosen = all[tried++]();
  }
  if (!chosen) {
    return std::nullopt;
  }
  Answer answer;
  answer.method = Method::identified;
  answer.effects = effects_of(part, chosen->arms, query, control);
  answer.guarantee = is_point(answer) || (chosen->opens_sharply && !may_reveal_gaps(problem))
                         ? Guarantee::sharp
                         : Guarantee::valid;
  answer.explanation =
      "The effect is identified by " + chosen->name + ", and estimated " + chosen->technique + ".";
  answer.formula = formula_text(chosen->formula, part.diagram, part.treatment, part.outcome);
  if (query.subgroup) {
    answer.formula += ", within the subgroup";
  }
  note_overlap(answer, problem, chosen->overlap());
  note_missing(answer, part);
  const std::optional<FitTest> test =
      attempt([&] { return test_discrete_graph(problem, query, control, answer.notes); });
  record_test(answer, test ? *test : compare(part, query, *chosen, std::span(all).subspan(tried)));
  return answer;
}

}  // namespace acebound::plan
