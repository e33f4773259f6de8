#include "inference/sampling.h"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <cmath>
#include <random>
#include <vector>

namespace acebound {

double normal_quantile(double probability) { return quantile(boost::math::normal(), probability); }

double normal_upper_tail(double z) { return cdf(complement(boost::math::normal(), z)); }

double student_quantile(double probability, double degrees) {
  return quantile(boost::math::students_t(degrees), probability);
}

double student_upper_tail(double statistic, double degrees) {
  return std::isinf(statistic) ? 0 : cdf(complement(boost::math::students_t(degrees), statistic));
}

double error_degrees(const Sample& sample) {
  const double independent =
      sample.clusters.empty() ? sample.effective_size() : std::ranges::max(sample.clusters) + 1;
  return std::max(independent - 1, 1.0);
}

double chi_square_quantile(double probability, double degrees) {
  return degrees > 0 ? quantile(boost::math::chi_squared(degrees), probability) : 0;
}

double chi_square_upper_tail(double statistic, double degrees) {
  if (statistic <= 0 || degrees <= 0) {
    return 1;
  }
  return std::isinf(statistic) ? 0 : cdf(complement(boost::math::chi_squared(degrees), statistic));
}

void for_blocks(const Sample& sample,
                const std::function<void(Eigen::Index first, Eigen::Index count)>& visit) {
  constexpr Eigen::Index block = 2048;
  const Eigen::Index rows = std::ssize(sample.counts);
  for (Eigen::Index first = 0; first < rows; first += block) {
    visit(first, std::min(block, rows - first));
  }
}

Means means_of(const Sample& sample, Eigen::Index columns, const ScoreBlock& scores) {
  using Block = Eigen::Map<const Eigen::VectorXd>;
  Means means{.values = Eigen::VectorXd::Zero(columns),
              .covariance = Eigen::MatrixXd::Zero(columns, columns)};
  for_blocks(sample, [&](Eigen::Index first, Eigen::Index count) {
    means.values += scores(first, count).transpose() * Block(&sample.weights[first], count);
  });
  const int clusters = sample.clusters.empty() ? 0 : std::ranges::max(sample.clusters) + 1;
  Eigen::MatrixXd totals = Eigen::MatrixXd::Zero(clusters, columns);
  for_blocks(sample, [&](Eigen::Index first, Eigen::Index count) {
    Eigen::MatrixXd parts = Block(&sample.weights[first], count).asDiagonal() *
                            (scores(first, count).rowwise() - means.values.transpose());
    if (clusters == 0) {
      parts = Block(&sample.counts[first], count).cwiseSqrt().cwiseInverse().asDiagonal() * parts;
      means.covariance += parts.transpose() * parts;
    }
    for (Eigen::Index row = 0; clusters > 0 && row < count; ++row) {
      totals.row(sample.clusters[first + row]) += parts.row(row);
    }
  });
  if (clusters > 0) {
    means.covariance = totals.transpose() * totals * clusters / std::max(clusters - 1, 1);
  }
  return means;
}

Eigen::MatrixXd covariance_of_means(const Sample& sample,
                                    const Eigen::Ref<const Eigen::MatrixXd>& scores) {
  const ScoreBlock block = [&](Eigen::Index first, Eigen::Index count) -> Eigen::MatrixXd {
    return scores.middleRows(first, count);
  };
  return means_of(sample, scores.cols(), block).covariance;
}

Eigen::MatrixXd fold_weights(const Sample& sample, int folds, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto any_fold = [&] { return static_cast<int>(random() % static_cast<unsigned>(folds)); };
  std::vector<int> fold_of_cluster;
  if (!sample.clusters.empty()) {
    fold_of_cluster.resize(std::ranges::max(sample.clusters) + 1);
    std::ranges::generate(fold_of_cluster, any_fold);
  }
  Eigen::MatrixXd split = Eigen::MatrixXd::Zero(std::ssize(sample.counts), folds);
  for (Eigen::Index row = 0; row < split.rows(); ++row) {
    if (!sample.folds.empty()) {
      split(row, sample.folds[row] % folds) = sample.weights[row];
      continue;
    }
    const double whole = std::floor(sample.counts[row]);
    if (!sample.clusters.empty() || whole < 2) {
      const int fold = sample.clusters.empty() ? any_fold() : fold_of_cluster[sample.clusters[row]];
      split(row, fold) = sample.weights[row];
      continue;
    }
    auto left = static_cast<std::int64_t>(whole);
    for (int fold = 0; fold < folds; ++fold) {
      const std::int64_t taken = fold + 1 == folds
                                     ? left
                                     : boost::random::binomial_distribution<std::int64_t>(
                                           left, 1.0 / (folds - fold))(random);
      split(row, fold) = sample.weights[row] * static_cast<double>(taken) / whole;
      left -= taken;
    }
  }
  return split;
}

}  // namespace acebound
