#pragma once

#include <span>

#include "adversarial/comparison.h"
#include "adversarial/game.h"

namespace acebound::adversarial {

/// How many contrasts each stratum has.
[[nodiscard]] int contrast_count(const Comparison& comparison);

/// For each of `rows`, functions of its instrument level and covariates with mean zero given the
/// covariates, scaled so that this holds under `weights`. Column: stratum * count + contrast.
[[nodiscard]] SparseRows contrast_rows(const Comparison& comparison, std::span<const int> rows,
                                       const Eigen::VectorXd& weights);

}  // namespace acebound::adversarial
