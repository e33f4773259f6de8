#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <functional>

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

/// The same for scores that are made a block of rows at a time, with their means.
struct Means {
  Eigen::VectorXd values;
  Eigen::MatrixXd covariance;
};
using ScoreBlock = std::function<Eigen::MatrixXd(Eigen::Index first, Eigen::Index count)>;
[[nodiscard]] Means means_of(const Sample& sample, Eigen::Index columns, const ScoreBlock& scores);

/// Visits the rows in blocks that fit the processor's cache.
void for_blocks(const Sample& sample,
                const std::function<void(Eigen::Index first, Eigen::Index count)>& visit);

/// Splits the observations at random, keeping clusters whole. Entry (row, fold) is the part of the
/// row's weight that falls in the fold. A sample that has its own folds keeps them.
[[nodiscard]] Eigen::MatrixXd fold_weights(const Sample& sample, int folds, std::uint64_t seed);

}  // namespace acebound
