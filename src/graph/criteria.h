#pragma once

#include <optional>

#include "graph/diagram.h"

namespace acebound {

/// The variables on directed paths from the treatment to the outcome, both included.
[[nodiscard]] VariableSet causal_paths(const Diagram& diagram, int treatment, int outcome);
/// The ancestors of the outcome that the treatment cannot change.
[[nodiscard]] VariableSet prior_causes(const Diagram& diagram, int treatment, int outcome);
[[nodiscard]] Diagram without_edges_from(Diagram diagram, const VariableSet& sources);

[[nodiscard]] bool closes_back_doors(const Diagram& diagram, int treatment, int outcome,
                                     const VariableSet& covariates);

/// Three sets that each close every back door, each within the one before.
struct AdjustmentSets {
  VariableSet largest;
  VariableSet efficient;  ///< without what only predicts the treatment
  VariableSet minimal;
};
[[nodiscard]] std::optional<AdjustmentSets> find_adjustment(const Diagram& diagram, int treatment,
                                                            int outcome);

/// Mediators that meet the front-door criterion given the covariates.
struct FrontDoorSets {
  VariableSet mediators;
  VariableSet covariates;
};
[[nodiscard]] std::optional<FrontDoorSets> find_front_door(const Diagram& diagram, int treatment,
                                                           int outcome);

/// How to estimate the coefficients of `causes` in a linear equation for `outcome`.
struct LinearEquation {
  int outcome = 0;
  VariableSet causes;
  VariableSet controls;
  /// Independent of the equation's noise given the controls. An unconfounded cause is among them.
  VariableSet instruments;
  /// The controls may be related to the noise, and so in any shape.
  bool has_confounded_controls = false;
};

/// The equation that results from substituting the equations of `solved` into that of the last of
/// them. Its causes are their other parents within `moved`. The instruments may be too few.
[[nodiscard]] LinearEquation find_instruments(const Diagram& diagram, const VariableSet& solved,
                                              const VariableSet& moved);

/// Whether the outcome can respond to the treatment directly and can see all that the treatment
/// depends on. The data then say nothing of a unit's outcome under a treatment that it did not
/// take.
[[nodiscard]] bool is_fully_confounded(const Diagram& diagram, int treatment, int outcome);

}  // namespace acebound
