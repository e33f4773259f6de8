// On the exact laws of random models that obey them, each assumption's formula holds the truth.
#include <gtest/gtest.h>

#include "graph/criteria.h"
#include "plan/closed_form.h"
#include "plan/complier.h"
#include "support/discrete_models.h"

namespace acebound::testing {
namespace {

constexpr double tolerance = 1e-7;

/// Returns assumptions that hold in the model, which it may change; none if it cannot.
using Stater = std::function<std::vector<Assumption>(DiscreteModel&, ModelMaker&)>;

/// The weighted mean of `value` among the units with each `key`.
template <typename Key, typename Value>
auto means_by(const DiscreteModel& model, const Key& key, const Value& value) {
  std::map<std::invoke_result_t<Key, Unit>, double> means;
  auto sizes = means;
  for (const Unit& unit : model.units) {
    means[key(unit)] += unit.weight * value(unit);
    sizes[key(unit)] += unit.weight;
  }
  for (auto& [group, mean] : means) {
    mean /= sizes[group];
  }
  return means;
}

std::vector<Assumption> trend_if_true(const DiscreteModel& model, const Assumption& trend) {
  for (int level = 0; level < model.sizes[model.treatment]; ++level) {
    const auto means = means_by(
        model, [&](const Unit& unit) { return model.run(unit)[trend.variable]; },
        [&](const Unit& unit) { return trend.number * model.outcome_under(unit, level); });
    if (!std::ranges::is_sorted(means, {}, [](const auto& entry) { return entry.second; })) {
      return {};
    }
  }
  return {trend};
}

std::vector<Assumption> selection(DiscreteModel& model, ModelMaker& maker) {
  return trend_if_true(model, {.kind = AssumptionKind::selection,
                               .variable = model.treatment,
                               .number = (2.0 * maker.below(2)) - 1});
}

std::vector<Assumption> monotone_instrument(DiscreteModel& model, ModelMaker& maker) {
  if (model.treatment == 0) {
    return {};
  }
  return trend_if_true(model, {.kind = AssumptionKind::monotone_instrument,
                               .variable = maker.below(model.treatment),
                               .number = 1});
}

std::vector<Assumption> confounding(DiscreteModel& model, ModelMaker& /*maker*/) {
  const auto context = [&](const Unit& unit) {
    return model.setting(model.treatment, model.run(unit));
  };
  const auto taken = [&](const Unit& unit) { return model.run(unit)[model.treatment]; };
  const auto seen = means_by(model, context, taken);
  const auto log_odds = [](double chance) { return std::log(chance / (1 - chance)); };
  double largest = 0;
  for (const auto& [place, chance] : means_by(
           model, [&](const Unit& unit) { return std::pair(context(unit), unit.hidden); }, taken)) {
    if (model.sizes[model.treatment] != 2 || chance < 1e-9 || chance > 1 - 1e-9) {
      return {};
    }
    largest = std::max(largest, std::abs(log_odds(chance) - log_odds(seen.at(place.first))));
  }
  return {{.kind = AssumptionKind::confounding,
           .variable = model.treatment,
           .number = std::exp(largest)}};
}

Assumption limit_edge(DiscreteModel& model, int parent, int child, AssumptionKind kind) {
  const bool is_slope = kind == AssumptionKind::slope;
  for (Unit& unit : model.units) {
    limit_steps(model, parent, child, is_slope ? -1 : 0, is_slope ? 1 : 9, unit.responses[child]);
  }
  return {.kind = kind, .variable = child, .parent = parent, .number = 1};
}

/// Z is an instrument given C; with `leaks` it is unconfounded and has an edge to the outcome.
DiscreteModel instrument_model(ModelMaker& maker, bool leaks) {
  DiscreteModel model;
  model.diagram = {.names = {"C", "Z", "X", "Y"},
                   .parents = {{}, {0}, {0, 1}, {0, 2}},
                   .hidden_causes = {{2, 3}}};
  if (leaks) {
    model.diagram.parents[1] = {};
    model.diagram.parents[3] = {0, 1, 2};
  }
  model.sizes = {2, 2, 2, 2 + maker.below(3)};
  model.treatment = 2;
  model.outcome = 3;
  return model;
}

std::vector<Assumption> imperfect_instrument(DiscreteModel& model, ModelMaker& maker) {
  model = instrument_model(maker, true);
  maker.populate(model, maker.below(2) == 0);
  return {limit_edge(model, 1, 3,
                     maker.below(2) == 0 ? AssumptionKind::slope : AssumptionKind::increasing)};
}

/// Returns how many of the trials the assumptions narrowed.
int narrowed_by(const Stater& state, int trials) {
  int narrowed = 0;
  for (std::uint64_t seed = 0; trials > 0; ++seed) {
    ModelMaker maker(seed);
    DiscreteModel model = maker.graph(3 + maker.below(2), 1 + maker.below(2));
    maker.populate(model, seed % 4 > 0);
    const std::vector<Assumption> stated = state(model, maker);
    const ModelQuery asked{
        .kind = static_cast<QueryKind>(maker.below(4)),
        .subgroup = maker.below(2) == 0 && model.treatment > 0 ? maker.below(model.treatment) : -1};
    const std::optional<double> truth = true_effect(model, asked);
    if (stated.empty() || !truth) {
      continue;
    }
    --trials;
    SCOPED_TRACE(seed);
    Problem problem = problem_of(
        model, seed % 3 == 0 ? maker.with_missing(model.law(), model.outcome) : model.law());
    const Query query = query_of(problem, asked);
    Control control;
    const Interval free = plan::closed_form_answer(problem, query, control).effects.at(0).bounds;
    problem.assumptions.all = stated;
    const Interval bounds = plan::closed_form_answer(problem, query, control).effects.at(0).bounds;
    EXPECT_TRUE(
        std::ranges::is_sorted(std::array{free.low - tolerance, bounds.low, *truth + tolerance}));
    EXPECT_TRUE(
        std::ranges::is_sorted(std::array{*truth - tolerance, bounds.high, free.high + tolerance}));
    narrowed += bounds.width() < free.width() - 1e-3 ? 1 : 0;
  }
  return narrowed;
}

TEST(RandomAssumptions, Selection) { EXPECT_GT(narrowed_by(selection, 100), 40); }

TEST(RandomAssumptions, AMonotoneInstrument) {
  EXPECT_GT(narrowed_by(monotone_instrument, 100), 5);
}

TEST(RandomAssumptions, LimitedConfounding) { EXPECT_GT(narrowed_by(confounding, 100), 40); }

TEST(RandomAssumptions, AnImperfectInstrument) {
  EXPECT_GT(narrowed_by(imperfect_instrument, 100), 10);
}

TEST(RandomAssumptions, SeveralAtOnce) {
  const Stater all = [](DiscreteModel& model, ModelMaker& maker) {
    std::vector<Assumption> stated = imperfect_instrument(model, maker);
    stated.push_back(limit_edge(model, 2, 3, AssumptionKind::increasing));
    for (const auto& state : {selection, monotone_instrument, confounding}) {
      std::ranges::copy(state(model, maker), std::back_inserter(stated));
    }
    // The second limit may have undone the first.
    stated.erase(stated.begin());
    return stated;
  };
  EXPECT_GT(narrowed_by(all, 60), 30);
}

TEST(RandomAssumptions, TheComplierEffectIsAPointWithNoDefiersAndBoundedOtherwise) {
  int points = 0;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    ModelMaker maker(seed);
    DiscreteModel model = instrument_model(maker, false);
    maker.populate(model, true);
    std::vector<Assumption> stated;
    if (seed % 2 == 0) {
      stated = {limit_edge(model, 1, 2, AssumptionKind::increasing)};
    }
    const ModelQuery asked{
        .kind = QueryKind::late, .subgroup = maker.below(2) - 1, .instrument = 1};
    const std::optional<double> truth = true_effect(model, asked);
    if (!truth) {
      continue;
    }
    const bool has_gaps = seed % 3 == 0;
    Problem problem =
        problem_of(model, has_gaps ? maker.with_missing(model.law(), model.outcome) : model.law());
    problem.assumptions.all = stated;
    const Query query = query_of(problem, asked);
    Control control;
    const Interval bounds = plan::complier_answer(problem, query, control).effects.at(0).bounds;
    EXPECT_LE(bounds.low, *truth + tolerance);
    EXPECT_GE(bounds.high, *truth - tolerance);
    EXPECT_TRUE(stated.empty() || has_gaps || bounds.width() == 0);
    points += bounds.width() == 0 ? 1 : 0;
  }
  EXPECT_GT(points, 20);
}

}  // namespace
}  // namespace acebound::testing
