#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "data/sample.h"
#include "graph/diagram.h"
#include "support/control.h"

namespace acebound {

/// Flexible estimates of E[targets | inputs], one row for each row of the sample. No row's own
/// target, nor any of its cluster's, has a part in its estimate.
[[nodiscard]] Eigen::MatrixXd held_out_means(const Sample& sample, const VariableSet& inputs,
                                             const Eigen::MatrixXd& targets, std::uint64_t seed,
                                             Control& control);

/// The same for P(class | inputs): one positive column for each class, summing to 1 in each row.
[[nodiscard]] Eigen::MatrixXd held_out_probabilities(const Sample& sample,
                                                     const VariableSet& inputs,
                                                     const std::vector<int>& classes,
                                                     int class_count, std::uint64_t seed,
                                                     Control& control);

}  // namespace acebound
