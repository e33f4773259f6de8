#include <gtest/gtest.h>

#include "estimate/baselines.h"
#include "plan/closed_form.h"
#include "plan/defaults.h"
#include "plan/ladder.h"
#include "plan/sensitivity.h"
#include "support/error.h"
#include "support/scenarios.h"

namespace acebound::testing {
namespace {

bool notes(const Answer& answer, const std::string& part) {
  return std::ranges::any_of(answer.notes,
                             [&](const std::string& note) { return note.contains(part); });
}

Scenario on_graph(Scenario scenario, const std::string& graph) {
  scenario.graph = graph;
  return scenario;
}

Scenario assuming(Scenario scenario, const std::vector<std::string>& assumptions) {
  scenario.assumptions = assumptions;
  return scenario;
}

std::vector<double>& column(NamedColumns& table, const std::string& name) {
  return std::ranges::find(table, name, &NamedColumns::value_type::first)->second;
}

TEST(Routes, EveryScenarioIsAnsweredByAFormulaNearItsTruth) {
  for (const Scenario& scenario : all_scenarios()) {
    SCOPED_TRACE(scenario.name);
    const Answer answer = scenario.answer(3000);
    ASSERT_EQ(answer.status, Status::ok) << answer.fit.constraint;
    EXPECT_TRUE(answer.method == Method::identified || answer.method == Method::closed_form);
    const auto [bounds, confidence] =
        std::pair(answer.effects[0].bounds, answer.effects[0].confidence);
    EXPECT_GE(scenario.truth, bounds.low - (2 * (bounds.low - confidence.low)));
    EXPECT_LE(scenario.truth, bounds.high + (2 * (confidence.high - bounds.high)));
    EXPECT_TRUE(scenario.name == "weak instrument" || confidence.width() < 1.7)
        << confidence.width();
  }
}

TEST(Routes, UnitsDoNotMatter) {
  for (const Scenario& scenario :
       {adjustment_scenario(), front_door_scenario(), instrument_scenario(1)}) {
    const Effect plain = scenario.answer(800).effects.at(0);
    for (const double unit : {1e-40, 1e40}) {
      NamedColumns table = scenario.columns(800, 1);
      for (double& value : column(table, "Y")) {
        value = (value + 1e6) * unit;
      }
      for (double& value : table[0].second) {
        value /= unit;
      }
      const Effect scaled = scenario.answer(table).effects.at(0);
      EXPECT_NEAR(scaled.bounds.low / unit, plain.bounds.low, 1e-3);
      EXPECT_NEAR(scaled.confidence.high / unit, plain.confidence.high, 1e-3);
    }
  }
}

TEST(Routes, CollinearAndConstantCovariatesChangeNothingMuch) {
  for (const Scenario& scenario : {weighted_scenario(), instrument_scenario(1)}) {
    NamedColumns table = scenario.columns(2000, 1);
    const Effect plain = scenario.answer(table).effects.at(0);
    table.emplace_back("Twin", column(table, "C"));
    table.emplace_back("Flat", std::vector<double>(2000, 7));
    const Effect padded =
        on_graph(scenario, scenario.graph + "; {Twin Flat} -> {X Y}").answer(table).effects.at(0);
    EXPECT_NEAR(padded.bounds.low, plain.bounds.low, 0.05 * plain.confidence.width());
  }
}

TEST(Routes, NoPathMeansNoEffect) {
  const Answer answer = on_graph(manski_scenario(), "Y -> X").answer(100);
  EXPECT_EQ(answer.effects.at(0).confidence.low, 0);
  EXPECT_EQ(answer.effects.at(0).confidence.high, 0);
  EXPECT_TRUE(answer.explanation.contains("No directed path"));
}

TEST(Identified, ShowsItsFormulaAndNeedsNoDefault) {
  const Answer answer = dose_front_door_scenario().answer(500);
  EXPECT_EQ(answer.formula, "E[Y | do(X)] = sum_{M} P(M | X) (sum_{X'} E[Y | X', M] P(X'))");
  EXPECT_TRUE(adjustment_scenario().answer(500).assumptions.empty());
}

TEST(Identified, OpensTheBoundsWhereNobodyWasTreated) {
  const Scenario scenario{"",
                          "C -> {X Y}; X -> Y",
                          {"C", "X", "Y"},
                          [](Dice& dice) {
                            const double c = dice.uniform();
                            return Row{c, c < 0.3 ? 0 : dice.coin(0.5), dice.uniform()};
                          },
                          0,
                          {"range(Y, 0, 1)"}};
  const Answer answer = scenario.answer(6000);
  EXPECT_NEAR(answer.effects.at(0).bounds.low, -0.15, 0.03);
  EXPECT_NEAR(answer.effects.at(0).bounds.high, 0.15, 0.03);
  EXPECT_TRUE(notes(answer, "Overlap fails"));
}

TEST(Identified, TakesMissingOutcomesAtTheirWorst) {
  const Scenario scenario{"",
                          "C -> {X Y}; X -> Y",
                          {"C", "X", "Y"},
                          [](Dice& dice) {
                            const double c = dice.uniform();
                            return Row{c, dice.coin(0.3 + (0.4 * c)),
                                       dice.coin(0.4 * c) > 0 ? std::nan("") : dice.uniform()};
                          },
                          0,
                          {"range(Y, 0, 1)"}};
  const Interval bounds = scenario.answer(6000).effects.at(0).bounds;
  EXPECT_NEAR(bounds.low, -0.2, 0.025);
  EXPECT_NEAR(bounds.high, 0.2, 0.025);
}

TEST(Identified, IsFalsifiedOnlyByAMisfitThatMatters) {
  const Scenario confounded = assuming(on_graph(instrument_scenario(1), "Z -> X -> Y"), {});
  EXPECT_EQ(assuming(confounded, {"linear"}).answer(3000).status, Status::falsified);
  const Scenario hidden{"", "Z -> X -> Y", {"Z", "X", "Y"}, [](Dice& dice) {
                          const double z = between(dice, -1, 1);
                          const double x = dice.coin(logistic(2 * z));
                          return Row{z, x, x + z + dice.normal()};
                        }};
  EXPECT_EQ(hidden.answer(3000).status, Status::falsified);
  const Scenario related{"", "{A B} -> {X Y}; X -> Y", {"A", "B", "X", "Y"}, [](Dice& dice) {
                           const double a = dice.normal();
                           const double b = a + dice.normal();
                           const double x = dice.coin(logistic(0.5 * b));
                           return Row{a, b, x, x + a + b + dice.normal()};
                         }};
  EXPECT_EQ(related.answer(3000).status, Status::ok);
  EXPECT_EQ(assuming(related, {"decreasing(X -> Y)"}).answer(3000).status, Status::falsified);
}

TEST(Linear, AnUnidentifiedEffectIsInfiniteUnlessASlopeLimitsIt) {
  const Scenario bow = on_graph(instrument_scenario(1), "X -> Y; X <-> Y");
  const Answer answer = assuming(bow, {"linear"}).answer(300);
  EXPECT_EQ(answer.status, Status::ok);
  EXPECT_TRUE(answer.effects.at(0).bounds.is_whole_line());
  const Interval limited =
      assuming(bow, {"linear", "slope(X -> Y, 3)"}).answer(300).effects.at(0).bounds;
  EXPECT_NEAR(limited.low, -3, 1e-9);
  EXPECT_NEAR(limited.high, 3, 1e-9);
}

TEST(Linear, AnIrrelevantInstrumentGivesAnUnboundedInterval) {
  EXPECT_FALSE(instrument_scenario(0).answer(1000).effects.at(0).confidence.is_finite());
}

TEST(Linear, APerfectInstrumentGivesLeastSquares) {
  const Scenario scenario = instrument_scenario(1);
  NamedColumns table = scenario.columns(500, 1);
  column(table, "Z") = column(table, "X");
  const Effect perfect = scenario.answer(table).effects.at(0);
  const Effect plain = on_graph(scenario, "C -> {X Y}; X -> Y").answer(table).effects.at(0);
  EXPECT_NEAR(perfect.bounds.low, plain.bounds.low, 1e-9);
  EXPECT_NEAR(perfect.confidence.low, plain.confidence.low, 1e-9);
}

TEST(Linear, AnImperfectInstrumentShiftsTheEstimateByItsDirectEffect) {
  const Scenario clean = instrument_scenario(1);
  const double estimate = clean.answer(4000).effects.at(0).bounds.low;
  const Scenario leaky = on_graph(clean, clean.graph + "; Z -> Y");
  const Interval bounds =
      assuming(leaky, {"linear(Y)", "slope(Z -> Y, 0.5)"}).answer(4000).effects.at(0).bounds;
  EXPECT_NEAR(bounds.low, estimate - 0.5, 0.03);
  EXPECT_NEAR(bounds.high, estimate + 0.5, 0.03);
  const Interval signed_only =
      assuming(leaky, {"linear(Y)", "increasing(Z -> Y)"}).answer(4000).effects.at(0).bounds;
  EXPECT_EQ(signed_only.low, -infinity);
  EXPECT_NEAR(signed_only.high, estimate, 1e-9);
}

TEST(Polynomial, AStrongInstrumentNarrowsTheBoundsAroundTheTruth) {
  for (const int degree : {1, 2}) {
    for (const double sign : {-1, 1}) {
      const Scenario scenario{
          "",
          "Z -> X -> Y; X <-> Y",
          {"Z", "X", "Y"},
          [&](Dice& dice) {
            const double z = between(dice, -1, 1);
            const double u = between(dice, -1, 1);
            const double x = 0.5 + (sign * z) + (0.15 * u);
            return Row{z, x,
                       (sign * x * (1 + (0.2 * u))) + (0.3 * (degree - 1) * x * x) + (0.2 * u)};
          },
          sign + (0.3 * (degree - 1)),
          {"polynomial(X -> Y, " + std::to_string(degree) + ")"}};
      const Problem problem = scenario.problem(scenario.columns(3000, 1));
      Control control;
      const Interval bounds =
          plan::closed_form_answer(problem, scenario.query(problem), control).effects.at(0).bounds;
      EXPECT_LT(bounds.low, scenario.truth);
      EXPECT_GT(bounds.high, scenario.truth);
      // Without the degree the bounds span twice the range.
      EXPECT_LT(bounds.width(), problem.limits(problem.outcome).width());
    }
  }
}

TEST(Compliers, WithDefiersAllowedTheBoundsSurroundTheWaldRatio) {
  const double wald = complier_scenario().answer(2000).effects.at(0).bounds.low;
  const Answer answer = assuming(complier_scenario(), {}).answer(2000);
  EXPECT_LT(answer.effects.at(0).bounds.low, wald - 1);
  EXPECT_GT(answer.effects.at(0).bounds.high, wald + 1);
  EXPECT_EQ(assuming(complier_scenario(), {"decreasing(Z -> X)"}).answer(2000).status,
            Status::falsified);
}

TEST(Confounding, RunsFromTheAdjustedEstimateToManskisBounds) {
  const auto bounds = [](const std::vector<std::string>& assumptions) {
    return assuming(confounding_scenario(), assumptions).answer(1500).effects.at(0).bounds;
  };
  const double adjusted = adjustment_scenario().answer(1500).effects.at(0).bounds.low;
  EXPECT_NEAR(bounds({"confounding(X, 1)"}).low, adjusted, 1e-9);
  EXPECT_NEAR(bounds({"confounding(X, 1)"}).high, adjusted, 1e-9);
  EXPECT_NEAR(bounds({"confounding(X, 1e6)"}).low, bounds({}).low, 0.05);
  EXPECT_NEAR(bounds({"confounding(X, 1e6)"}).high, bounds({}).high, 0.05);
}

TEST(Confounding, IsFalsifiedWhereAnInstrumentShowsMore) {
  const Scenario scenario{
      "", "Z -> X -> Y; X <-> Y", {"Z", "X", "Y"}, [](Dice& dice) {
        const double z = dice.coin(0.5);
        const double u = dice.uniform();
        const double x = u < 0.1 + (0.8 * z) ? 1 : 0;
        return Row{z, x, (u < 0.1 ? 0.8 : 0.4) - (u > 0.9 ? 0.4 : 0) + (0.2 * dice.uniform())};
      }};
  EXPECT_EQ(assuming(scenario, {"confounding(X, 1)"}).answer(3000).status, Status::falsified);
  EXPECT_EQ(assuming(scenario, {"confounding(X, 1e6)"}).answer(3000).status, Status::ok);
}

TEST(Sensitivity, FindsWhereTheSignIsLost) {
  const Scenario scenario = manski_scenario();
  // Under a factor k the lower bound is 0.2 - 0.8 (k - 1) / (2 (k + 1)), which is 0 at k = 3.
  NamedColumns table = scenario.columns(20000, 1);
  std::ranges::transform(column(table, "Y"), column(table, "X"), column(table, "Y").begin(),
                         [](double y, double x) { return (0.8 * y) + (0.2 * x); });
  const Problem problem = scenario.problem(table);
  Control control;
  const SensitivityCurve curve =
      sensitivity_curve(problem, scenario.query(problem), "confounding(X, 9)", {2, 1}, control);
  EXPECT_EQ(curve.assumption, "confounding(X)");
  ASSERT_EQ(curve.points.size(), 2);
  EXPECT_NEAR(curve.tipping.at(0).bounds.value_or(0), 3, 0.2);
  EXPECT_LT(curve.tipping[0].confidence, curve.tipping[0].bounds);
  EXPECT_THROW(
      std::ignore = sensitivity_curve(problem, scenario.query(problem), "linear", {}, control),
      Error);
}

TEST(Sensitivity, RanksCovariatesByTheirPullOnTheOdds) {
  const Scenario scenario = confounding_scenario();
  const Problem problem = scenario.problem(scenario.columns(1500, 1));
  Control control;
  const auto curve =
      sensitivity_curve(problem, scenario.query(problem), "confounding(X)", {1}, control);
  ASSERT_EQ(curve.yardsticks.size(), 3);
  EXPECT_EQ(curve.yardsticks.back().covariate, "G");
  EXPECT_GT(curve.yardsticks.front().factor, 2);
}

TEST(Ladder, NarrowsUntilTheSignIsSettled) {
  const Scenario scenario = assuming(confounding_scenario(), {});
  const Problem problem = scenario.problem(scenario.columns(1500, 1));
  Control control;
  const Ladder ladder = climb_ladder(problem, scenario.query(problem),
                                     {"selection(X, positive)", "confounding(X, 2)"}, control);
  ASSERT_EQ(ladder.rungs.size(), 3);
  EXPECT_TRUE(ladder.rungs[0].answer.conclusion.contains("do not settle"));
  EXPECT_TRUE(ladder.rungs[0].answer.conclusion.contains("confounding(X, factor)"));
  for (std::size_t rung = 1; rung < 3; ++rung) {
    EXPECT_LT(ladder.rungs[rung].answer.effects.at(0).bounds.width(),
              ladder.rungs[rung - 1].answer.effects.at(0).bounds.width());
  }
  EXPECT_TRUE(ladder.conclusion.contains("confounding(X, 2), moving X from 0 to 1 raises Y"));
}

TEST(Ladder, NamesOnlyTheTightestFactorAndAllowsASignThatIsNotStrict) {
  const Scenario scenario = manski_scenario();
  const Problem problem = scenario.problem(scenario.columns(500, 1));
  Control control;
  const auto conclusion = [&](const std::vector<std::string>& steps) {
    return climb_ladder(problem, scenario.query(problem), steps, control).conclusion;
  };
  EXPECT_TRUE(conclusion({"confounding(X, 9)", "confounding(X, 4)"})
                  .starts_with("Given confounding(X, 4), the sign"));
  EXPECT_TRUE(
      conclusion({"increasing(X -> Y)"}).contains("raises Y on average or leaves it as it is"));
}

TEST(Conclusion, SuggestsWhatSuitsTheGraphAndTheQuery) {
  const std::string late = assuming(complier_scenario(), {}).answer(300).conclusion;
  EXPECT_TRUE(late.contains("increasing(Z -> X)"));
  EXPECT_FALSE(late.contains("confounding"));
  EXPECT_TRUE(assuming(monotone_instrument_scenario(), {})
                  .answer(300)
                  .conclusion.contains("slope(Z -> Y, limit)"));
  EXPECT_TRUE(assuming(manski_scenario(), {"linear"})
                  .answer(300)
                  .conclusion.contains("range(Y, low, high)"));
}

TEST(Defaults, AreLoosenedNoFurtherThanTheDataNeed) {
  const Scenario scenario = assuming(on_graph(instrument_scenario(1), "X -> Y; X <-> Y"), {});
  const Problem problem = scenario.problem(scenario.columns(100, 1));
  const auto limit = [](const Problem& one) {
    return one.assumptions.slope(one.treatment, one.outcome).high;
  };
  const auto needing = [&](double factor) {
    const auto answer = [&](const Problem& one) {
      Answer result;
      result.status = limit(one) >= factor * limit(problem) ? Status::ok : Status::falsified;
      return result;
    };
    return plan::with_loosened_defaults({.problem = problem, .answer = answer(problem)}, answer);
  };
  EXPECT_DOUBLE_EQ(limit(needing(3).problem), 4 * limit(problem));
  EXPECT_TRUE(notes(needing(3).answer, "loosened to slope(X -> Y"));
  EXPECT_EQ(needing(infinity).answer.status, Status::falsified);
  EXPECT_DOUBLE_EQ(limit(needing(infinity).problem), limit(problem));
}

TEST(Baselines, TheInstrumentIsRightWhereRegressionIsNot) {
  const Scenario scenario = assuming(instrument_scenario(1), {});
  const Problem problem = scenario.problem(scenario.columns(3000, 1));
  Control control;
  const std::vector<Baseline> found = baselines(problem, scenario.query(problem), control);
  ASSERT_EQ(found.size(), 3);
  EXPECT_EQ(found[0].method, "regression");
  EXPECT_NEAR(found[0].estimate, 2 + (2 / 2.25), 0.1);
  EXPECT_EQ(found[1].method, "instrument");
  EXPECT_NEAR(found[1].estimate, 2, 0.15);
  EXPECT_EQ(found[2].method, "propensity");
}

}  // namespace
}  // namespace acebound::testing
