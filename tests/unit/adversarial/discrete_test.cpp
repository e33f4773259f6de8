#include <gtest/gtest.h>

#include "adversarial/adversarial.h"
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

}  // namespace
}  // namespace acebound::testing
