#include <gtest/gtest.h>

#include "adversarial/adversarial.h"
#include "exact/exact.h"
#include "support/error.h"
#include "support/population_truths.h"
#include "unit/adversarial/searching.h"

namespace acebound::testing {
namespace {

/// An assumption of this kind that the model obeys, if there is one.
std::optional<Assumption> true_assumption(const DiscreteModel& model, AssumptionKind kind,
                                          int seed) {
  Assumption assumption{
      .kind = kind, .variable = model.treatment, .range = {}, .number = 1, .text = "it"};
  if (kind == AssumptionKind::confounding) {
    assumption.variable = seed % 4 == 0 ? seed % model.outcome : model.treatment;
    assumption.number = model.sizes[assumption.variable] == 2
                            ? true_confounding(model, assumption.variable)
                            : infinity;
    return std::isfinite(assumption.number) ? std::optional(assumption) : std::nullopt;
  }
  if (kind == AssumptionKind::monotone_instrument) {
    assumption.variable = 0;
  } else if (!is_ordered(model, model.treatment, 1)) {
    assumption.number = -1;
  }
  return is_ordered(model, assumption.variable, assumption.number) &&
                 (kind == AssumptionKind::selection || model.treatment > 0)
             ? std::optional(assumption)
             : std::nullopt;
}

/// Nothing if the route refuses.
std::optional<Answer> answer_of(const Route& route, const Query& query) {
  Control control(2);
  try {
    return route.answer(query, control);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// On exact laws the bounds must hold the true effect and the exact route's models. Returns the
/// number of trials in which the assumption narrows them, and of those in which they are sharp.
std::pair<int, int> check_random_models(AssumptionKind kind, int trials) {
  int narrowed = 0;
  int sharp = 0;
  for (int seed = 0, done = 0; done < trials; ++seed) {
    ModelMaker maker(seed);
    DiscreteModel model = maker.graph(2 + (seed % 3), 1 + (seed % 2));
    maker.populate(model, seed % 5 > 0);
    const std::optional<Assumption> assumption = true_assumption(model, kind, seed);
    const ModelQuery asked{
        .kind = std::array{QueryKind::ace, QueryKind::mean, QueryKind::att}.at(seed / 6 % 3)};
    Problem problem = problem_of(model, model.law());
    problem.settings.time_limit = 0.01;
    const Query query = query_of(problem, asked);
    const auto plain =
        assumption ? answer_of(*make_adversarial_route(problem), query) : std::nullopt;
    if (!assumption || !plain || plain->effects.at(0).bounds.width() < 0.01) {
      continue;
    }
    problem.assumptions.all = {*assumption};
    const std::optional<Answer> answer = answer_of(*make_adversarial_route(problem), query);
    if (!answer) {
      EXPECT_NE(assumption->variable, model.treatment) << "seed " << seed;
      continue;
    }
    ++done;
    EXPECT_EQ(answer->status, Status::ok) << "seed " << seed;
    const Interval found = answer->effects.at(0).bounds;
    const double truth = true_effect(model, asked).value_or(infinity);
    Interval reached{.low = truth, .high = truth};
    const std::optional<Answer> exact = answer_of(*make_exact_route(problem), query);
    if (exact && exact->guarantee == Guarantee::sharp) {
      reached = reached.joined(exact->effects.at(0).bounds);
    }
    EXPECT_LE(found.low, reached.low + 4e-3) << "seed " << seed;
    EXPECT_GE(found.high, reached.high - 4e-3) << "seed " << seed;
    // With more variables, the assumption's terms can crowd others out of the critic.
    if (model.diagram.size() < 4) {
      EXPECT_LE(found.width(), plain->effects.at(0).bounds.width() + 4e-3) << "seed " << seed;
    }
    if (found.width() < plain->effects.at(0).bounds.width() - 0.02) {
      ++narrowed;
      sharp += found.width() < reached.width() + 0.01 ? 1 : 0;
    }
  }
  return {narrowed, sharp};
}

TEST(Population, RandomModelsAreHeldUnderEachAssumption) {
  for (const AssumptionKind kind : {AssumptionKind::confounding, AssumptionKind::selection,
                                    AssumptionKind::monotone_instrument}) {
    const auto [narrowed, sharp] = check_random_models(kind, 40);
    EXPECT_GE(narrowed, 5);
    EXPECT_GE(sharp, 0.8 * narrowed);
  }
}

TEST(Population, LimitedConfoundingWithCovariatesNearsItsClosedForm) {
  Dice dice(1);
  const Design design = limited_confounding_design(dice);
  const Effect effect = effect_of(design, design.columns(3000, 1));
  EXPECT_LE(effect.confidence.low, design.sharp.low);
  EXPECT_GE(effect.confidence.high, design.sharp.high);
  expect_near(effect.bounds, design.sharp, 0.15 * design.sharp.width());
}

TEST(Population, ConfoundingRunsFromAdjustmentToManskisBounds) {
  Design design = family({});
  design.graph = "Z; X -> Y; X <-> Y";
  const NamedColumns table = design.columns(1000, 1);
  const Interval manski = effect_of(design, table).bounds;
  design.assumptions.emplace_back("confounding(X, 1e6)");
  expect_near(effect_of(design, table).bounds, manski, 0.05);
  design.assumptions.back() = "confounding(X, 1)";
  const std::vector<double>& x = column(table, "X");
  const double difference = covariance(x, column(table, "Y")) / covariance(x, x);
  expect_near(effect_of(design, table).bounds, {.low = difference, .high = difference}, 0.005);
}

TEST(Population, ConfoundingAndAnInstrumentNarrowMoreThanEitherAlone) {
  Design design;
  design.graph = "Z -> X -> Y; X <-> Y";
  design.names = {"Z", "X", "Y"};
  design.assumptions = {"range(Y, 0, 1)"};
  design.draw = [](Dice& dice) {
    const double z = dice.coin(0.5);
    const double hidden = dice.coin(0.5);
    const double x = dice.coin(logistic((2 * z) + hidden - 1.5));
    return Row{z, x, (0.2 * x) + (0.3 * hidden) + (dice.uniform() / 2)};
  };
  const NamedColumns table = design.columns(3000, 1);
  const double instrument_alone = effect_of(design, table).bounds.width();
  design.assumptions.emplace_back("confounding(X, 3)");
  const Interval both = effect_of(design, table).bounds;
  design.graph += "; Z -> Y";
  EXPECT_LT(both.width(),
            0.9 * std::min(instrument_alone, effect_of(design, table).bounds.width()));
  EXPECT_LT(both.low, 0.2);
  EXPECT_GT(both.high, 0.2);
}

TEST(Population, ConfoundingBesideAnArmThatCannotTakeTheTreatment) {
  Design design;
  design.graph = "Z -> X -> Y; X <-> Y";
  design.names = {"Z", "X", "Y"};
  design.assumptions = {"range(Y, 0, 1)", "confounding(X, 2)"};
  design.draw = [](Dice& dice) {
    const double z = dice.coin(0.6);
    const double x = z * dice.coin(0.6);
    return Row{z, x, (0.2 * x) + (0.8 * dice.uniform())};
  };
  const Effect effect = effect_of(design, design.columns(1000, 1));
  EXPECT_LT(effect.bounds.width(), 0.15);
  EXPECT_LT(effect.confidence.low, 0.2);
  EXPECT_GT(effect.confidence.high, 0.2);
}

TEST(Population, SelectionGivesManskiAndPeppersBounds) {
  Dice dice(1);
  const Design design = selection_design(dice);
  expect_near(effect_of(design, design.columns(6000, 1)).bounds, design.sharp, 0.02);
}

/// The instrument adds as much to every unit's outcome as the limit allows.
Design imperfect_instrument(bool is_binary) {
  Design design;
  design.graph = "C -> {Z X Y}; Z -> {X Y}; X -> Y; X <-> Y";
  design.names = {"C", "Z", "X", "Y"};
  design.assumptions = {"range(Y, 0, 1)"};
  design.draw = [=](Dice& dice) {
    const double c = is_binary ? dice.coin(0.5) : dice.normal();
    const double z = dice.coin(logistic(c / 2));
    const double hidden = dice.uniform();
    const double x = hidden < 0.1 + (0.8 * z) ? 1 : 0;
    const double y = (0.1 * z) + (0.3 * x) + (0.3 * hidden) + (0.3 * dice.uniform());
    return Row{c, z, x, is_binary ? dice.coin(y) : y};
  };
  design.truth = 0.3;
  return design;
}

TEST(Population, ASignedDirectEdgeOnATableGivesTheExactRoutesBounds) {
  Design design = imperfect_instrument(true);
  design.assumptions.emplace_back("increasing(Z -> Y)");
  const NamedColumns table = design.columns(4000, 1);
  Control control;
  const Interval exact =
      make_exact_route(design.problem(table))->answer(design.query(), control).effects.at(0).bounds;
  EXPECT_LT(exact.width(), 0.9);
  expect_near(effect_of(design, table).bounds, exact, 3e-3);
}

TEST(Population, ALimitedDirectEdgeLeavesAnInstrumentMostOfItsWorth) {
  Design design = imperfect_instrument(false);
  design.assumptions.emplace_back("slope(Z -> Y, 0.1)");
  const Answer answer = ask(design.problem(design.columns(2000, 1)), design.query());
  EXPECT_TRUE(answer.notes.empty());
  const Interval bounds = answer.effects.at(0).bounds;
  EXPECT_LT(bounds.width(), 0.5);
  EXPECT_LT(bounds.low, design.truth);
  EXPECT_GT(bounds.high, design.truth);
}

TEST(Population, AContradictedTrendIsNamed) {
  Design design;
  design.graph = "Z -> {X Y}; X -> Y; X <-> Y";
  design.names = {"Z", "X", "Y"};
  design.assumptions = {"monotone_instrument(Z)"};
  design.draw = [](Dice& dice) {
    const double z = dice.coin(0.5);
    return Row{z, dice.coin(0.9), dice.coin(0.8 - (0.6 * z))};
  };
  const Answer answer = ask(design.problem(design.columns(2000, 1)), design.query());
  EXPECT_EQ(answer.status, Status::falsified);
  EXPECT_EQ(answer.fit.constraint, "monotone_instrument(Z)");
}

}  // namespace
}  // namespace acebound::testing
