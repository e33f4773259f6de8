#include "estimate/learner.h"

#include <gtest/gtest.h>

#include <numeric>

#include "unit/simulation.h"

namespace acebound::testing {
namespace {

using Truth = std::function<double(const Row&)>;

/// Normal inputs, then the true mean, then the noisy target.
Sample regression_sample(int rows, int inputs, const Truth& truth, bool binary = false) {
  return simulate(rows, 1, [&](Dice& dice) {
    Row row(inputs);
    std::ranges::generate(row, [&] { return dice.normal(); });
    const double mean = truth(row);
    row.push_back(mean);
    row.push_back(binary ? dice.coin(mean) : mean + dice.normal());
    return row;
  });
}

Eigen::VectorXd column(const Sample& sample, std::size_t from_end) {
  const std::vector<double>& values = sample.variables[sample.variables.size() - from_end].values;
  return Eigen::Map<const Eigen::VectorXd>(values.data(), std::ssize(values));
}

Eigen::VectorXd learn(const Sample& sample, int threads = 1) {
  VariableSet inputs(sample.variables.size() - 2);
  std::ranges::iota(inputs, 0);
  Control control(threads);
  return held_out_means(sample, inputs, column(sample, 1), 1, control);
}

double error(const Sample& sample) {
  return std::sqrt((learn(sample) - column(sample, 2)).array().square().mean());
}

double curved(const Row& x) { return std::sin(2 * x[0]) + (x[1] * x[2]) + std::abs(x[3]); }

TEST(Learner, FindsCurvesAndProducts) {
  EXPECT_LT(error(regression_sample(10000, 5, curved)), 0.13);
}

TEST(Learner, FindsThemAmongThirtyInputs) {
  EXPECT_LT(error(regression_sample(5000, 30, curved)), 0.2);
}

TEST(Learner, FindsAJump) {
  const Truth jump = [](const Row& x) { return x[0] > 0.4 ? 2 + x[1] : 0; };
  EXPECT_LT(error(regression_sample(10000, 3, jump)), 0.17);
}

TEST(Learner, FindsProductsWhosePartsDoNothingAlone) {
  const Truth ripple = [](const Row& x) { return std::sin(2 * (x[0] + x[1])); };
  EXPECT_LT(error(regression_sample(5000, 2, ripple)), 0.35);
  const Truth parity = [](const Row& x) { return x[0] * x[1] * x[2] > 0 ? 1.0 : -1.0; };
  EXPECT_LT(error(regression_sample(5000, 3, parity)), 0.4);
}

TEST(Learner, InventsLittleFromNoise) {
  EXPECT_LT(error(regression_sample(300, 30, [](const Row&) { return 0.0; })), 0.4);
}

TEST(Learner, FitsProbabilities) {
  const Truth chance = [](const Row& x) { return logistic(curved(x) - 1); };
  EXPECT_LT(error(regression_sample(10000, 5, chance, true)), 0.04);
}

TEST(Learner, LearnsFromASubsampleOfLargeData) {
  EXPECT_LT(error(regression_sample(100000, 4, curved)), 0.09);
}

TEST(Learner, IgnoresUnitsAndThreads) {
  Sample sample = regression_sample(2000, 4, curved);
  const Eigen::VectorXd before = learn(sample);
  EXPECT_EQ(learn(sample, 3), before);
  for (double& value : sample.variables[0].values) {
    value = (value * 1e200) + 3e200;
  }
  for (double& value : sample.variables.back().values) {
    value *= 1e-200;
  }
  EXPECT_LT((learn(sample) * 1e200 - before).cwiseAbs().maxCoeff(), 1e-2);
}

TEST(Learner, KeepsAClustersTargetsOutOfItsOwnEstimates) {
  Sample sample = simulate(2000, 2, [](Dice& dice) {
    const double cluster = std::floor(dice.uniform() * 40);
    return Row{cluster, dice.normal(), 0, (std::sin(cluster * cluster) * 3) + dice.normal()};
  });
  for (const double cluster : sample.variables[0].values) {
    sample.clusters.push_back(static_cast<int>(cluster));
  }
  const Eigen::VectorXd before = learn(sample);
  const auto members = std::ranges::count(sample.clusters, 0);
  for (int row = 0; row < members; ++row) {
    sample.variables[3].values[row] += 1;
  }
  EXPECT_LT((learn(sample) - before).head(members).cwiseAbs().maxCoeff(), 1e-3);
}

TEST(Learner, ProbabilitiesArePositiveAndSumToOne) {
  const Sample sample = regression_sample(600, 2, [](const Row& x) { return x[0]; });
  std::vector<int> classes;
  for (const double value : sample.variables[0].values) {
    classes.push_back(value > 0 ? 1 : 0);
  }
  Control control;
  const Eigen::MatrixXd chances = held_out_probabilities(sample, {0, 1}, classes, 3, 1, control);
  EXPECT_GT(chances.minCoeff(), 0);
  EXPECT_LT((chances.rowwise().sum().array() - 1).abs().maxCoeff(), 1e-12);
  EXPECT_GT(chances(0, 0), 0.99);
  EXPECT_GT(chances(599, 1), 0.99);
}

}  // namespace
}  // namespace acebound::testing
