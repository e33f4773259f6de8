#include "plan/fit.h"

#include <utility>

#include "adversarial/adversarial.h"
#include "plan/conclusion.h"
#include "plan/defaults.h"
#include "plan/intersection.h"
#include "plan/planner.h"

namespace acebound {
namespace {

plan::Answered answer_within_defaults(const Problem& problem, const Route& planner,
                                      const Query& query, Control& control) {
  return plan::with_loosened_defaults(
      {.problem = problem, .answer = planner.answer(query, control)},
      [&](const Problem& loosened) { return plan::Planner(loosened).answer(query, control); });
}

}  // namespace

Fit::Fit(Problem problem, Control& control)
    : problem_(std::move(problem)), planner_(std::make_shared<plan::Planner>(problem_)) {
  control.checkpoint();
}

Answer Fit::answer(const Query& query, Control& control) const {
  auto [problem, answer] = answer_within_defaults(problem_, *planner_, query, control);
  // A point from a formula rests on no default.
  const bool is_formula =
      answer.method == Method::identified || answer.method == Method::closed_form;
  const bool uses_defaults = !is_formula || !plan::is_point(answer);
  answer.assumptions.clear();
  for (const Assumption& assumption : problem.assumptions.all) {
    if (!assumption.is_default || uses_defaults) {
      answer.assumptions.push_back(assumption.text + (assumption.is_default ? " (default)" : ""));
    }
  }
  answer.conclusion = plan::conclusion(problem, query, answer);
  return std::move(answer);
}

Witness Fit::witness(const Query& query, Side side, std::size_t rows, Control& control) const {
  // The witness must obey the defaults that the answer lists.
  const plan::Answered answered = answer_within_defaults(problem_, *planner_, query, control);
  return draw_witness(answered.problem, query, side, rows, control);
}

}  // namespace acebound
