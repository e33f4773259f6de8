#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "estimate/estimate.h"

namespace acebound::estimate {
namespace {

Sample unevenly_weighted(int rows, std::mt19937& random) {
  Sample sample;
  sample.counts.assign(rows, 1);
  const Values weights =
      Values::NullaryExpr(rows, [&] { return std::exponential_distribution()(random); });
  const Values shares = weights / weights.sum();
  sample.weights.assign(shares.begin(), shares.end());
  return sample;
}

TEST(Mean, HasTheTextbookErrorInAnyUnitsOnAnyThreads) {
  std::mt19937 random(3);
  for (const int rows : {7, 1024, 1025, 5000}) {
    const Sample sample = unevenly_weighted(rows, random);
    // The first rows are all alike, and the rest drift, so that blocks differ.
    const Values plain = Values::NullaryExpr(rows, [&](Eigen::Index row) {
      return 2 * row < rows ? 1 : std::normal_distribution(static_cast<double>(row) / 500)(random);
    });
    const double mean = average(sample, plain);
    const double error = (view(sample.weights) * (plain - mean)).matrix().norm();
    for (const auto& [origin, unit] : {std::pair(0.0, 1e-48), {1e8, 1.0}, {-1e49, 1e45}}) {
      const ByRow values = [&](Eigen::Index row) { return origin + (unit * plain[row]); };
      Control control(2);
      const Estimate alone = mean_by_row(sample, values);
      const Estimate shared = mean_by_row(sample, values, &control);
      EXPECT_NEAR((alone.value - origin) / unit, mean, 1e-6);
      EXPECT_NEAR(alone.scores.noise(sample).error / unit, error, 1e-5 * error);
      EXPECT_EQ(shared.value, alone.value);
      EXPECT_EQ(shared.scores.noise(sample).error, alone.scores.noise(sample).error);
    }
  }
}

}  // namespace
}  // namespace acebound::estimate
