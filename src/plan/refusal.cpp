#include "plan/refusal.h"

#include "exact/exact.h"
#include "problem/build.h"
#include "support/error.h"

namespace acebound {

void refuse_unless_falsified(const Problem& problem, Control& control) {
  if (problem.input.refusal.empty()) {
    return;
  }
  try {
    const Answer answer = make_exact_route(problem)->answer(build_query(problem, {}), control);
    if (answer.status == Status::falsified) {
      return;
    }
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::cancelled) {
      throw;
    }
  }
  throw Error(ErrorKind::data, problem.input.refusal);
}

}  // namespace acebound
