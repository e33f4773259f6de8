#include <gtest/gtest.h>

#include <numeric>

#include "adversarial/arena.h"
#include "adversarial/mechanism.h"
#include "unit/adversarial/searching.h"

namespace acebound::adversarial {
namespace {

Objective objective_of(const testing::Design& design) {
  return {.to = design.to, .from = design.from, .from_factor = -1, .emphasis = {}};
}

/// Compares autograd with central differences, along a random direction in each equation's weights.
void expect_true_gradient(const testing::Design& design, int equations) {
  Control control;
  const Model model(design.problem(design.columns(1500, 1)), {}, control);
  const Objective objective = objective_of(design);
  const Generator generator(model, objective, 0);
  const std::vector<int> rows = {200, 500, 700, 900, 1200};
  PullBack pull_back;
  const Units units = generator.propose(rows, &pull_back);
  testing::Dice dice(2);
  const auto noise = [&] { return dice.normal(); };
  const Eigen::VectorXd shares = Eigen::VectorXd::NullaryExpr(units.first.back(), noise);
  const Eigen::MatrixXd law_shares =
      Eigen::MatrixXd::NullaryExpr(units.laws.rows(), units.laws.cols(), noise);
  const Gradient gradient = pull_back(shares * objective.prices(Side::upper), law_shares);

  ASSERT_EQ(std::ssize(gradient), equations);
  for (std::size_t index = 0; index < gradient.size(); ++index) {
    const at::Tensor& weights = model.mechanism(index)->uncertain().output_weights();
    const Eigen::MatrixXd direction =
        Eigen::MatrixXd::NullaryExpr(weights.size(0), weights.size(1), noise);
    const auto value_at = [&](double length) {
      weights.add_(to_tensor(direction), length);
      const Units moved = generator.propose(rows);
      weights.sub_(to_tensor(direction), length);
      return shares.dot(moved.payoff[1]) + moved.laws.cwiseProduct(law_shares).sum();
    };
    const double exact = gradient[index].cwiseProduct(direction).sum();
    EXPECT_GT(std::abs(exact), 1e-3);
    EXPECT_NEAR((value_at(1e-7) - value_at(-1e-7)) / 2e-7, exact, 1e-4 * std::abs(exact));
  }
}

TEST(Gradient, ThroughSharedEquations) { expect_true_gradient(testing::five_variables(true), 2); }

TEST(Gradient, ThroughACoupledLawAndAFrozenOutcome) {
  expect_true_gradient(testing::five_variables(false), 2);
}

TEST(Gradient, ThroughAFrozenMediator) {
  testing::Design design;
  design.graph = "X -> M -> Y; X <-> Y";
  design.names = {"X", "M", "Y"};
  design.draw = [](testing::Dice& dice) {
    const double x = dice.coin(0.5);
    const double m = x + dice.normal();
    return testing::Row{x, m, std::sin(m) + x + dice.normal()};
  };
  expect_true_gradient(design, 2);
}

TEST(Gradient, OfTheGamesValueInItsTargetIsMinusTheMultipliers) {
  const testing::Design design = testing::family({});
  Control control;
  const Model model(design.problem(design.columns(1500, 1)), {}, control);
  const Objective objective = objective_of(design);
  Arena arena(model, objective, {.knots = 3}, control);
  arena.fit(control);
  const Eigen::VectorXd& payoff = arena.units().payoff[1];
  const Eigen::VectorXd none = Eigen::VectorXd::Zero(arena.critic().size());
  const Schedule schedule{0.02, 0.02, 50, 50, 100};
  const auto value_at = [&](const Eigen::VectorXd& target) {
    const Equilibrium result = solve(arena.game(), payoff, target, schedule, none, control);
    const Eigen::ArrayXd shares =
        arena.game().moments.best_response(payoff, result.multipliers, schedule.temperature);
    double entropy = 0;
    for (int anchor = 0; anchor < arena.units().anchors(); ++anchor) {
      for (int unit = arena.units().first[anchor]; unit < arena.units().first[anchor + 1]; ++unit) {
        entropy -= arena.game().weights[anchor] * shares[unit] * std::log(shares[unit] + 1e-300);
      }
    }
    return result.payoff + (schedule.temperature * entropy) -
           (schedule.penalty * result.misfit / 2);
  };
  const Eigen::VectorXd multipliers =
      solve(arena.game(), payoff, none, schedule, none, control).multipliers;
  for (Eigen::Index index = 0; index < none.size(); ++index) {
    const Eigen::VectorXd step = 1e-3 * Eigen::VectorXd::Unit(none.size(), index);
    EXPECT_NEAR((value_at(step) - value_at(-step)) / 2e-3, -multipliers[index], 2e-3);
  }
}

}  // namespace
}  // namespace acebound::adversarial
