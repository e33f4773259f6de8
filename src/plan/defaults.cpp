#include "plan/defaults.h"

#include <algorithm>
#include <array>
#include <utility>

#include "plan/notes.h"
#include "problem/build.h"

namespace acebound::plan {
namespace {

/// The factors on default slope limits and on the widths of default ranges.
struct Loosening {
  double slopes = 1;
  double ranges = 1;
};

constexpr std::array<Loosening, 6> loosenings = {{{.slopes = 2},
                                                  {.slopes = 4},
                                                  {.slopes = 32},
                                                  {.ranges = 2},
                                                  {.slopes = 4, .ranges = 4},
                                                  {.slopes = 32, .ranges = 32}}};

/// The graph alone never needs values outside the observed range: only an assumption that ties an
/// unseen outcome to others can.
bool may_need_wider_ranges(const Problem& problem) {
  return std::ranges::any_of(problem.assumptions.all, [](const Assumption& assumption) {
    return assumption.kind == AssumptionKind::polynomial ||
           assumption.kind == AssumptionKind::additive ||
           assumption.kind == AssumptionKind::linear ||
           assumption.kind == AssumptionKind::selection ||
           assumption.kind == AssumptionKind::monotone_instrument;
  });
}

/// Returns the defaults that it changed.
std::vector<Assumption> loosen(Problem& problem, const Loosening& loosening) {
  const bool widens = loosening.ranges > 1 && may_need_wider_ranges(problem);
  const VariableSet moved =
      subtract(problem.diagram.descendants({problem.treatment}), {problem.treatment});
  std::vector<Assumption> changed;
  for (Assumption& assumption : problem.assumptions.all) {
    if (!assumption.is_default) {
      continue;
    }
    if (assumption.kind == AssumptionKind::slope && loosening.slopes > 1) {
      assumption.number *= loosening.slopes;
    } else if (assumption.kind == AssumptionKind::range && widens &&
               contains(moved, assumption.variable)) {
      const double extra = assumption.range.width() * (loosening.ranges - 1) / 2;
      assumption.range = {.low = assumption.range.low - extra,
                          .high = assumption.range.high + extra};
    } else {
      continue;
    }
    assumption.text = assumption_text(problem.diagram, assumption);
    changed.push_back(assumption);
  }
  return changed;
}

}  // namespace

bool can_loosen_defaults(Problem problem) { return !loosen(problem, loosenings.back()).empty(); }

Answered with_loosened_defaults(Answered first,
                                const std::function<Answer(const Problem&)>& answer) {
  const auto retry = [&](const Loosening& loosening) {
    Answered next = first;
    const std::vector<Assumption> changed = loosen(next.problem, loosening);
    if (!changed.empty()) {
      next.answer = answer(next.problem);
      next.answer.notes.push_back(
          "The data contradict the default limits, which were loosened to " + texts_of(changed) +
          ".");
    }
    return next;
  };
  // The loosest comes first, so that a real contradiction costs one more run.
  Answered loosest = first.answer.status == Status::falsified ? retry(loosenings.back()) : first;
  if (first.answer.status != Status::falsified || loosest.answer.status == Status::falsified) {
    return first;
  }
  for (std::size_t index = 0; index + 1 < loosenings.size(); ++index) {
    if (Answered next = retry(loosenings[index]); next.answer.status != Status::falsified) {
      return next;
    }
  }
  return loosest;
}

}  // namespace acebound::plan
