#include <gtest/gtest.h>

#include <tuple>

#include "plan/intersection.h"
#include "support/error.h"
#include "support/scenarios.h"

namespace acebound::testing {
namespace {

constexpr const char* back_door = "C -> {X Y}; X -> Y";

double exponential(Dice& dice) { return -std::log(1 - dice.uniform()); }

bool covers(const Scenario& scenario, const Answer& answer) {
  const Interval confidence = answer.effects.at(0).confidence;
  return confidence.low <= scenario.truth && scenario.truth <= confidence.high;
}

int covered(const Scenario& scenario, int rows, int samples) {
  int hits = 0;
  for (int seed = 1; seed <= samples; ++seed) {
    hits += covers(scenario, scenario.answer(rows, seed)) ? 1 : 0;
  }
  return hits;
}

TEST(HardData, ASpikeOfZerosDoesNotStandInForSmallDoses) {
  const Scenario scenario{"",
                          back_door,
                          {"C", "X", "Y"},
                          [](Dice& dice) {
                            const double c = dice.normal();
                            const double dose = 20 * exponential(dice) * std::exp(0.3 * c);
                            const double x = dice.coin(0.4) * dose;
                            return Row{c, x, c + (0.5 * std::sqrt(x)) + dice.normal()};
                          },
                          0.5};
  EXPECT_GE(covered(scenario, 2000, 40), 35);
}

TEST(HardData, TheFrontDoorAllowsForAnInteractionWithASkewedTreatment) {
  const Scenario scenario{"",
                          "X -> M -> Y; X <-> Y",
                          {"X", "M", "Y"},
                          [](Dice& dice) {
                            const double x = exponential(dice);
                            const double m = x + (1.5 * dice.normal());
                            return Row{x, m, (m * x) + dice.normal()};
                          },
                          1,
                          {},
                          QueryKind::mean};
  EXPECT_NEAR(scenario.answer(20000).effects.at(0).bounds.low, 1, 0.1);
}

TEST(HardData, ARareNoisyTreatmentKeepsItsCoverage) {
  const Scenario scenario{"",
                          "X -> Y",
                          {"X", "Y"},
                          [row = 0](Dice& dice) mutable {
                            const double x = ++row % 50 == 0 ? 1 : 0;
                            return Row{x, (1 + (9 * x)) * dice.normal()};
                          },
                          0,
                          {"range(Y, -1000, 1000)"}};
  EXPECT_GE(covered(scenario, 300, 1000), 925);
}

TEST(HardData, AnIslandOfRowsWithoutCounterpartsIsNotExtrapolatedWithConfidence) {
  const Scenario scenario{"",
                          back_door,
                          {"C", "X", "Y"},
                          [](Dice& dice) {
                            const double island = dice.coin(0.015);
                            const double c = (8 * island) + dice.uniform();
                            const double x = (5 * island) + (2 * dice.uniform()) - 0.5;
                            return Row{c, x, (x * (1 + (20 * island))) + dice.normal()};
                          },
                          1.3};
  EXPECT_GE(covered(scenario, 10000, 10), 9);
}

TEST(HardData, OverlapIsJudgedAmongTheTreatedForTheirEffect) {
  const Scenario scenario{"",
                          back_door,
                          {"C", "X", "Y"},
                          [](Dice& dice) {
                            const double c = dice.normal();
                            const double x = dice.coin(logistic(10 * (c - 2.4)));
                            return Row{c, x, dice.uniform()};
                          },
                          0,
                          {},
                          QueryKind::att};
  const Answer answer = scenario.answer(10000);
  EXPECT_GT(answer.effects.at(0).bounds.width(), 0.03);
  EXPECT_TRUE(covers(scenario, answer));
}

TEST(HardData, SelectionCanLoosenADefaultRange) {
  const Scenario scenario{"",
                          "X -> Y; X <-> Y",
                          {"X", "Y"},
                          [](Dice& dice) {
                            const double x = dice.coin(0.5);
                            const double level = x == 1 ? 0.1 : dice.coin(0.4);
                            return Row{x, level + (0.01 * dice.uniform())};
                          },
                          0,
                          {"selection(X, positive)", "slope(X -> Y, 0.4)"}};
  EXPECT_EQ(scenario.answer(2000).status, Status::ok);
}

TEST(HardData, TheWorstCaseOfGapsIsNotSharpIfAnotherVariableCanFillThem) {
  const Scenario scenario{"", "Z -> X -> Y", {"Z", "X", "Y"}, [](Dice& dice) {
                            const double z = dice.coin(0.5);
                            const double x = dice.coin(0.3 + (0.4 * z));
                            const double y = x + dice.uniform();
                            return Row{z, x, dice.coin(0.8 * z) == 1 ? std::nan("") : y};
                          }};
  EXPECT_EQ(scenario.answer(500).guarantee, Guarantee::valid);
}

TEST(HardData, TheFrontDoorReadsACellOfAnyWeight) {
  NamedColumns columns = {{"X", {}}, {"M", {}}, {"Y", {}}, {"count", {}}, {"weight", {}}};
  for (const int x : {0, 1, 2}) {
    for (const int m : {0, 1}) {
      for (const int y : {0, 1}) {
        const int ones = 20 + (10 * x) + (40 * m);
        const Row row = {1.0 * x, 1.0 * m, 1.0 * y, y == 1 ? ones : 100.0 - ones,
                         x == 0 && m == 1 ? 1e-40 : 1};
        for (std::size_t column = 0; column < row.size(); ++column) {
          columns[column].second.push_back(row[column]);
        }
      }
    }
  }
  ProblemOptions options;
  options.weights = "weight";
  const Problem problem = make_problem("X -> M -> Y; X <-> Y", columns, "X", "Y", {}, options);
  Query query;
  query.kind = QueryKind::att;
  query.from = 1;
  query.to = {0};
  Control control;
  const Interval bounds = Fit(problem, control).answer(query, control).effects.at(0).bounds;
  // Those at X = 0 have M = 0 and a mean of 0.2; under X = 1, half would have M = 1 and 0.6.
  EXPECT_NEAR(bounds.low, -0.2, 1e-9);
  EXPECT_NEAR(bounds.high, -0.2, 1e-9);
}

Effect ratio_in(const std::string& graph, const NamedColumns& columns,
                const std::vector<std::string>& assumptions, MethodChoice method) {
  ProblemOptions options;
  options.settings.method = method;
  options.types["Y"] = VariableType::continuous;
  const Problem problem = make_problem(graph, columns, "X", "Y", assumptions, options);
  Control control;
  const Query query = build_query(problem, {.kind = QueryKind::ratio});
  return Fit(problem, control).answer(query, control).effects.at(0);
}

/// Y has exactly this mean at X = 0, with a standard error of 0.1, and X adds 1.
Effect ratio_over(double denominator, const std::string& graph, MethodChoice method) {
  NamedColumns columns = {{"X", {}}, {"Y", {}}};
  for (int row = 0; row < 400; ++row) {
    const int pair = row / 2;
    columns[0].second.push_back(row % 2);
    columns[1].second.push_back(denominator + (row % 2) + ((pair - 99.5) / 40));
  }
  return ratio_in(graph, columns, {"increasing(X -> Y)"}, method);
}

TEST(HardData, ARisingOutcomeSaysNothingOfARatioWhoseDenominatorMayBeNegative) {
  for (const MethodChoice method : {MethodChoice::automatic, MethodChoice::adversarial}) {
    EXPECT_THROW(std::ignore = ratio_over(-1, "X -> Y", method), Error);
    EXPECT_THROW(std::ignore = ratio_over(0.5, "X -> Y; X <-> Y", method), Error);
    const Effect unsure = ratio_over(0.05, "X -> Y", method);
    EXPECT_NEAR(unsure.bounds.low, 21, 1e-3);
    EXPECT_TRUE(unsure.confidence.is_whole_line());
    const Effect sure = ratio_over(1, "X -> Y", method);
    EXPECT_GT(sure.confidence.low, 1);
    EXPECT_LT(sure.confidence.high, 3);
  }
}

TEST(HardData, ARatiosLimitDoesNotJumpWhereItsNumeratorChangesSign) {
  for (const MethodChoice method : {MethodChoice::automatic, MethodChoice::adversarial}) {
    // The least numerator is 0 at 100 threes.
    const auto limit = [&](double threes) {
      const NamedColumns columns = {
          {"X", {0, 0, 1, 1}}, {"Y", {2, 4, 3, -1}}, {"count", {100, 100, threes, 200 - threes}}};
      return ratio_in("X -> Y; X <-> Y", columns, {"range(Y, -1, 10)"}, method).confidence.low;
    };
    EXPECT_LT(limit(101), -0.1);
    EXPECT_NEAR(limit(101), limit(99), 0.06);
    const NamedColumns unsure = {
        {"X", {0, 0, 1, 1}}, {"Y", {1, -1, 1, -1}}, {"count", {10, 10, 202, 178}}};
    EXPECT_TRUE(
        ratio_in("X -> Y; X <-> Y", unsure, {"range(Y, -1, 1)", "decreasing(X -> Y)"}, method)
            .confidence.is_whole_line());
  }
}

TEST(HardData, LimitedConfoundingDoesNotCutEqualRowsByTheirOutcome) {
  // Most rows share one W, and the risk is the very tail that a factor of 3 cuts at.
  const Scenario scenario{"",
                          "W -> {X Y}; X -> Y; X <-> Y",
                          {"W", "X", "Y"},
                          [](Dice& dice) {
                            return Row{std::max(dice.normal() - 1, 0.0), dice.coin(0.5),
                                       dice.coin(0.25)};
                          },
                          0,
                          {"confounding(X, 3)"}};
  for (int seed = 0; seed < 200; ++seed) {
    EXPECT_NEAR(scenario.answer(scenario.columns(1000, seed)).effects.at(0).bounds.high, 1.0 / 3,
                0.15)
        << seed;
  }
}

TEST(HardData, AnOvershootIsJudgedByStudentsTailWithFewClusters) {
  Sample sample;
  sample.clusters = {0, 1, 2, 3, 4};
  // Five standard errors, with four degrees of freedom.
  Answer estimate;
  estimate.effects.resize(1);
  estimate.effects[0].bounds = {.low = 5, .high = 5};
  estimate.effects[0].confidence = {.low = 5 - 2.776445, .high = 5 + 2.776445};
  Answer limit = estimate;
  limit.effects[0].bounds = limit.effects[0].confidence = {.low = -1, .high = 0};
  EXPECT_NEAR(plan::intersect_answers(estimate, limit, sample, 0.95, "limit").p_value, 0.00749,
              1e-5);
}

}  // namespace
}  // namespace acebound::testing
