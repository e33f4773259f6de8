#include "problem/assumptions.h"

#include <algorithm>

namespace acebound {

Interval Assumptions::range(int variable) const {
  Interval limits;
  for (const Assumption& assumption : all) {
    if (assumption.kind == AssumptionKind::range && assumption.variable == variable) {
      limits = limits.within(assumption.range);
    }
  }
  return limits;
}

Interval Assumptions::slope(int parent, int child) const {
  Interval limits;
  for (const Assumption& assumption : all) {
    if (assumption.parent != parent || assumption.variable != child) {
      continue;
    }
    if (assumption.kind == AssumptionKind::slope) {
      limits = limits.within({.low = -assumption.number, .high = assumption.number});
    } else if (assumption.kind == AssumptionKind::increasing) {
      limits = limits.within({.low = 0});
    } else if (assumption.kind == AssumptionKind::decreasing) {
      limits = limits.within({.high = 0});
    }
  }
  return limits;
}

std::optional<int> Assumptions::degree(int parent, int child) const {
  std::optional<int> lowest;
  for (const Assumption& assumption : all) {
    if (assumption.kind == AssumptionKind::polynomial && assumption.parent == parent &&
        assumption.variable == child) {
      const int stated = static_cast<int>(assumption.number);
      lowest = std::min(stated, lowest.value_or(stated));
    }
  }
  return lowest;
}

EquationForm Assumptions::form(int variable) const {
  const auto states = [&](AssumptionKind kind) {
    return std::ranges::any_of(all, [&](const Assumption& assumption) {
      return assumption.kind == kind && assumption.variable == variable;
    });
  };
  if (states(AssumptionKind::linear)) {
    return EquationForm::linear;
  }
  return states(AssumptionKind::additive) ? EquationForm::additive : EquationForm::free;
}

}  // namespace acebound
