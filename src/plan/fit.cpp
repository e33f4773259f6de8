#include "plan/fit.h"

#include <utility>

#include "adversarial/adversarial.h"
#include "exact/exact.h"
#include "support/error.h"

namespace acebound {
namespace {

Answer route(const Problem& problem, const Query& query, Control& control) {
  if (problem.settings.method == MethodChoice::automatic) {
    try {
      return make_exact_route(problem)->answer(query, control);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::unsupported && error.kind() != ErrorKind::limit) {
        throw;
      }
    }
  }
#if __has_include("adversarial/blueprint.h")
  return make_adversarial_route(problem)->answer(query, control);
#else
  throw Error(ErrorKind::unsupported, "no route can answer this query");
#endif
}

}  // namespace

Fit::Fit(Problem problem, Control& control) : problem_(std::move(problem)) { control.checkpoint(); }

Answer Fit::answer(const Query& query, Control& control) const {
  Answer answer = route(problem_, query, control);
  for (const Assumption& assumption : problem_.assumptions.all) {
    answer.assumptions.push_back(assumption.text);
  }
  return answer;
}

Witness Fit::witness([[maybe_unused]] const Query& query, [[maybe_unused]] Side side,
                     [[maybe_unused]] std::size_t rows, [[maybe_unused]] Control& control) const {
#if __has_include("adversarial/blueprint.h")
  return draw_witness(problem_, query, side, rows, control);
#else
  throw Error(ErrorKind::unsupported, "no route can draw a witness");
#endif
}

}  // namespace acebound
