#pragma once

#include <vector>

#include "estimate/linear_effect.h"

namespace acebound::estimate {

/// The problem with each missing outcome replaced.
[[nodiscard]] Problem completed(Problem problem, const ByRow& fill);

/// The least and the greatest estimates over all completions of the outcome within its limits. An
/// estimate is linear in the outcomes, so each gap takes the limit that its weight's sign names.
/// `fit` is made on any completion, and `removed` has been taken from each row's outcome.
[[nodiscard]] std::vector<Effect> worst_case_effects(const Problem& problem,
                                                     const LinearEffect& fit, const Query& query,
                                                     const ByRow& removed, Control& control);

}  // namespace acebound::estimate
