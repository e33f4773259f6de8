#include "plan/linear.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "estimate/linear_gaps.h"
#include "plan/intersection.h"
#include "plan/notes.h"
#include "support/text.h"

namespace acebound::plan {
namespace {

using namespace estimate;

constexpr double weak_strength = 10;

VariableSet responders(const Problem& problem) {
  return subtract(causal_paths(problem.diagram, problem.treatment, problem.outcome),
                  {problem.treatment});
}

/// How the treatment enters the equations, if the assumptions make them linear in a few columns.
std::optional<Coding> treatment_coding(const Problem& problem) {
  const Sample& sample = *problem.sample;
  if (is_linear_throughout(problem)) {
    return Coding(sample, problem.treatment);
  }
  if (problem.assumptions.form(problem.outcome) != EquationForm::additive ||
      problem.diagram.parents[problem.outcome] != VariableSet{problem.treatment}) {
    return std::nullopt;
  }
  const std::optional<int> degree = problem.assumptions.degree(problem.treatment, problem.outcome);
  const auto levels = std::ssize(problem.variable(problem.treatment).levels);
  if (levels > 0 && (!degree || *degree >= levels - 1)) {
    return Coding(sample, problem.treatment, 1, true);
  }
  // A stated range would clip the polynomial.
  if (degree && *degree > 0 && problem.limits(problem.outcome).is_whole_line()) {
    return Coding(sample, problem.treatment, *degree);
  }
  return std::nullopt;
}

std::string explain(const Problem& problem, const LinearEffect& fit) {
  const Diagram& diagram = problem.diagram;
  std::vector<std::string> steps;
  for (const LinearEquation& equation : fit.equations()) {
    const bool is_plain = std::ranges::includes(equation.instruments, equation.causes);
    steps.push_back(
        (is_plain ? "least squares of " : "two-stage least squares of ") +
        diagram.names[equation.outcome] + " on " + diagram.list(equation.causes) +
        (is_plain ? "" : ", instrumented by " + diagram.list(equation.instruments)) +
        (equation.controls.empty() ? "" : ", given " + diagram.list(equation.controls)) +
        (equation.has_confounded_controls ? " (fitted flexibly)" : ""));
  }
  std::string text = "The form of the equations identifies the effect, by " + steps.front();
  for (std::size_t step = 1; step < steps.size(); ++step) {
    text += "; then " + steps[step];
  }
  return text + (steps.size() > 1 ? "; the slopes multiply along each path." : ".");
}

double nothing(Eigen::Index /*row*/) { return 0; }

/// `removed` is what has been taken from each row's outcome.
std::optional<Answer> answer_from(const Problem& problem, const Query& query,
                                  const std::vector<LinearEquation>& equations,
                                  const Coding& coding, Control& control,
                                  const ByRow& removed = nothing) {
  if (std::ranges::any_of(equations,
                          [](const auto& equation) { return equation.instruments.empty(); })) {
    return std::nullopt;
  }
  const bool has_gaps = problem.variable(problem.outcome).has_missing();
  const Problem complete = has_gaps ? completed(problem, nothing) : problem;
  const LinearEffect fit(complete, equations, coding, control);
  if (!fit.is_identified()) {
    return std::nullopt;
  }
  Answer answer;
  answer.method = Method::closed_form;
  answer.guarantee = has_gaps ? Guarantee::valid : Guarantee::sharp;
  answer.explanation = explain(problem, fit);
  answer.effects = has_gaps ? worst_case_effects(problem, fit, query, removed, control)
                            : fit.effects(query, control);
  if (std::isfinite(fit.strength())) {
    answer.notes.push_back("The first-stage F statistic is " + format_number(fit.strength(), 4) +
                           (fit.strength() < weak_strength ? ", so the instruments are weak" : "") +
                           ". The confidence interval allows for weak instruments" +
                           (coding.size() == 1 ? " (Anderson-Rubin)." : "."));
  }
  if (std::ranges::any_of(answer.effects, [](const Effect& effect) {
        return effect.bounds.is_finite() && !effect.confidence.is_finite();
      })) {
    answer.notes.emplace_back(
        "The confidence interval is unbounded: the data cannot rule out that the instruments leave "
        "the treatment unmoved.");
  }
  note_missing(answer, problem);
  answer.fit = has_gaps ? FitTest() : fit.test();
  return answer;
}

double total_width(const Answer& answer) {
  double width = 0;
  for (const Effect& effect : answer.effects) {
    width += effect.confidence.width();
  }
  return width;
}

/// Estimates the whole effect in one equation, and equation by equation, and takes the more
/// precise.
std::optional<Answer> fitted_answer(const Problem& problem, const Query& query,
                                    const Coding& coding, Control& control) {
  const VariableSet solved = responders(problem);
  std::optional<Answer> best =
      answer_from(problem, query, {find_instruments(problem.diagram, solved, {problem.treatment})},
                  coding, control);
  if (solved.size() > 1) {
    std::vector<LinearEquation> chain;
    for (const int variable : solved) {
      chain.push_back(
          find_instruments(problem.diagram, {variable}, unite(solved, {problem.treatment})));
    }
    std::optional<Answer> chained = answer_from(problem, query, chain, coding, control);
    if (chained && (!best || total_width(*chained) < total_width(*best))) {
      std::swap(best, chained);
    }
  }
  if (best) {
    record_test(*best, FitTest(best->fit));
  }
  return best;
}

/// The problem with a direct effect of `slope` taken out of the outcome, and its edge removed.
Problem without_direct_effect(Problem problem, int parent, double slope) {
  auto sample = std::make_shared<Sample>(*problem.sample);
  std::vector<double>& outcome = sample->variables[problem.outcome].values;
  for (std::size_t row = 0; row < outcome.size(); ++row) {
    outcome[row] -= slope * sample->variables[parent].values[row];
  }
  problem.sample = std::move(sample);
  VariableSet& parents = problem.diagram.parents[problem.outcome];
  parents = subtract(parents, {parent});
  return problem;
}

void widen(Effect& effect, const Effect& other, bool goes_on) {
  if (goes_on) {
    effect.bounds.low = other.bounds.low < effect.bounds.low ? -infinity : effect.bounds.low;
    effect.bounds.high = other.bounds.high > effect.bounds.high ? infinity : effect.bounds.high;
  } else {
    effect.bounds = effect.bounds.joined(other.bounds);
    effect.confidence = effect.confidence.joined(other.confidence);
  }
  effect.confidence = effect.confidence.joined(effect.bounds);
}

/// An instrument with a limited direct effect (Conley, Hansen and Rossi 2012). The estimate is
/// linear in that effect, so the two limits give the bounds.
std::optional<Answer> imperfect_answer(const Problem& problem, const Query& query, int instrument,
                                       const Coding& coding, Control& control) {
  const Interval slope = problem.assumptions.slope(instrument, problem.outcome);
  const auto answer_at = [&](double direct) -> std::optional<Answer> {
    const Problem cleared = without_direct_effect(problem, instrument, direct);
    const LinearEquation equation =
        find_instruments(cleared.diagram, responders(problem), {problem.treatment});
    if (equation.instruments != VariableSet{instrument}) {
      return std::nullopt;
    }
    return answer_from(cleared, query, {equation}, coding, control, [&](Eigen::Index row) {
      return direct * problem.variable(instrument).values[row];
    });
  };
  const double start = std::isfinite(slope.low) ? slope.low : slope.high;
  const double step = Coding(*problem.sample, instrument).rate() * outcome_spread(problem);
  const double end = slope.is_finite() ? slope.high : start + (start == slope.low ? step : -step);
  std::optional<Answer> answer = answer_at(start);
  const std::optional<Answer> other = answer ? answer_at(end) : std::nullopt;
  if (!other) {
    return std::nullopt;
  }
  for (std::size_t index = 0; index < query.to.size(); ++index) {
    widen(answer->effects[index], other->effects[index], !slope.is_finite());
  }
  answer->explanation += " The bounds span each direct effect of " +
                         problem.diagram.names[instrument] + " that the assumptions allow" +
                         (slope.is_finite() ? "." : ", and a sign alone leaves one end infinite.");
  record_test(*answer, FitTest(answer->fit));
  return answer;
}

}  // namespace

bool is_linear_throughout(const Problem& problem) {
  return std::ranges::all_of(responders(problem), [&](int variable) {
    return problem.assumptions.form(variable) == EquationForm::linear;
  });
}

std::optional<Answer> linear_answer(const Problem& problem, const Query& query, Control& control) {
  const std::optional<Coding> coding = treatment_coding(problem);
  if (!coding) {
    return std::nullopt;
  }
  if (std::optional<Answer> answer = fitted_answer(problem, query, *coding, control)) {
    return answer;
  }
  VariableSet limited =
      intersect(problem.diagram.parents[problem.outcome],
                prior_causes(problem.diagram, problem.treatment, problem.outcome));
  std::erase_if(limited, [&](int parent) {
    return problem.assumptions.slope(parent, problem.outcome).is_whole_line();
  });
  if (limited.size() != 1 || coding->size() != 1 || query.kind == QueryKind::mean ||
      query.kind == QueryKind::ratio) {
    return std::nullopt;
  }
  return imperfect_answer(problem, query, limited.front(), *coding, control);
}

}  // namespace acebound::plan
