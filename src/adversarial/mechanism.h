#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "adversarial/blueprint.h"
#include "adversarial/overlap.h"
#include "adversarial/regression.h"

namespace acebound::adversarial {

/// The fitted part of an equation that is not open.
struct Mechanism {
  /// The variable's mean, or its shared function. Absent for a discrete variable.
  std::shared_ptr<const Regression> centre;
  /// The probability of each of `offsets`, where more than the mean is needed.
  std::shared_ptr<const Regression> chances;
  /// A discrete variable's levels, or knots across a continuous one's residuals.
  std::vector<double> offsets;
  std::vector<Overlap> overlaps;
  /// Whether assumptions fix the function's form, so that it holds where there are no data.
  bool is_parametric = false;
  /// Whether the data call for more hidden units than the network size allows.
  bool is_cramped = false;

  /// The regression whose sampling error reaches the bounds. Where there are chances, an error in
  /// the centre is undone by an opposite one in the residuals.
  [[nodiscard]] const Regression& uncertain() const { return chances ? *chances : *centre; }
};

/// Empty if the equation is shared and its instruments do not identify it.
[[nodiscard]] std::optional<Mechanism> fit_mechanism(const Problem& problem,
                                                     const Blueprint& blueprint,
                                                     const Equation& equation, Control& control);

}  // namespace acebound::adversarial
