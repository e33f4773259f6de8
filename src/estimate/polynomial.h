#pragma once

#include <vector>

#include "estimate/arms.h"

namespace acebound::estimate {

/// Whether the query is `ace`, and each unit's bounded outcome is a line or a parabola in a
/// continuous treatment that has no other path to it.
[[nodiscard]] bool has_low_degree(const Problem& problem, const Query& query);

/// Valid bounds for such a problem, from an instrument that is independent of the outcomes.
///
/// A unit's curve passes through the point that it would show at low, at middle and at high values
/// of the instrument, and three points fix it. The data give each point's law but not how they pair
/// up, so the bound is a transport problem. Any solution of its dual gives a valid bound: one is
/// found on half the data, and averaged over the other half.
[[nodiscard]] std::vector<Effect> polynomial_effects(const Problem& problem, const Query& query,
                                                     int instrument, Control& control);

}  // namespace acebound::estimate
