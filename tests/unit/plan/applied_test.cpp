// Missing outcomes, subgroups and reused fits, on mixed data.
#include <gtest/gtest.h>

#include "estimate/memo.h"
#include "plan/closed_form.h"
#include "support/hard_scenarios.h"

namespace acebound::testing {
namespace {

Scenario with_a_gap(Scenario scenario, const std::vector<std::string>& assumptions) {
  scenario.draw = [draw = scenario.draw](Dice& dice) {
    Row row = draw(dice);
    row.back() = dice.coin(0.05) > 0 ? std::nan("") : row.back();
    return row;
  };
  scenario.assumptions = assumptions;
  return scenario;
}

TEST(Gaps, WithNoFiniteRangeGiveInfiniteBoundsAndTheReason) {
  const std::string unlimited = "range(Y, -inf, inf)";
  for (const Scenario& scenario :
       {with_a_gap(instrument_scenario(1), {"linear(Y)"}),
        with_a_gap(adjustment_scenario(), {"linear(Y)"}),
        with_a_gap(adjustment_scenario(), {"additive(Y)"}),
        with_a_gap(adjustment_scenario(), {unlimited}),
        with_a_gap(front_door_scenario(), {unlimited}), with_a_gap(chain_scenario(), {"linear"}),
        with_a_gap(complier_scenario(), {unlimited, "increasing(Z -> X)"}),
        with_a_gap(confounding_scenario(), {unlimited, "confounding(X, 2)"}),
        with_a_gap(selection_scenario(), {unlimited, "selection(X, positive)"})}) {
    SCOPED_TRACE(scenario.name);
    const Answer answer = scenario.answer(400);
    ASSERT_EQ(answer.status, Status::ok);
    EXPECT_TRUE(answer.effects.at(0).bounds.is_whole_line());
    EXPECT_TRUE(answer.effects.at(0).confidence.is_whole_line());
    EXPECT_TRUE(std::ranges::any_of(
        answer.notes, [](const std::string& note) { return note.starts_with("No finite range"); }));
  }
}

TEST(Gaps, OneFiniteLimitBoundsAMeanOnThatSide) {
  const Scenario scenario = with_a_gap(adjustment_scenario(), {"range(Y, -5, inf)"});
  const Interval bounds = scenario.asking("", QueryKind::mean, 0).answer(2000).effects.at(0).bounds;
  EXPECT_NEAR(bounds.low, (0.95 * 6.5) - (0.05 * 5), 0.2);
  EXPECT_EQ(bounds.high, infinity);
}

TEST(Gaps, UnderALinearEquationSpanEveryCompletion) {
  const std::vector<std::string> stated = {"linear", "range(Y, -30, 40)"};
  Scenario leaky =
      with_a_gap(instrument_scenario(1), {"linear", "range(Y, -30, 40)", "slope(Z -> Y, 0.3)"});
  leaky.graph += "; Z -> Y";
  for (const Scenario& scenario :
       {with_a_gap(instrument_scenario(1), stated),
        with_a_gap(instrument_scenario(1), stated).asking("mean", QueryKind::mean, 0),
        with_a_gap(instrument_scenario(1), stated).asking("ratio", QueryKind::ratio, 0),
        with_a_gap(instrument_scenario(1), stated).asking("part", QueryKind::mean, 0, "C > 0"),
        with_a_gap(chain_scenario(), stated), leaky}) {
    SCOPED_TRACE(scenario.name);
    NamedColumns table = scenario.columns(150, 2);
    std::vector<double>& outcome = table.back().second;
    std::vector<std::size_t> gaps;
    for (std::size_t row = 0; row < outcome.size(); ++row) {
      if (std::isnan(outcome[row]) && gaps.size() < 4) {
        gaps.push_back(row);
      } else if (std::isnan(outcome[row])) {
        outcome[row] = 10;
      }
    }
    const Interval bounds = scenario.answer(table).effects.at(0).bounds;
    Interval spanned{.low = infinity, .high = -infinity};
    for (unsigned pattern = 0; pattern < 1U << gaps.size(); ++pattern) {
      for (std::size_t gap = 0; gap < gaps.size(); ++gap) {
        outcome[gaps[gap]] = ((pattern >> gap) & 1U) == 0 ? -30 : 40;
      }
      spanned = spanned.joined(scenario.answer(table).effects.at(0).bounds);
    }
    EXPECT_LE(bounds.low, spanned.low + 1e-9);
    EXPECT_GE(bounds.high, spanned.high - 1e-9);
    EXPECT_TRUE(scenario.kind == QueryKind::ratio || bounds.width() < spanned.width() + 1e-9);
  }
}

TEST(Subgroups, ATrendInThePopulationLimitsALargePartOfIt) {
  const Scenario scenario = subgroup_selection_scenario();
  const Answer answer = scenario.answer(20000);
  EXPECT_NEAR(answer.effects.at(0).bounds.low, scenario.truth, 0.015);
  EXPECT_EQ(answer.guarantee, Guarantee::sharp);
  // The rest can take up all that the trend asks of a small part.
  const Scenario small = scenario.asking("", QueryKind::ace, -0.5, "G == 0");
  EXPECT_NEAR(small.answer(20000).effects.at(0).bounds.low, small.truth, 0.02);
}

TEST(Memo, ChangesNoAnswer) {
  const Scenario scenario = confounding_scenario();
  const Problem plain = scenario.problem(scenario.columns(800, 1));
  const Problem shared = with_memo(plain);
  Control control;
  for (const std::string where : {"", "G == 1", "G == 0", ""}) {
    const Query query = scenario.asking("", QueryKind::ace, 0, where).query(plain);
    const Interval fresh = plan::closed_form_answer(plain, query, control).effects.at(0).confidence;
    const Interval reused =
        plan::closed_form_answer(shared, query, control).effects.at(0).confidence;
    EXPECT_EQ(fresh.low, reused.low);
    EXPECT_EQ(fresh.high, reused.high);
  }
}

}  // namespace
}  // namespace acebound::testing
