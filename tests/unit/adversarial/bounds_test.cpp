#include <gtest/gtest.h>

#include "support/error.h"
#include "unit/adversarial/searching.h"

namespace acebound::testing {
namespace {

TEST(Search, LinearInstrumentMeetsAtTheCovarianceRatio) {
  const Design design = linear_instrument();
  const NamedColumns table = design.columns(3000, 1);
  const double ratio = covariance(column(table, "Y"), column(table, "Z")) /
                       covariance(column(table, "X"), column(table, "Z"));
  const Effect effect = effect_of(design, table);
  expect_near(effect.bounds, {.low = ratio, .high = ratio}, 1e-6);
  EXPECT_LT(effect.confidence.low, design.truth);
  EXPECT_GT(effect.confidence.high, design.truth);
}

TEST(Search, CovariatesAndMediatorsThatSayNothingLeaveManskisBounds) {
  const Design design = census();
  const NamedColumns table = design.columns(3000, 1);
  const auto& x = column(table, "X");
  const auto& y = column(table, "Y");
  const auto filled = [&](double to_fill, double from_fill) {
    return mean_of(x.size(), [&](std::size_t row) {
      return (x[row] == design.to ? y[row] : to_fill) -
             (x[row] == design.from ? y[row] : from_fill);
    });
  };
  expect_near(effect_of(design, table).bounds, {.low = filled(0, 1), .high = filled(1, 0)}, 1e-9);
}

TEST(Search, FiveVariableGraphGivesNearlyThePointEffect) {
  for (const bool is_linear : {true, false}) {
    const Design design = five_variables(is_linear);
    expect_near(effect_of(design, design.columns(6000, 1)).bounds, design.sharp, 0.06);
  }
}

TEST(Search, ReachesTheBoundsOfInstruments) {
  for (const Threshold& shape : {Threshold{}, Threshold{.continuous_instrument = true},
                                 Threshold{.binary_outcome = true, .covariates = 3}}) {
    const Design design = family(shape);
    const Effect effect = effect_of(design, design.columns(20000, 1));
    expect_near(effect.bounds, design.sharp, 0.035);
    EXPECT_LE(effect.confidence.low, design.sharp.low);
    EXPECT_GE(effect.confidence.high, design.sharp.high);
  }
}

TEST(Search, AnInstrumentNarrowsTheBoundsOnADose) {
  Design design = dose();
  const NamedColumns table = design.columns(3000, 1);
  const Interval with = effect_of(design, table).bounds;
  design.graph = "Z; X -> Y; X <-> Y";
  const Interval without = effect_of(design, table).bounds;
  EXPECT_EQ(without.low, 0);
  EXPECT_GT(with.low, 0.1);
  EXPECT_LT(with.low, design.truth);
  EXPECT_GT(with.high, design.truth);
  EXPECT_LT(with.high, without.high);
}

TEST(Search, FreezesAContinuousFrontDoor) {
  Design design;
  design.graph = "X -> M -> Y; X <-> Y";
  design.names = {"X", "M", "Y"};
  // The treatment changes the mediator's spread too, and the outcome is curved in the mediator.
  design.draw = [](Dice& dice) {
    const double hidden = dice.normal();
    const double x = dice.coin(logistic(hidden));
    const double m = (x / 2) + ((1 - (x / 2)) * between(dice, -1, 1) * (1 + (x / 5)));
    return Row{x, m, m + (m * m) + hidden};
  };
  const double truth = 0.5 + 0.25 + (((0.6 * 0.6) - 1) / 3);
  const Effect effect = effect_of(design, design.columns(20000, 1));
  EXPECT_LT(effect.confidence.low, truth);
  EXPECT_GT(effect.confidence.high, truth);
  EXPECT_LT(effect.confidence.width(), 0.5);
}

TEST(Search, NoisePerComponentContainsNoisePerHiddenCause) {
  for (const Design& design :
       {five_variables(false), five_variables(true), linear_instrument(), census(), family({})}) {
    const NamedColumns table = design.columns(1500, 1);
    const Interval apart = effect_of(design, table).bounds;
    const Interval merged = effect_of(design, table, {.noise = NoiseModel::per_component}).bounds;
    const double slack = 0.01 * std::ranges::max(column(table, "Y"));
    EXPECT_LE(merged.low, apart.low + slack) << design.graph;
    EXPECT_GE(merged.high, apart.high - slack) << design.graph;
  }
}

TEST(Search, ThreadCountChangesNoDigit) {
  for (const Design& design : {five_variables(false), family({.covariates = 2})}) {
    const Problem problem = design.problem(design.columns(3000, 1));
    const Effect alone = ask(problem, design.query(), 1).effects.at(0);
    const Effect shared = ask(problem, design.query(), 5).effects.at(0);
    expect_near(shared.bounds, alone.bounds, 0);
    expect_near(shared.confidence, alone.confidence, 0);
  }
}

TEST(Search, TheSeedDoesNotDealTheFolds) {
  const Design design = family({.continuous_instrument = true});
  const NamedColumns table = design.columns(1000, 1);
  expect_near(effect_of(design, table, {.seed = 9}).bounds, effect_of(design, table).bounds, 0);
}

TEST(Search, BoundsFollowTheOutcomesUnits) {
  Design design = family({});
  design.assumptions.clear();
  NamedColumns table = design.columns(3000, 1);
  const Interval plain = effect_of(design, table).bounds;
  for (const double unit : {1e-9, 1e9}) {
    NamedColumns scaled = table;
    for (double& value : scaled.back().second) {
      value = (value + 5) * unit;
    }
    expect_near(effect_of(design, scaled).bounds,
                {.low = plain.low * unit, .high = plain.high * unit}, 1e-4 * unit);
  }
}

TEST(Search, AStarvedRunIsUnconvergedAndWide) {
  const Design design = family({});
  const Problem starved = design.problem(design.columns(3000, 1), {.max_steps = 3});
  const Answer answer = ask(starved, design.query());
  EXPECT_EQ(answer.status, Status::unconverged);
  EXPECT_NEAR(answer.effects.at(0).bounds.width(), 1, 1e-9);
  EXPECT_LT(answer.effects.at(0).bounds.low, design.sharp.low);
  EXPECT_GT(answer.effects.at(0).bounds.high, design.sharp.high);
}

TEST(Search, NamesAnInstrumentThatReachesTheOutcomeDirectly) {
  Design design = family({});
  NamedColumns table = design.columns(2000, 1);
  for (std::size_t row = 0; row < 2000; ++row) {
    table[1].second[row] = row % 10 == 0 ? 1 : 0;
    table[2].second[row] = (table[2].second[row] + table[0].second[row]) / 2;
  }
  const Answer answer = ask(design.problem(table), design.query());
  EXPECT_EQ(answer.status, Status::falsified);
  EXPECT_EQ(answer.fit.constraint, "the response of Y must not depend on Z");
  EXPECT_TRUE(answer.effects.empty());
}

TEST(Search, AnUnidentifiedLinearEffectIsUnbounded) {
  Design design = linear_instrument();
  design.graph = "Z; X -> Y; X <-> Y";
  const NamedColumns table = design.columns(500, 1);
  EXPECT_TRUE(effect_of(design, table).bounds.is_whole_line());
  design.assumptions.emplace_back("slope(X -> Y, 3)");
  expect_near(effect_of(design, table).bounds, {.low = -3, .high = 3}, 1e-4);
}

TEST(Search, AWeakInstrumentGivesAnUnboundedInterval) {
  const Design design = linear_instrument();
  NamedColumns table = design.columns(500, 1);
  table.front() = design.columns(500, 2).front();
  EXPECT_TRUE(effect_of(design, table).confidence.is_whole_line());
}

TEST(Search, TheSameValueTwiceHasNoEffect) {
  Design design = dose();
  design.to = design.from;
  expect_near(effect_of(design, design.columns(300, 1)).confidence, {.low = 0, .high = 0}, 0);
}

TEST(Search, ATinyNetworkIsUnconvergedAndWide) {
  for (const Design& design : {family({.continuous_instrument = true}), five_variables(false)}) {
    const Answer answer =
        ask(design.problem(design.columns(1500, 1), {.network_size = 0.01}), design.query());
    EXPECT_EQ(answer.status, Status::unconverged);
    EXPECT_LT(answer.effects.at(0).bounds.low, design.sharp.low - 0.1);
    EXPECT_GT(answer.effects.at(0).bounds.high, design.sharp.high + 0.1);
  }
}

TEST(Search, ACurveAgreesWithItsValuesAskedAlone) {
  Design design = dose();
  const NamedColumns table = design.columns(1500, 1);
  Query query = design.query();
  query.to = {1, -0.5, 0, -1, 0.25, 0.5, 1.25};
  const Answer curve = ask(design.problem(table), query);
  for (const std::size_t index : {1, 6}) {
    design.to = query.to[index];
    expect_near(curve.effects.at(index).bounds, effect_of(design, table).bounds, 0.01);
  }
}

TEST(Search, ReversingAnInstrumentMovesNoBound) {
  const Design design = family({.continuous_instrument = true});
  NamedColumns table = design.columns(1000, 1);
  const Interval before = effect_of(design, table).bounds;
  std::ranges::transform(table[0].second, table[0].second.begin(), std::negate());
  expect_near(effect_of(design, table).bounds, before, 1e-6);
}

TEST(Search, ReadsASampleOfManyRowsAndKeepsARareTreatment) {
  Design design;
  design.graph = "X -> Y";
  design.names = {"X", "Y"};
  design.draw = [](Dice& dice) {
    const double x = dice.coin(0.001);
    return Row{x, x + dice.uniform()};
  };
  const NamedColumns table = design.columns(260000, 1);
  const std::vector<double>& x = column(table, "X");
  const Answer answer = ask(design.problem(table), design.query());
  EXPECT_NEAR(answer.effects.at(0).bounds.low, covariance(x, column(table, "Y")) / covariance(x, x),
              1e-3);
  EXPECT_NE(answer.notes.at(0).find("stratified sample"), std::string::npos);
}

TEST(Search, RefusesTheComplierEffectByName) {
  const Design design = family({});
  Query query = design.query();
  query.kind = QueryKind::late;
  try {
    ask(design.problem(design.columns(300, 1)), query);
    FAIL();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("'late'"), std::string::npos);
  }
}

}  // namespace
}  // namespace acebound::testing
