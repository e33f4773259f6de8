#include "plan/closed_form.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "estimate/adjustment.h"
#include "estimate/envelope.h"
#include "estimate/manski.h"
#include "estimate/polynomial.h"
#include "estimate/subgroup.h"
#include "graph/criteria.h"
#include "plan/intersection.h"
#include "plan/notes.h"
#include "support/text.h"

namespace acebound::plan {
namespace {

using namespace estimate;

/// An envelope's cost grows with the square of its levels.
constexpr std::size_t most_trend_levels = 60;
constexpr std::size_t most_instruments = 8;

bool can_follow_trend(const Problem& problem, int variable) {
  return problem.variable(variable).levels.size() <= most_trend_levels;
}

bool honours_population(const Problem& problem, const Query& query, const Assumption& assumption) {
  if (assumption.kind != AssumptionKind::confounding) {
    return can_follow_trend(problem, assumption.variable);
  }
  const VariableSet covariates = confounding_covariates(problem);
  return assumption.variable == problem.treatment &&
         (!query.subgroup ||
          problem.diagram.separated({problem.treatment}, query.subgroup->variables, covariates));
}

bool honours(const Problem& problem, const Query& query, const Assumption& assumption) {
  if (is_for_population(assumption)) {
    return honours_population(problem, query, assumption);
  }
  const Diagram& diagram = problem.diagram;
  const VariableSet paths = causal_paths(diagram, problem.treatment, problem.outcome);
  if (assumption.kind == AssumptionKind::range) {
    return assumption.variable == problem.outcome || assumption.variable == problem.treatment ||
           !contains(paths, assumption.variable);
  }
  const bool is_slope = assumption.parent >= 0 && assumption.kind != AssumptionKind::polynomial;
  return (is_slope && contains(paths, assumption.parent)) ||
         diagram.parents[assumption.variable].empty() ||
         !contains(diagram.ancestors({problem.outcome}), assumption.variable);
}

/// Variables that share no cause with the outcome and reach it, if at all, within limits.
std::vector<MeanTrend> instrument_trends(const Problem& problem) {
  const Diagram& diagram = problem.diagram;
  Diagram intervened = without_edges_from(diagram, {problem.treatment});
  std::vector<MeanTrend> trends;
  for (const int variable :
       subtract(diagram.variables(), diagram.descendants({problem.treatment}))) {
    const Interval slope = total_slope(problem, variable, problem.treatment);
    const bool is_excluded = slope.low == 0 && slope.high == 0;
    if (!slope.is_whole_line() && trends.size() < most_instruments &&
        can_follow_trend(problem, variable) &&
        !diagram.separated({variable}, {problem.treatment}, {}) &&
        (intervened.separated({variable}, {problem.outcome}, {}) ||
         (!is_excluded && without_edges_from(intervened, {variable})
                              .separated({variable}, {problem.outcome}, {})))) {
      trends.push_back({.variable = variable,
                        .slope = slope,
                        .name = (is_excluded ? "the instrument " : "the imperfect instrument ") +
                                diagram.names[variable],
                        .is_cautious = true});
    }
  }
  return trends;
}

/// The trend holds in all of the problem's rows, and the query is asked of `subgroup`.
Answer trend_answer(const Problem& problem, const Query& query, const Flags& subgroup,
                    const MeanTrend& trend, Control& control) {
  FitTest test;
  const Envelope envelope(problem, trend);
  const Arms arms = [&](const Arm& arm) { return envelope.mean(arm, subgroup, query.level, test); };
  Answer answer;
  answer.effects = effects_of(problem, arms, query, control);
  test.p_value = std::min(1.0, test.p_value * static_cast<double>(query.to.size() + 1));
  record_test(answer, test);
  return answer;
}

Answer population_answer(const Problem& problem, const Problem& part, const Query& query,
                         const Assumption& assumption, Control& control) {
  if (assumption.kind != AssumptionKind::confounding) {
    const bool falls = assumption.kind == AssumptionKind::selection && assumption.number < 0;
    return trend_answer(problem, query, rows_in(problem, query),
                        {.variable = assumption.variable,
                         .slope = falls ? Interval{.high = 0} : Interval{.low = 0},
                         .name = assumption.text},
                        control);
  }
  Adjustment adjustment(part, confounding_covariates(problem), control);
  Answer answer;
  answer.effects = effects_of(
      part, [&](const Arm& arm) { return adjustment.mean(arm, assumption.number); }, query,
      control);
  note_overlap(answer, problem, adjustment.overlap());
  return answer;
}

std::vector<Assumption> population_assumptions(const Problem& problem) {
  std::vector<Assumption> found = problem.assumptions.all;
  std::erase_if(found, std::not_fn(is_for_population));
  return found;
}

/// Whether one assumption on the population, with no other, is bounded sharply.
bool is_sharp_alone(const Problem& problem, const Query& query, const Assumption& assumption) {
  const Diagram& diagram = problem.diagram;
  if (assumption.kind == AssumptionKind::confounding) {
    return diagram.ancestors({problem.outcome}) ==
               unite(confounding_covariates(problem),
                     unite({problem.treatment}, {problem.outcome})) &&
           std::ranges::includes(diagram.parents[problem.outcome], confounding_covariates(problem));
  }
  return assumption.kind == AssumptionKind::selection &&
         problem.variable(problem.treatment).is_discrete() &&
         (!query.subgroup ||
          std::ranges::includes(diagram.parents[problem.outcome], query.subgroup->variables));
}

}  // namespace

bool is_for_population(const Assumption& assumption) {
  return assumption.kind == AssumptionKind::confounding ||
         assumption.kind == AssumptionKind::selection ||
         assumption.kind == AssumptionKind::monotone_instrument;
}

bool may_reveal_gaps(const Problem& problem) {
  const Diagram& diagram = problem.diagram;
  const VariableSet others =
      subtract(diagram.variables(), unite(diagram.parents[problem.outcome], {problem.outcome}));
  return problem.variable(problem.outcome).has_missing() &&
         std::ranges::any_of(
             others, [&](int other) { return !diagram.separated({other}, {problem.outcome}, {}); });
}

VariableSet confounding_covariates(const Problem& problem) {
  const Diagram& diagram = problem.diagram;
  VariableSet covariates = prior_causes(diagram, problem.treatment, problem.outcome);
  std::erase_if(covariates, [&](int variable) {
    return !diagram.separated({problem.treatment}, {variable}, diagram.parents[problem.treatment]);
  });
  return covariates;
}

std::vector<Assumption> beyond_closed_form(const Problem& problem, const Query& query) {
  std::vector<Assumption> found = problem.assumptions.all;
  std::erase_if(found, [&](const Assumption& assumption) {
    return assumption.is_default || honours(problem, query, assumption);
  });
  return found;
}

bool is_closed_form_sharp(const Problem& problem, const Query& query) {
  if (!is_fully_confounded(problem.diagram, problem.treatment, problem.outcome) ||
      !beyond_closed_form(problem, query).empty() || may_reveal_gaps(problem)) {
    return false;
  }
  const std::vector<Assumption> population = population_assumptions(problem);
  const Interval slope = problem.assumptions.slope(problem.treatment, problem.outcome);
  if (slope.is_whole_line()) {
    return population.empty() ||
           (population.size() == 1 && is_sharp_alone(problem, query, population[0]));
  }
  // A limited rise may not reach a discrete outcome's next level, and ties a ratio's two means.
  const auto is_sign = [](double end) { return end == 0 || std::isinf(end); };
  const bool suits_limit =
      !problem.variable(problem.outcome).is_discrete() && query.kind != QueryKind::ratio;
  return population.empty() &&
         causal_paths(problem.diagram, problem.treatment, problem.outcome).size() == 2 &&
         (suits_limit || (is_sign(slope.low) && is_sign(slope.high)));
}

Answer closed_form_answer(const Problem& problem, const Query& query, Control& control) {
  const Problem part = in_subgroup(problem, query);
  Answer answer;
  answer.method = Method::closed_form;
  answer.effects = manski_effects(part, query, control);
  std::vector<std::string> sources;
  const auto cut_by = [&](const Answer& other, const std::string& name) {
    sources.push_back(name);
    answer.notes.insert(answer.notes.end(), other.notes.begin(), other.notes.end());
    record_test(answer, other.fit);
    record_test(answer, intersect_answers(answer, other, *part.sample, query.level,
                                          "the bounds from " + name +
                                              " must meet those from the other assumptions"));
  };
  for (const Assumption& assumption : population_assumptions(problem)) {
    if (honours_population(problem, query, assumption)) {
      cut_by(population_answer(problem, part, query, assumption, control), assumption.text);
    }
  }
  for (const MeanTrend& trend : instrument_trends(part)) {
    cut_by(trend_answer(part, query, rows_of(part, {}), trend, control), trend.name);
    if (trend.slope.width() == 0 && has_low_degree(part, query)) {
      Answer curves;
      curves.effects = polynomial_effects(part, query, trend.variable, control);
      curves.notes = {
          "A closed form uses the polynomial's degree: each unit's curve must fit the data at low, "
          "middle and high values of " +
          part.diagram.names[trend.variable] + "."};
      cut_by(curves, "the polynomial's degree");
    }
  }
  keep_possible(answer, problem, query);
  const bool is_sharp = is_closed_form_sharp(problem, query);
  answer.guarantee = is_sharp ? Guarantee::sharp : Guarantee::valid;
  answer.explanation =
      "These are Manski's bounds, which let each unit's unseen outcomes be anything that the "
      "assumptions allow" +
      (sources.empty() ? "" : ", cut down by " + join(sources)) +
      (is_sharp ? "; nothing else in the graph can narrow them." : ".");
  note_missing(answer, part);
  return answer;
}

}  // namespace acebound::plan
