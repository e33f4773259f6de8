#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/interval.h"

namespace acebound {

enum class AssumptionKind : std::uint8_t {
  // For every unit.
  range,
  slope,
  increasing,
  decreasing,
  polynomial,
  additive,
  linear,
  // For the population.
  confounding,
  selection,
  monotone_instrument,
};

/// One assumption, bound to a problem's variables. A bare `linear` becomes one for each variable.
struct Assumption {
  AssumptionKind kind = AssumptionKind::range;
  int variable = 0;  ///< the child, for an assumption on an edge
  int parent = -1;   ///< -1 unless on an edge
  Interval range;    ///< for `range`
  /// The slope limit, the degree, the odds factor, or the sign of `selection`.
  double number = 0;
  bool is_default = false;
  std::string text;  ///< in the assumption language, with its numbers
};

/// How a variable's equation may differ between units.
enum class EquationForm : std::uint8_t { free, additive, linear };

/// The stated assumptions, and the defaults that they leave standing.
struct Assumptions {
  std::vector<Assumption> all;

  /// The tightest stated or default range; the whole line if there is none, as for a discrete
  /// variable, whose levels limit it.
  [[nodiscard]] Interval range(int variable) const;
  /// The limits on the child's change per unit of the parent, from `slope` and monotonicity.
  [[nodiscard]] Interval slope(int parent, int child) const;
  [[nodiscard]] std::optional<int> degree(int parent, int child) const;
  [[nodiscard]] EquationForm form(int variable) const;
};

}  // namespace acebound
