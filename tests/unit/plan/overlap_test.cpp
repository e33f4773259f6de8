#include <gtest/gtest.h>

#include "support/hard_scenarios.h"

namespace acebound::testing {
namespace {

constexpr const char* back_door = "C -> {X Y}; X -> Y";

int opened(const Scenario& scenario, int rows, int samples) {
  int count = 0;
  for (int seed = 1; seed <= samples; ++seed) {
    count += scenario.answer(rows, seed).effects.at(0).bounds.width() > 0 ? 1 : 0;
  }
  return count;
}

void expect_open_around_the_truth(const Scenario& scenario, int rows) {
  SCOPED_TRACE(scenario.name);
  for (int seed = 1; seed <= 3; ++seed) {
    const Effect effect = scenario.answer(rows, seed).effects.at(0);
    EXPECT_GT(effect.bounds.width(), 0);
    EXPECT_LE(effect.confidence.low, scenario.truth);
    EXPECT_GE(effect.confidence.high, scenario.truth);
  }
}

TEST(Overlap, AnIslandOfOneArmOpensTheBounds) {
  expect_open_around_the_truth(far_island_scenario(), 8000);
  expect_open_around_the_truth(corner_island_scenario(), 5000);
  expect_open_around_the_truth(mediator_island_scenario(), 6000);
  expect_open_around_the_truth(
      island_scenario("band", [](Dice&, Row& row) { return std::abs(row[1] - 0.5) < 0.025; }),
      4000);
  expect_open_around_the_truth(island_scenario("inner square",
                                               [](Dice&, Row& row) {
                                                 return std::max(std::abs(row[0] - 0.3),
                                                                 std::abs(row[1])) < 0.22;
                                               }),
                               4000);
  expect_open_around_the_truth(
      island_scenario(
          "three sides",
          [](Dice&, Row& row) { return row[0] > 0.5 && row[1] < -0.5 && row[2] < -0.5; }),
      4000);
}

TEST(Overlap, OddOutcomesGiveAwayAnIslandOfAFewRows) {
  const Scenario scenario = corner_island_scenario();
  int covered = 0;
  for (int seed = 1; seed <= 50; ++seed) {
    covered += scenario.answer(700, seed).effects.at(0).confidence.low <= scenario.truth ? 1 : 0;
  }
  EXPECT_GE(covered, 45);
}

TEST(Overlap, ASiteThatTreatsEveryoneOpensTheBounds) {
  const Scenario scenario{"site",
                          "{site C} -> {X Y}; X -> Y",
                          {"site", "C", "X", "Y"},
                          [](Dice& dice) {
                            const double site = std::floor(50 * dice.uniform());
                            const double c = dice.normal();
                            const double x = site == 17 ? 1 : dice.coin(logistic(0.5 * c));
                            return Row{site, c, x, x + c + (site == 17 ? 9 : 0) + dice.normal()};
                          },
                          1};
  expect_open_around_the_truth(scenario, 2500);
}

TEST(Overlap, GoodOverlapSeldomOpensThem) { EXPECT_LE(opened(adjustment_scenario(), 600, 60), 2); }

TEST(Overlap, ClustersThatAreTreatedWholeAreNoIslands) {
  const Scenario scenario{"",
                          back_door,
                          {"C", "X", "Y", "cluster"},
                          [row = 0](Dice& dice) mutable {
                            const int cluster = row++ % 40;
                            const double x = cluster % 2;
                            return Row{cluster + (0.5 * dice.uniform()), x, x + dice.normal(),
                                       1.0 * cluster};
                          },
                          1};
  EXPECT_EQ(opened(scenario, 2000, 1), 0);
}

TEST(Overlap, EvenAFewRowsThatCouldNotBeTreatedOpenThem) {
  const Scenario scenario{"",
                          back_door,
                          {"C", "X", "Y"},
                          [row = 0](Dice& dice) mutable {
                            const double c = ++row % 1000 == 0 ? -8 : between(dice, -2, 2);
                            return Row{c, dice.coin(logistic(c)), dice.uniform()};
                          },
                          0};
  EXPECT_NEAR(scenario.answer(10000).effects.at(0).bounds.width(), 0.001, 1e-4);
}

TEST(Overlap, AFitThatFallsBelowTheTruePropensityDoesNot) {
  const Scenario scenario{"",
                          "{A B} -> {X Y}; X -> Y",
                          {"A", "B", "X", "Y"},
                          [](Dice& dice) {
                            const double a = dice.normal();
                            const double b = dice.normal();
                            const double x = dice.coin(std::clamp(logistic(a * b), 0.1, 0.9));
                            return Row{a, b, x, x + a + dice.normal()};
                          },
                          1};
  EXPECT_LE(opened(scenario, 6000, 5), 1);
}

}  // namespace
}  // namespace acebound::testing
