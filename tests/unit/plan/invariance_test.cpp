#include <gtest/gtest.h>

#include "support/hard_scenarios.h"

namespace acebound::testing {
namespace {

/// The largest move of a bound or a confidence limit, as a share of the interval's width.
double movement(const Scenario& scenario, const std::function<void(NamedColumns&)>& recode) {
  double largest = 0;
  for (int seed = 1; seed <= 3; ++seed) {
    NamedColumns table = scenario.columns(1200, seed);
    const Effect before = scenario.answer(table).effects.at(0);
    recode(table);
    const Effect after = scenario.answer(table).effects.at(0);
    for (const auto interval : {&Effect::bounds, &Effect::confidence}) {
      for (const auto end : {&Interval::low, &Interval::high}) {
        largest = std::max(largest, std::abs((after.*interval).*end - (before.*interval).*end) /
                                        before.confidence.width());
      }
    }
  }
  return largest;
}

std::vector<Scenario> fitted_scenarios() {
  return {adjustment_scenario(),  dose_scenario(),  front_door_scenario(),
          complier_scenario(),    sites_scenario(), confounding_scenario(),
          weak_overlap_scenario()};
}

TEST(Invariance, TheOrderOfRowsMovesNothing) {
  for (const Scenario& scenario : {adjustment_scenario(), dose_front_door_scenario()}) {
    EXPECT_EQ(movement(scenario,
                       [](NamedColumns& table) {
                         for (auto& column : table) {
                           std::ranges::reverse(column.second);
                         }
                       }),
              0);
  }
}

TEST(Invariance, RelabellingOrReversingACovariateMovesNothingMuch) {
  const auto recode = [](NamedColumns& table) {
    for (auto& [name, values] : table) {
      for (double& value : values) {
        if (name == "site") {
          value = std::fmod((7 * value) + 3, 40);
        } else if (name != "X" && name != "Y" && name != "Z") {
          value = 5 - (1000 * value);
        }
      }
    }
  };
  for (const Scenario& scenario : fitted_scenarios()) {
    EXPECT_LT(movement(scenario, recode), 0.01) << scenario.name;
  }
}

TEST(Invariance, SwappingTheArmsAndNegatingTheOutcomeMovesNothingMuch) {
  const auto recode = [](NamedColumns& table) {
    for (auto& [name, values] : table) {
      for (double& value : values) {
        value = name == "X" || name == "Y" || name == "Z" ? 1 - value : value;
      }
    }
  };
  for (const Scenario& scenario : fitted_scenarios()) {
    EXPECT_LT(movement(scenario, recode), 0.01) << scenario.name;
  }
}

}  // namespace
}  // namespace acebound::testing
