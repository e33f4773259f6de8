#pragma once

#include <optional>

#include "graph/diagram.h"
#include "graph/formula.h"

namespace acebound {

/// The law of the outcome under do(treatment), as a formula in these two variables alone; empty
/// exactly when the graph does not identify it (Tian and Pearl 2002; Huang and Valtorta 2006).
[[nodiscard]] std::optional<Formula> identify(const Diagram& diagram, int treatment, int outcome);

/// The same after projecting out each variable that identification can do without, starting with
/// those in `unwanted`. Empty also if one of those must stay.
[[nodiscard]] std::optional<Formula> identify_without(const Diagram& diagram, int treatment,
                                                      int outcome, const VariableSet& unwanted);

}  // namespace acebound
