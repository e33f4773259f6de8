#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "data/sample.h"

namespace acebound {

[[nodiscard]] double normal_quantile(double probability);
[[nodiscard]] double normal_upper_tail(double z);
[[nodiscard]] double student_quantile(double probability, double degrees);
[[nodiscard]] double student_upper_tail(double statistic, double degrees);
[[nodiscard]] double chi_square_quantile(double probability, double degrees);
[[nodiscard]] double chi_square_upper_tail(double statistic, double degrees);

/// The degrees of freedom of a standard error: the independent clusters or observations, less one.
[[nodiscard]] double error_degrees(const Sample& sample);

/// The sampling covariance of the weighted means of `scores`, which has one row for each row of the
/// sample. It honours counts, sampling weights and clusters.
[[nodiscard]] Eigen::MatrixXd covariance_of_means(const Sample& sample,
                                                  const Eigen::Ref<const Eigen::MatrixXd>& scores);

/// Splits the observations at random, keeping clusters whole. Entry (row, fold) is the part of the
/// row's weight that falls in the fold.
[[nodiscard]] Eigen::MatrixXd fold_weights(const Sample& sample, int folds, std::uint64_t seed);

}  // namespace acebound
