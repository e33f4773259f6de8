#include <gtest/gtest.h>

#include <map>
#include <ranges>

#include "adversarial/curves.h"
#include "unit/adversarial/searching.h"

namespace acebound::testing {
namespace {

/// No polynomial may score more than the best vertex, under a score that bends only on the grid.
TEST(Forms, TheVerticesHoldTheBestPolynomial) {
  const std::vector<double> grid = {0, 0.5, 1};
  for (int seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const adversarial::Curves curves{
        .degree = 1 + (seed % 3),
        .nodes = {-1, 0.2, 1, 2},
        .reach = {.low = 0, .high = 1},
        .slope = seed % 2 == 0 ? Interval() : Interval{.low = 0, .high = 0.4}};
    const double input = seed % 7 == 0 ? 1 : between(dice, -2, 2);
    const double value = seed % 5 == 0 ? 0 : dice.uniform();
    Row tilts(2 * curves.nodes.size());
    std::ranges::generate(tilts, [&] { return dice.normal(); });
    const auto score = [&](const Row& heights) {
      double total = 0;
      for (std::size_t node = 0; node < heights.size(); ++node) {
        total += (tilts[2 * node] * heights[node]) +
                 (tilts[(2 * node) + 1] * std::abs(heights[node] - 0.5));
      }
      return total;
    };
    const double best = score(std::ranges::max(curves.through(input, value, {4, grid}), {}, score));
    for (int trial = 0; trial < 500; ++trial) {
      Row terms = {value == 0 ? -dice.uniform() : value};
      for (int power = 0; power < curves.degree; ++power) {
        terms.push_back(dice.normal() * std::exp(dice.normal() - 1));
      }
      std::map<double, double> points = {{input, value}};
      Row heights;
      for (const double node : curves.nodes) {
        double height = 0;
        for (const double term : std::views::reverse(terms)) {
          height = (height * (node - input)) + term;
        }
        heights.push_back(points[node] = std::clamp(height, 0.0, 1.0));
      }
      const auto breaks_limit = [&](const auto& left, const auto& right) {
        const double slope = (right.second - left.second) / (right.first - left.first);
        return slope < curves.slope.low || slope > curves.slope.high;
      };
      if (std::ranges::adjacent_find(points, breaks_limit) == points.end()) {
        ASSERT_LE(score(heights), best + 1e-6) << "seed " << seed;
      }
    }
  }
}

/// Each unit has its own line, and its slope is confounded with its dose.
Design lines(bool has_levels) {
  Design design;
  design.graph = "Z -> X -> Y; X <-> Y";
  design.names = {"Z", "X", "Y"};
  design.assumptions = {"range(Y, -1, 2)"};
  design.draw = [=](Dice& dice) {
    const double z = dice.coin(0.5);
    const double hidden = dice.uniform();
    const double dose = (1.5 * z) + hidden + dice.uniform();
    const double x = has_levels ? std::floor(dose) : dose;
    return Row{z, x, (hidden / 2) + (x * hidden / 5) + (dice.uniform() / 10)};
  };
  design.from = 0;
  design.to = 3;
  design.truth = 0.3;
  return design;
}

TEST(Forms, ALineThroughEachRowHasItsClosedForm) {
  Design design = lines(false);
  design.graph = "Z; X -> Y; X <-> Y";
  design.from = 1;
  design.to = 1.5;
  design.assumptions.emplace_back("polynomial(X -> Y, 1)");
  const NamedColumns table = design.columns(500, 1);
  const std::vector<double>& x = column(table, "X");
  const std::vector<double>& y = column(table, "Y");
  // From beyond both values, a line does best when it just reaches the range's end at the further.
  const double most = mean_of(500, [&](std::size_t row) {
    return x[row] > 1.5 ? (y[row] + 1) * 0.5 / (x[row] - 1)
                        : (x[row] < 1 ? (2 - y[row]) * 0.5 / (1.5 - x[row]) : 3);
  });
  EXPECT_NEAR(effect_of(design, table).bounds.high, most, 1e-6);
}

TEST(Forms, APolynomialAndAnInstrumentNarrowTheBounds) {
  for (const bool has_levels : {true, false}) {
    Design design = lines(has_levels);
    design.assumptions.emplace_back("slope(X -> Y, inf)");
    const NamedColumns table = design.columns(2000, 1);
    const double free = effect_of(design, table).bounds.width();
    design.assumptions.back() = "polynomial(X -> Y, 1)";
    const Answer answer = ask(design.problem(table), design.query());
    const Effect& effect = answer.effects.at(0);
    EXPECT_TRUE(answer.notes.empty());
    EXPECT_LT(effect.bounds.width(), 0.6 * free);
    EXPECT_LT(effect.confidence.low, design.truth);
    EXPECT_GT(effect.confidence.high, design.truth);
  }
}

TEST(Forms, AnUnidentifiedLineHasOneSlopeForAllUnits) {
  Design design = linear_instrument();
  design.graph = "Z; X -> Y; X <-> Y";
  design.assumptions.emplace_back("slope(X -> Y, 3)");
  const NamedColumns table = design.columns(2000, 1);
  const auto mean = [&](const char* name) {
    return mean_of(2000, [&](std::size_t row) { return column(table, name)[row]; });
  };
  Query query = design.query();
  query.kind = QueryKind::mean;
  const double reach = 3 * std::abs(design.to - mean("X"));
  const Interval bounds = ask(design.problem(table), query).effects.at(0).bounds;
  EXPECT_LE(bounds.low, mean("Y") - (0.98 * reach));
  expect_near(bounds, {.low = mean("Y") - reach, .high = mean("Y") + reach}, 0.1 * reach);
}

TEST(Forms, UnequalVarianceDoesNotContradictAnUnidentifiedAdditiveOutcome) {
  Design design = lines(true);
  design.assumptions = {"range(Y, -3, 3)", "additive(Y)"};
  design.draw = [](Dice& dice) {
    const double z = dice.coin(0.5);
    const double x = std::floor(z + (3 * dice.uniform()));
    return Row{z, x, (x / 10) + ((0.01 + z) * between(dice, -2, 2))};
  };
  const Effect effect = effect_of(design, design.columns(3000, 1));
  EXPECT_LT(effect.bounds.low, design.truth);
  EXPECT_GT(effect.bounds.high, design.truth);
}

}  // namespace
}  // namespace acebound::testing
