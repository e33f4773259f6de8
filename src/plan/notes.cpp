#include "plan/notes.h"

#include <algorithm>

#include "support/scanner.h"
#include "support/text.h"

namespace acebound::plan {

void note_overlap(Answer& answer, const Problem& problem, const estimate::Overlap& overlap) {
  if (overlap.failed_share > 0) {
    answer.notes.push_back("Overlap fails: up to " + format_number(100 * overlap.failed_share, 3) +
                           "% of the population has no counterpart in the data at a treatment "
                           "value asked for. For that share the bounds rest on the assumptions "
                           "alone.");
  } else if (overlap.has_strays) {
    answer.assumptions = assumption_list(problem, true);
    answer.notes.emplace_back(
        "Overlap is in doubt for a few stray rows; the confidence interval allows for their worst "
        "case.");
  } else if (overlap.smallest_propensity < 1) {
    answer.notes.push_back("Overlap holds: the smallest propensity is " +
                           format_number(overlap.smallest_propensity, 3) + ".");
  }
}

void note_missing(Answer& answer, const Problem& problem) {
  const Variable& outcome = problem.variable(problem.outcome);
  if (!outcome.has_missing()) {
    return;
  }
  const double missing = estimate::count(*problem.sample, estimate::view(outcome.values).isNaN());
  answer.notes.push_back("The bounds allow for the worst case of " +
                         counted(static_cast<std::size_t>(missing), "missing value") + " of " +
                         outcome.name + ".");
  if (!problem.limits(problem.outcome).is_finite()) {
    answer.notes.push_back(
        "No finite range limits those values, which can make a bound infinite. State one, as in "
        "range(" +
        typed_name(outcome.name) +
        ", low, high), or set missing to drop if they are missing completely at random.");
  }
}

std::vector<std::string> assumption_list(const Problem& problem, bool with_defaults) {
  std::vector<std::string> texts;
  for (const Assumption& assumption : problem.assumptions.all) {
    if (!assumption.is_default || with_defaults) {
      texts.push_back(assumption.text + (assumption.is_default ? " (default)" : ""));
    }
  }
  return texts;
}

std::string texts_of(const std::vector<Assumption>& assumptions) {
  std::vector<std::string> texts(assumptions.size());
  std::ranges::transform(assumptions, texts.begin(), &Assumption::text);
  return join(texts);
}

}  // namespace acebound::plan
