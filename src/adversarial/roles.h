#pragma once

#include <vector>

#include "adversarial/blueprint.h"

namespace acebound::adversarial {

/// One equation for each variable between the treatment and the outcome in `diagram`, in causal
/// order, with the role that leaves least to the search. The sets are as for `make_blueprint`.
[[nodiscard]] std::vector<Equation> assign_roles(const Problem& problem, const Diagram& diagram,
                                                 const VariableSet& conditioned,
                                                 const VariableSet& unpinned);

/// Whether an open response has few enough settings and values to be generated as a whole table.
[[nodiscard]] bool can_tabulate(const Problem& problem, const Equation& equation);

}  // namespace acebound::adversarial
