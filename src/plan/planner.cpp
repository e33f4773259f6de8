#include "plan/planner.h"

#include <algorithm>
#include <set>
#include <utility>

#include "adversarial/adversarial.h"
#include "exact/exact.h"
#include "graph/criteria.h"
#include "plan/attempt.h"
#include "plan/closed_form.h"
#include "plan/complier.h"
#include "plan/identified.h"
#include "plan/intersection.h"
#include "plan/linear.h"
#include "plan/notes.h"
#include "plan/sparseness.h"
#include "support/text.h"

namespace acebound::plan {
namespace {

template <typename Test>
Problem without(Problem problem, const Test& is_dropped) {
  std::erase_if(problem.assumptions.all, is_dropped);
  return problem;
}

bool is_default(const Assumption& assumption) { return assumption.is_default; }

bool is_form(const Assumption& assumption) {
  return assumption.kind == AssumptionKind::linear || assumption.kind == AssumptionKind::additive ||
         assumption.kind == AssumptionKind::polynomial;
}

/// Whether the user has limited a slope, a range or the population, beyond any equation's form.
bool states_limits(const Problem& problem) {
  return std::ranges::any_of(problem.assumptions.all, [](const Assumption& assumption) {
    return !assumption.is_default && !is_form(assumption);
  });
}

bool is_bare_bow(const Problem& problem) {
  return is_fully_confounded(problem.diagram, problem.treatment, problem.outcome) &&
         causal_paths(problem.diagram, problem.treatment, problem.outcome).size() == 2;
}

/// Whether an assumption on the population stands beside another kind of limit on the effect. The
/// closed forms then take each alone, and only the search joins them.
bool joins_assumptions(const Problem& problem) {
  std::set<std::pair<AssumptionKind, int>> trends;
  bool limits_units = false;
  for (const Assumption& assumption : problem.assumptions.all) {
    if (is_for_population(assumption)) {
      trends.emplace(assumption.kind, assumption.variable);
    } else if (!assumption.is_default && assumption.kind != AssumptionKind::range) {
      limits_units = limits_units || assumption.variable == problem.outcome;
    }
  }
  return trends.size() > (limits_units ? 0 : 1);
}

/// Whether the equations' form, which did not identify the effect, adds nothing to the closed
/// forms.
bool lacks_only_an_instrument(const Problem& problem, const Query& query) {
  if (!beyond_closed_form(without(problem, is_form), query).empty() || joins_assumptions(problem)) {
    return false;
  }
  const bool is_any_shared_slope =
      is_bare_bow(problem) && problem.assumptions.form(problem.outcome) != EquationForm::free &&
      !problem.assumptions.degree(problem.treatment, problem.outcome) &&
      problem.limits(problem.outcome).is_whole_line() && query.kind != QueryKind::mean;
  return is_any_shared_slope || (is_linear_throughout(problem) && !states_limits(problem));
}

/// One missing outcome can then move a mean without limit, whatever else is assumed.
bool has_unlimited_gaps(const Problem& problem) {
  return problem.variable(problem.outcome).has_missing() &&
         !problem.limits(problem.outcome).is_finite();
}

bool narrows(const std::vector<Effect>& before, const std::vector<Effect>& after) {
  return !std::ranges::equal(before, after, [](const Effect& wide, const Effect& narrow) {
    return narrow.bounds.width() >= 0.99 * wide.bounds.width();
  });
}

/// The search's answer, cut down to bounds that are proved valid.
Answer limited(Answer found, const Answer& outer, const Problem& problem, const Query& query) {
  const std::vector<Effect> unlimited = found.effects;
  const FitTest meeting = intersect_answers(
      found, outer, *problem.sample, query.level,
      "the bounds from the graph must meet those from the assumptions on the population");
  if (std::ranges::any_of(problem.assumptions.all, is_for_population)) {
    record_test(found, meeting);
  } else if (meeting.p_value < falsification_level) {
    found.status = Status::unconverged;
    found.guarantee = Guarantee::valid;
    found.effects = outer.effects;
    found.notes.emplace_back(
        "The search ended outside bounds that are proved valid, so those are shown instead. Try "
        "another seed or more steps.");
  }
  keep_possible(found, problem, query);
  if (found.status == Status::ok && narrows(unlimited, found.effects)) {
    found.notes.emplace_back("A closed form that is proved valid limits the search's bounds.");
  }
  for (const std::string& note : outer.notes) {
    add_once(found.notes, note);
  }
  return found;
}

[[noreturn]] void refuse(const std::vector<Assumption>& assumptions, const std::string& reason) {
  throw Error(ErrorKind::unsupported,
              "no route can honour " + texts_of(assumptions) + " here: " + reason);
}

Answer complier_formulas(const Problem& problem, const Query& query, Control& control) {
  Answer answer = complier_answer(problem, query, control);
  std::vector<Assumption> unused = problem.assumptions.all;
  std::erase_if(unused,
                [](const Assumption& one) { return !is_form(one) && !is_for_population(one); });
  if (answer.status == Status::ok && !is_point(answer) && !unused.empty()) {
    refuse(unused, "the bounds on late use only ranges, slopes and monotonicity");
  }
  return answer;
}

}  // namespace

Planner::Planner(Problem problem)
    : problem_(std::move(problem)),
      exact_(has_effect(problem_) ? make_exact_route(problem_) : nullptr) {}

const Route& Planner::search() const {
  const std::scoped_lock lock(search_mutex_);
  if (!search_) {
    search_ = make_adversarial_route(problem_);
  }
  return *search_;
}

Answer Planner::answer(const Query& query, Control& control) const {
  if (!has_effect(problem_)) {
    return no_effect_answer(problem_, query, control);
  }
  if (problem_.settings.method == MethodChoice::adversarial) {
    return search().answer(query, control);
  }
  if (std::optional<Answer> linear = linear_answer(problem_, query, control)) {
    return checked_point(std::move(*linear), query, control);
  }
  if (query.kind == QueryKind::late) {
    return complier_route(query, control);
  }
  std::optional<Answer> identified = identified_answer(problem_, query, control);
  if (identified && (identified->status == Status::falsified || is_point(*identified))) {
    const std::vector<Assumption> unneeded = beyond_closed_form(problem_, query);
    if (!unneeded.empty()) {
      identified->notes.push_back("The effect is identified without " + texts_of(unneeded) + ".");
    }
    return checked_point(std::move(*identified), query, control);
  }
  return bounds(query, std::move(identified), control);
}

Answer Planner::complier_route(const Query& query, Control& control) const {
  const auto by_formulas = [&] { return complier_formulas(problem_, query, control); };
  if (const std::optional<std::string> note = sparseness_note(problem_, query)) {
    if (std::optional<Answer> pooled = attempt(by_formulas)) {
      pooled->notes.push_back(*note);
      return *pooled;
    }
  }
  std::optional<Answer> exact = attempt([&] { return exact_->answer(query, control); });
  return exact ? *exact : by_formulas();
}

Answer Planner::checked_point(Answer answer, const Query& query, Control& control) const {
  if (answer.status != Status::ok) {
    return answer;
  }
  const Problem stated = without(problem_, is_default);
  if (states_limits(stated)) {
    Query plain = query;
    plain.kind = query.kind == QueryKind::late ? QueryKind::ace : query.kind;
    const Answer outer = closed_form_answer(stated, plain, control);
    record_test(answer, outer.fit);
    record_test(answer, intersect_answers(answer, outer, *problem_.sample, query.level,
                                          "the effect must lie within the limits set by " +
                                              texts_of(stated.assumptions.all)));
  }
  // A range or a trend may rule out more of a linear model's interval than its closed form does.
  const auto ties_more = [](const Assumption& one) {
    return one.kind == AssumptionKind::range || is_for_population(one);
  };
  if (!is_point(answer) && std::ranges::any_of(stated.assumptions.all, ties_more)) {
    answer.guarantee = Guarantee::valid;
  }
  keep_possible(answer, stated, query);
  return answer;
}

Answer Planner::bounds(const Query& query, std::optional<Answer> opened, Control& control) const {
  if (opened && opened->guarantee == Guarantee::sharp &&
      !states_limits(without(
          problem_, [](const Assumption& one) { return one.kind == AssumptionKind::range; })) &&
      beyond_closed_form(problem_, query).empty()) {
    keep_possible(*opened, problem_, query);
    return *opened;
  }
  if (is_closed_form_sharp(problem_, query)) {
    return without_program(query, std::move(opened), {}, control);
  }
  if (const auto note = opened ? std::nullopt : sparseness_note(problem_, query)) {
    const auto pooled = attempt([&] { return without_program(query, {}, note, control); });
    if (pooled && pooled->method == Method::adversarial && pooled->status != Status::unconverged) {
      return *pooled;
    }
  }
  std::optional<Error> refusal;
  if (auto exact = attempt([&] { return exact_->answer(query, control); }, &refusal)) {
    return *exact;
  }
  std::optional<std::string> note;
  if (refusal && refusal->kind() == ErrorKind::limit) {
    note = "The exact program was not solved: " + std::string(refusal->what()) + ".";
  }
  return without_program(query, std::move(opened), note, control);
}

Answer Planner::without_program(const Query& query, std::optional<Answer> opened,
                                const std::optional<std::string>& note, Control& control) const {
  Answer outer = closed_form_answer(problem_, query, control);
  if (opened) {
    record_test(*opened, outer.fit);
    record_test(*opened,
                intersect_answers(*opened, outer, *problem_.sample, query.level,
                                  "the effect must lie within the limits of the assumptions"));
    keep_possible(*opened, problem_, query);
    outer = std::move(*opened);
    outer.guarantee = Guarantee::valid;
  }
  if (note) {
    outer.notes.push_back(*note);
  }
  // The search would only find the same bounds again.
  const bool is_final = (opened || (is_bare_bow(problem_) && !joins_assumptions(problem_))) &&
                        beyond_closed_form(problem_, query).empty();
  if (outer.status == Status::falsified || outer.guarantee == Guarantee::sharp || is_final) {
    return outer;
  }
  if (has_unlimited_gaps(problem_) &&
      std::ranges::all_of(outer.effects, &Interval::is_whole_line, &Effect::bounds)) {
    return outer;
  }
  if (!opened && lacks_only_an_instrument(problem_, query)) {
    outer.explanation =
        "No instrument separates the effect from the hidden confounding, whatever the form of the "
        "equations, so only a slope limit or a range bounds it.";
    return outer;
  }
  return searched(query, std::move(outer), control);
}

Answer Planner::searched(const Query& query, Answer outer, Control& control) const {
  std::optional<Error> refusal;
  std::optional<Answer> found = attempt([&] { return search().answer(query, control); }, &refusal);
  const std::vector<Assumption> beyond = beyond_closed_form(problem_, query);
  const Problem for_units = without(problem_, is_for_population);
  if (!found && for_units.assumptions.all.size() < problem_.assumptions.all.size() &&
      std::ranges::none_of(beyond, is_for_population)) {
    found = attempt([&] { return make_adversarial_route(for_units)->answer(query, control); },
                    &refusal);
    outer.notes.emplace_back(
        "The assumptions on the population enter through their closed forms alone; joined "
        "with the rest, they may allow narrower bounds.");
  }
  if (!found) {
    if (!beyond.empty()) {
      refuse(beyond, refusal->what());
    }
    outer.notes.push_back("The search might narrow these bounds, but was not run: " +
                          std::string(refusal->what()) + ".");
    return outer;
  }
  if (found->status == Status::falsified) {
    return *found;
  }
  Answer cut = limited(std::move(*found), outer, problem_, query);
  // Here the search ran only to join the assumptions, and the proved bounds stand if it gains
  // nothing.
  const bool is_idle = is_bare_bow(problem_) && beyond.empty() && cut.status != Status::falsified &&
                       (cut.status != Status::ok || !narrows(outer.effects, cut.effects));
  return is_idle ? outer : cut;
}

}  // namespace acebound::plan
