#include "support/mixed_models.h"

#include <gtest/gtest.h>

namespace acebound::testing {
namespace {

TEST(MixedModels, ADoseWithADiscreteOutcomeAndNoCovariates) {
  Design design;
  design.names = {"X", "Y"};
  design.draw = [](Dice& dice) {
    const double x = dice.normal();
    return Row{x, dice.coin(logistic(x))};
  };
  Control control;
  const Fit fit(make_problem("X -> Y", design.columns(4000, 1), "X", "Y"), control);
  const Answer answer = fit.answer(design.query(), control);
  ASSERT_EQ(answer.status, Status::ok);
  EXPECT_NEAR(answer.effects.at(0).bounds.low, logistic(1) - 0.5, 0.06);
}

TEST(MixedModels, RandomStudiesGetOrderedIntervalsThatHoldTheTruth) {
  int answered = 0;
  int missed = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const auto trial = MixedModel(seed, 2).run(200, {.time_limit = 0});
    if (!trial) {
      continue;
    }
    ++answered;
    ASSERT_NE(trial->answer.status, Status::falsified) << trial->answer.fit.constraint;
    const Effect& effect = trial->answer.effects.at(0);
    EXPECT_TRUE(effect.confidence.low <= effect.bounds.low &&
                effect.bounds.low <= effect.bounds.high &&
                effect.bounds.high <= effect.confidence.high);
    missed += misses_truth(*trial) ? 1 : 0;
  }
  EXPECT_GT(answered, 140);
  EXPECT_LE(missed, answered / 20);
}

}  // namespace
}  // namespace acebound::testing
