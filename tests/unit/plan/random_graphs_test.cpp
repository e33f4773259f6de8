#include <gtest/gtest.h>

#include "estimate/tabular.h"
#include "exact/exact.h"
#include "graph/criteria.h"
#include "graph/identification.h"
#include "plan/closed_form.h"
#include "plan/identified.h"
#include "support/discrete_models.h"

namespace acebound::testing {
namespace {

/// Without this the effect is identified (Tian and Pearl 2002).
bool shares_component_with_a_child(const DiscreteModel& model) {
  const Diagram& diagram = model.diagram;
  const VariableSet relevant = diagram.ancestors({model.outcome});
  return !intersect(diagram.component(model.treatment, relevant), diagram.children(model.treatment))
              .empty();
}

ModelQuery random_query(ModelMaker& maker, const DiscreteModel& model) {
  ModelQuery asked{.kind = static_cast<QueryKind>(maker.below(4))};
  const int variable = maker.below(model.diagram.size());
  if (maker.below(2) == 0 && !contains(model.diagram.descendants({model.treatment}), variable)) {
    asked.subgroup = variable;
  }
  return asked;
}

TEST(RandomGraphs, EveryFormulaGivesTheTrueMean) {
  int identified = 0;
  int beyond_adjustment = 0;
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    ModelMaker maker(seed);
    DiscreteModel model = maker.graph(3 + maker.below(4), 1 + maker.below(3));
    const auto formula = identify(model.diagram, model.treatment, model.outcome);
    const bool adjusts = find_adjustment(model.diagram, model.treatment, model.outcome).has_value();
    if (!formula) {
      EXPECT_TRUE(shares_component_with_a_child(model));
      EXPECT_FALSE(adjusts || find_front_door(model.diagram, model.treatment, model.outcome));
      continue;
    }
    ++identified;
    beyond_adjustment += adjusts ? 0 : 1;
    maker.populate(model, true);
    const Problem problem = problem_of(model, model.law());
    estimate::TabularFormula table(problem, *formula);
    ASSERT_TRUE(table.is_usable());
    EXPECT_NEAR(table.mean(1).low.value, *true_effect(model, {.kind = QueryKind::mean}), 1e-9);
  }
  EXPECT_GT(identified, 200);
  EXPECT_GT(beyond_adjustment, 30);
}

TEST(RandomGraphs, InfluenceFunctionsMatchFiniteDifferences) {
  int checked = 0;
  for (std::uint64_t seed = 0; checked < 20; ++seed) {
    ModelMaker maker(seed);
    DiscreteModel model = maker.graph(5, 3);
    const auto formula = identify(model.diagram, model.treatment, model.outcome);
    if (!formula || find_adjustment(model.diagram, model.treatment, model.outcome)) {
      continue;
    }
    ++checked;
    maker.populate(model, true);
    Law law = model.law();
    const auto estimate_on = [&](const Law& shares) {
      const Problem problem = problem_of(model, shares);
      return estimate::TabularFormula(problem, *formula).mean(1).low;
    };
    const estimate::Estimate before = estimate_on(law);
    constexpr double nudge = 1e-9;
    law.begin()->second += nudge;
    const double score = before.scores.segment(0, 1)[0];
    EXPECT_NEAR((estimate_on(law).value - before.value) / nudge, score,
                1e-3 * (1 + std::abs(score)));
  }
}

/// With empty cells, missing outcomes, subgroups and each query.
TEST(RandomGraphs, FormulasAndClosedFormsHoldTheTruth) {
  int points = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    ModelMaker maker(seed);
    DiscreteModel model = maker.graph(3 + maker.below(3), maker.below(3));
    maker.populate(model, seed % 3 > 0);
    const ModelQuery asked = random_query(maker, model);
    const std::optional<double> truth = true_effect(model, asked);
    if (!truth) {
      continue;
    }
    const Problem problem = problem_of(
        model, seed % 4 == 0 ? maker.with_missing(model.law(), model.outcome) : model.law());
    const Query query = query_of(problem, asked);
    Control control;
    for (const auto& answer : {plan::identified_answer(problem, query, control),
                               std::optional(plan::closed_form_answer(problem, query, control))}) {
      if (answer) {
        ASSERT_EQ(answer->status, Status::ok) << answer->fit.constraint;
        const Interval bounds = answer->effects[0].bounds;
        EXPECT_LE(bounds.low, *truth + 1e-7) << answer->explanation;
        EXPECT_GE(bounds.high, *truth - 1e-7) << answer->explanation;
        points += bounds.width() == 0 ? 1 : 0;
      }
    }
  }
  EXPECT_GT(points, 100);
}

/// States one assumption on the bow or on the bow with a covariate, at random.
Assumption random_assumption(ModelMaker& maker, const DiscreteModel& model) {
  const std::vector<Assumption> choices = {
      {.kind = AssumptionKind::range, .variable = model.outcome, .range = {.low = 0, .high = 2}},
      {.kind = AssumptionKind::increasing, .variable = model.outcome, .parent = model.treatment},
      {.kind = AssumptionKind::selection, .variable = model.treatment, .number = 1},
      {.kind = AssumptionKind::selection, .variable = model.treatment, .number = -1},
      {.kind = AssumptionKind::monotone_instrument, .variable = 0},
      {.kind = AssumptionKind::confounding,
       .variable = model.treatment,
       .number = 1 + (5 * maker.uniform())}};
  return choices[maker.below(model.sizes[model.treatment] == 2 ? 6 : 5)];
}

TEST(RandomGraphs, ClosedFormsContainTheExactBoundsAndMeetThemWhereSharp) {
  int sharp = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    ModelMaker maker(seed);
    DiscreteModel model;
    model.diagram = {
        .names = {"C", "X", "Y"}, .parents = {{}, {0}, {0, 1}}, .hidden_causes = {{1, 2}}};
    model.sizes = {2 + maker.below(2), 2 + maker.below(2), 2 + maker.below(2)};
    model.treatment = 1;
    model.outcome = 2;
    maker.populate(model, true);
    Problem problem = problem_of(model, model.law());
    problem.assumptions.all = {random_assumption(maker, model)};
    const Query query = query_of(problem, {.kind = static_cast<QueryKind>(maker.below(4))});
    Control control;
    const Answer closed = plan::closed_form_answer(problem, query, control);
    const Answer exact = make_exact_route(problem)->answer(query, control);
    if (exact.status == Status::falsified) {
      continue;
    }
    ASSERT_EQ(closed.status, Status::ok);
    const Interval outer = closed.effects[0].bounds;
    const Interval inner = exact.effects[0].bounds;
    EXPECT_LE(outer.low, inner.low + 1e-5);
    EXPECT_GE(outer.high, inner.high - 1e-5);
    if (closed.guarantee == Guarantee::sharp) {
      ++sharp;
      EXPECT_NEAR(outer.width(), inner.width(), 1e-4);
    }
  }
  EXPECT_GT(sharp, 150);
}

}  // namespace
}  // namespace acebound::testing
