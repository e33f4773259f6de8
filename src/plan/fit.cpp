#include "plan/fit.h"

#include <algorithm>
#include <utility>

#include "adversarial/adversarial.h"
#include "estimate/memo.h"
#include "plan/conclusion.h"
#include "plan/defaults.h"
#include "plan/identified.h"
#include "plan/intersection.h"
#include "plan/notes.h"
#include "plan/planner.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound {
namespace {

plan::Answered answer_within_defaults(const Problem& problem, const Route& planner,
                                      const Query& query, Control& control) {
  return plan::with_loosened_defaults(
      {.problem = problem, .answer = planner.answer(query, control)},
      [&](const Problem& loosened) { return plan::Planner(loosened).answer(query, control); });
}

/// The routes leave such a ratio unbounded.
void require_positive_denominator(const Problem& problem, const Query& query,
                                  const Answer& answer) {
  if (query.kind == QueryKind::ratio && answer.status == Status::ok &&
      std::ranges::any_of(answer.effects, &Interval::is_whole_line, &Effect::bounds)) {
    throw Error(ErrorKind::argument,
                "a ratio needs a denominator known to be positive, and the mean of " +
                    in_quotes(problem.variable(problem.outcome).name) +
                    " could be zero or less; ask for the difference instead");
  }
}

/// An infinite limit shows that the denominator may be zero. If it may as well be just below zero,
/// the ratio can be anything.
void allow_for_negative_denominator(const Problem& problem, const Query& query, Answer& answer) {
  for (Effect& effect : answer.effects) {
    if (plan::may_divide_by_negative(problem, query) && !effect.confidence.is_finite()) {
      effect.confidence = {};
    }
  }
}

}  // namespace

Fit::Fit(Problem problem, Control& control)
    : problem_(with_memo(std::move(problem))), planner_(std::make_shared<plan::Planner>(problem_)) {
  require_device(problem_.settings.device);
  control.checkpoint();
}

Answer Fit::answer(const Query& query, Control& control) const {
  auto [problem, answer] = answer_within_defaults(problem_, *planner_, query, control);
  require_positive_denominator(problem, query, answer);
  allow_for_negative_denominator(problem, query, answer);
  // A point from a formula rests on no default, unless its route says so.
  const bool is_formula =
      answer.method == Method::identified || answer.method == Method::closed_form;
  const bool uses_defaults = !is_formula || !plan::is_point(answer) || !answer.assumptions.empty();
  answer.assumptions = plan::assumption_list(problem, uses_defaults);
  answer.conclusion = plan::conclusion(problem, query, answer);
  return std::move(answer);
}

Witness Fit::witness(const Query& query, Side side, std::size_t rows, Control& control) const {
  if (!plan::has_effect(problem_)) {
    return plan::no_effect_witness(problem_, query, side, rows);
  }
  // The witness must obey the defaults that the answer lists.
  const Problem problem = plan::can_loosen_defaults(problem_)
                              ? answer_within_defaults(problem_, *planner_, query, control).problem
                              : problem_;
  return draw_witness(problem, query, side, rows, control);
}

}  // namespace acebound
