// Data on which a careless search reports bounds or an interval that miss the true effect.

#include <gtest/gtest.h>

#include "unit/adversarial/searching.h"

namespace acebound::testing {
namespace {

Design design_of(const std::string& graph, const std::vector<std::string>& names,
                 const DrawRow& draw, const std::vector<std::string>& assumptions = {}) {
  Design design;
  design.graph = graph;
  design.names = names;
  design.draw = draw;
  design.assumptions = assumptions;
  return design;
}

Effect expect_covers(const Design& design, int rows, double truth) {
  const Answer answer = ask(design.problem(design.columns(rows, 1)), design.query());
  EXPECT_EQ(answer.status, Status::ok);
  const Effect& effect = answer.effects.at(0);
  EXPECT_LE(effect.confidence.low, truth);
  EXPECT_GE(effect.confidence.high, truth);
  return effect;
}

/// `causes`, and then X and Y of a unit whose instruments move its chance of treatment across
/// `reach`. Those whom they cannot move have the outcomes that put the effect at its upper bound.
Row at_upper_bound(Row causes, double chance, Interval reach, double risk, Dice& dice) {
  const double resistance = dice.uniform();
  const double x = resistance < chance ? 1 : 0;
  const double untreated = resistance < reach.low ? 0 : dice.coin(risk);
  const double treated = resistance > reach.high ? 1 : dice.coin(risk);
  causes.insert(causes.end(), {x, x > 0 ? treated : untreated});
  return causes;
}

TEST(Narrowness, EqualRowsAreNotBinnedByTheirTreatment) {
  const auto draw = [](Dice& dice) {
    const double z = dice.coin(0.5);
    return at_upper_bound({std::max(dice.normal(), 0.0), z}, 0.3 + (0.4 * z),
                          {.low = 0.3, .high = 0.7}, 0.5, dice);
  };
  for (const char* graph : {"{A Z} -> X -> Y; X <-> Y", "{A Z} -> X -> Y; A -> Y; X <-> Y"}) {
    const Effect effect = expect_covers(design_of(graph, {"A", "Z", "X", "Y"}, draw), 20000, 0.3);
    EXPECT_NEAR(effect.bounds.high, 0.3, 0.02) << graph;
  }
}

/// The mean distance of the upper bound from Manski's, which is sharp here: neither A nor B moves
/// X.
double mean_cut_by_idle_instruments(double tie_to_covariate, MethodChoice method) {
  const auto draw = [=](Dice& dice) {
    const double w = dice.normal();
    const double chance = logistic(2 * std::sin(1.5 * w));
    return at_upper_bound({(tie_to_covariate * w) + dice.normal(), dice.coin(0.5), w}, chance,
                          {.low = chance, .high = chance}, logistic(2 * w), dice);
  };
  const Design design = design_of(
      std::string("{A B W} -> X -> Y; W -> Y; X <-> Y") + (tie_to_covariate != 0 ? "; W -> A" : ""),
      {"A", "B", "W", "X", "Y"}, draw);
  constexpr int samples = 8;
  double cut = 0;
  for (int seed = 0; seed < samples; ++seed) {
    const NamedColumns table = design.columns(1500, seed);
    Problem problem = design.problem(table);
    problem.settings.method = method;
    const double manski = mean_of(1500, [&](std::size_t row) {
      return column(table, "X")[row] == column(table, "Y")[row] ? 1 : 0;
    });
    cut += (manski - ask(problem, design.query()).effects.at(0).bounds.high) / samples;
  }
  return cut;
}

TEST(Narrowness, IdleInstrumentsDoNotBorrowACovariatesPull) {
  EXPECT_LT(mean_cut_by_idle_instruments(0, MethodChoice::adversarial), 0.02);
  EXPECT_LT(mean_cut_by_idle_instruments(1.5, MethodChoice::adversarial), 0.02);
  // This takes the best of four tied estimates, which leans inwards by about one standard error.
  EXPECT_LT(mean_cut_by_idle_instruments(0, MethodChoice::automatic), 0.03);
}

TEST(Narrowness, TwoInstrumentsWhosePullDependsOnACovariate) {
  const auto draw = [](Dice& dice) {
    const double a = dice.normal();
    const double b = dice.normal();
    const double w = dice.normal();
    const double x = dice.coin(w > 0 ? logistic(3 * (a + b)) : 0.05);
    return Row{a, b, w, x, dice.coin(w > 0 ? 0.9 : 0.1)};
  };
  expect_covers(design_of("{A B W} -> X -> Y; W -> Y; X <-> Y", {"A", "B", "W", "X", "Y"}, draw),
                4000, 0);
}

TEST(Narrowness, AnOutcomeThatPeaksWithinTheBulkOfASkewedMediator) {
  const auto draw = [](Dice& dice) {
    const double x = dice.coin(0.5);
    const double m = dice.coin(0.1) > 0 ? between(dice, 2, 50) : x + (dice.normal() / 10);
    return Row{x, m, dice.coin(std::abs(m - 1) < 0.5 ? 0.9 : 0.1)};
  };
  expect_covers(design_of("X -> M -> Y; X <-> M", {"X", "M", "Y"}, draw), 4000, 0.9 * 0.8);
}

TEST(Narrowness, CovariatesAtWhichNobodyIsTreated) {
  const auto draw = [](Dice& dice) {
    const double w = dice.normal();
    const double x = w > 0 ? dice.coin(0.5) : 0;
    return Row{w, x, dice.coin(0.05)};  // the treatment would raise this to 0.85 where w < 0
  };
  expect_covers(design_of("W -> X -> Y; W -> Y", {"W", "X", "Y"}, draw), 4000, 0.4);
}

TEST(Narrowness, AHandfulOfTreatedRowsThatAllAgree) {
  const Design design = design_of("X -> Y", {"X", "Y"}, {});
  const NamedColumns table = {{"X", {0, 0, 1}}, {"Y", {0, 1, 0}}, {"count", {1800, 200, 10}}};
  // Ten failures in a row happen a third of the time when the treatment does nothing.
  EXPECT_GT(ask(design.problem(table), design.query()).effects.at(0).confidence.high, 0.1);
}

TEST(Narrowness, ALinearMediatorWhoseSpreadIsTheEffect) {
  const auto draw = [](Dice& dice) {
    const double x = dice.coin(0.5);
    const double m = between(dice, -1, 1) * (x > 0 ? 4 : 0.8);
    return Row{x, m, std::abs(m) > 1 ? 1.0 : 0.0};
  };
  expect_covers(design_of("X -> M -> Y", {"X", "M", "Y"}, draw, {"linear"}), 3000, 0.75);
}

TEST(Narrowness, OneInstrumentForTwoLinearEffects) {
  const auto draw = [](Dice& dice) {
    const double hidden = dice.normal();
    const double z = dice.normal();
    const double x = hidden + dice.normal();
    const double m = z + x + dice.normal();
    return Row{z, x, m, x + m + hidden};
  };
  const Design design = design_of("Z -> M; X -> M -> Y; X -> Y; X <-> Y; M <-> Y",
                                  {"Z", "X", "M", "Y"}, draw, {"linear"});
  EXPECT_TRUE(expect_covers(design, 2000, 2).bounds.is_whole_line());
}

TEST(Narrowness, AMediatorThatActsByBeingNonzero) {
  const auto draw = [](Dice& dice) {
    const double hidden = dice.normal();
    const double x = dice.coin(logistic(hidden));
    const double m = dice.coin(0.2 + (0.4 * x)) * std::exp(dice.normal());
    return Row{x, m, (m > 0 ? 1 : 0) + (hidden / 10)};
  };
  const Effect effect =
      expect_covers(design_of("X -> M -> Y; X <-> Y", {"X", "M", "Y"}, draw), 5000, 0.4);
  EXPECT_LT(effect.confidence.width(), 0.15);
}

TEST(Narrowness, ALineWithAFarRangeOrOrigin) {
  for (const double origin : {0.0, 1e7}) {
    const auto draw = [=](Dice& dice) {
      const double x = dice.uniform();
      return Row{x, origin + x + dice.uniform()};
    };
    Design design = design_of("X -> Y; X <-> Y", {"X", "Y"}, draw,
                              {"polynomial(X -> Y, 1)", "increasing(X -> Y)"});
    expect_covers(design, 300, 1);
    design.assumptions.emplace_back("range(Y, 0, inf)");
    expect_covers(design, 300, 1);
  }
}

TEST(Narrowness, MissingOutcomesUnderASlopeLimit) {
  const auto draw = [](Dice& dice) {
    const double z = dice.coin(0.5);
    const double x = dice.coin(0.05 + (0.9 * z));
    return Row{z, x, dice.coin(0.6) > 0 ? std::nan("") : 0.6 + (0.3 * x) + (dice.uniform() / 10)};
  };
  expect_covers(design_of("Z -> X -> Y; X <-> Y", {"Z", "X", "Y"}, draw,
                          {"range(Y, 0, 1)", "slope(X -> Y, 0.3)"}),
                3000, 0.3);
}

TEST(Narrowness, ASampleOfRowsWithLargeCountsHasItsOwnError) {
  const auto draw = [](Dice& dice) { return Row{dice.coin(0.5), dice.uniform(), 1000}; };
  const Design design = design_of("X -> Y; X <-> Y", {"X", "Y", "count"}, draw);
  const Effect effect = expect_covers(design, 260000, 0);
  EXPECT_GT(effect.bounds.low - effect.confidence.low, 3e-4);
}

TEST(Narrowness, AnIslandThatASmoothPropensityPassesOver) {
  const auto draw = [](Dice& dice) {
    const double w = dice.uniform();
    const double x = std::abs(w - 0.5) < 0.025 ? 0 : dice.coin(0.5);
    return Row{w, x, dice.coin(0.01)};  // the treatment would raise this to 1 on the island
  };
  expect_covers(design_of("W -> X -> Y; W -> Y", {"W", "X", "Y"}, draw), 4000, 0.045);
}

TEST(Narrowness, ARatioHasNoUpperLimitWhileItsDenominatorMayBeZero) {
  const NamedColumns table = {{"X", {0, 0, 1, 1}}, {"Y", {0, 1, 0, 1}}, {"count", {99, 1, 50, 50}}};
  Design design;
  design.graph = "X -> Y";
  Query query = design.query();
  query.kind = QueryKind::ratio;
  const Effect effect = ask(design.problem(table), query).effects.at(0);
  EXPECT_NEAR(effect.bounds.high, 50, 0.1);
  EXPECT_EQ(effect.confidence.high, infinity);
}

TEST(Narrowness, FewClustersWidenTheInterval) {
  const Design design = linear_instrument();
  int misses = 0;
  for (int seed = 0; seed < 100; ++seed) {
    NamedColumns table = design.columns(600, seed);
    table.emplace_back("site", std::vector<double>(600));
    std::ranges::generate(table.back().second, [row = 0]() mutable { return row++ % 3; });
    ProblemOptions options;
    options.cluster = "site";
    options.settings.method = MethodChoice::adversarial;
    const Problem problem = make_problem(design.graph, table, "X", "Y", {"linear"}, options);
    const Interval interval = ask(problem, design.query()).effects.at(0).confidence;
    misses += design.truth < interval.low || design.truth > interval.high ? 1 : 0;
  }
  EXPECT_LE(misses, 9);  // normal quantiles would miss 19 times in 100
}

}  // namespace
}  // namespace acebound::testing
