#pragma once

#include "adversarial/blueprint.h"

namespace acebound::adversarial {

/// Fills in the constraints and separations that the graph and the assumptions put on the
/// blueprint's equations. Throws an `unsupported` error for an assumption on the population that
/// bears on a generated response and cannot be put to it.
void find_constraints(const Problem& problem, Blueprint& blueprint);

/// The variables whose levels an assumption on the population orders the mean outcome by.
[[nodiscard]] VariableSet trend_variables(const Problem& problem);

}  // namespace acebound::adversarial
