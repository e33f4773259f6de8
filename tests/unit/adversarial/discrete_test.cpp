#include <gtest/gtest.h>

#include "adversarial/adversarial.h"
#include "exact/exact.h"
#include "support/discrete_models.h"

namespace acebound::testing {
namespace {

TEST(Search, HoldsTheTrueEffectOfRandomDiscreteModels) {
  int narrowed = 0;
  for (int seed = 0; seed < 200; ++seed) {
    ModelMaker maker(seed);
    DiscreteModel model = maker.graph(3 + (seed % 3), 1 + (seed % 4));
    maker.populate(model, seed % 3 > 0);
    const Problem problem = problem_of(model, model.law());
    ModelQuery asked;
    asked.kind = std::array{QueryKind::ace, QueryKind::ace, QueryKind::mean, QueryKind::att,
                            QueryKind::ace}[seed % 5];
    asked.subgroup = seed % 5 == 4 && model.treatment > 0 ? 0 : -1;
    const std::optional<double> truth = true_effect(model, asked);
    if (!truth) {
      continue;
    }
    Control control(2);
    const Answer answer =
        make_adversarial_route(problem)->answer(query_of(problem, asked), control);
    ASSERT_EQ(answer.status, Status::ok) << "seed " << seed;
    const Interval bounds = answer.effects.at(0).bounds;
    EXPECT_LE(bounds.low, *truth + 2e-3) << "seed " << seed;
    EXPECT_GE(bounds.high, *truth - 2e-3) << "seed " << seed;
    narrowed += bounds.width() < 0.5 ? 1 : 0;
  }
  EXPECT_GT(narrowed, 80);
}

/// The exact route is the oracle. Its best models are real, so the search must reach them.
TEST(Search, ReachesTheExactRoutesModelsUnderSeparateHiddenCauses) {
  const std::vector<Diagram> diagrams = {
      {{"Z", "X", "Y"}, {{}, {0}, {1}}, {{0, 1}, {0, 2}}},
      {{"W", "Z", "X", "Y"}, {{}, {0}, {1}, {2}}, {{0, 2}, {0, 3}}},
      {{"X", "M", "Y"}, {{}, {0}, {1}}, {{0, 1}, {0, 2}}}};
  for (int seed = 0; seed < 12; ++seed) {
    DiscreteModel model;
    model.diagram = diagrams[seed % diagrams.size()];
    model.sizes.assign(model.diagram.names.size(), 2);
    model.treatment =
        static_cast<int>(std::ranges::find(model.diagram.names, "X") - model.diagram.names.begin());
    model.outcome = model.diagram.size() - 1;
    ModelMaker(seed).populate(model, true);
    Problem problem = problem_of(model, model.law());
    problem.settings.time_limit = 0.1;
    for (const QueryKind kind : {QueryKind::ace, QueryKind::ratio}) {
      const Query query = query_of(problem, {.kind = kind});
      Control control(2);
      const Effect exact = make_exact_route(problem)->answer(query, control).effects.at(0);
      const Interval reached = exact.attained.value_or(exact.bounds);
      const Interval found =
          make_adversarial_route(problem)->answer(query, control).effects.at(0).bounds;
      const double slack = 0.005 * std::max(exact.bounds.high, 1.0);
      EXPECT_LE(found.low, reached.low + slack) << "seed " << seed;
      EXPECT_GE(found.high, reached.high - slack) << "seed " << seed;
      EXPECT_LE(found.width(), exact.bounds.width() + (2 * slack)) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace acebound::testing
