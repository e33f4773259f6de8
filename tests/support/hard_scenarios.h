#pragma once

#include "support/scenarios.h"

/// Studies on which a formula is easily too narrow.
namespace acebound::testing {

/// Everyone in a small part of the covariates' space is treated, and would have done far better
/// than the rest anyway. The effect is 1.
inline Scenario island_scenario(const std::string& name,
                                const std::function<bool(Dice&, Row&)>& is_inside) {
  return {name,
          "{A B C} -> {X Y}; X -> Y",
          {"A", "B", "C", "X", "Y"},
          [is_inside](Dice& dice) {
            Row row = {dice.normal(), dice.normal(), dice.normal()};
            const double island = is_inside(dice, row) ? 1 : 0;
            const double x = std::max(island, dice.coin(logistic((0.5 * row[2]) - 0.5)));
            const double y = x + std::tanh(row[0]) + row[2] + (8 * island) + dice.normal();
            return Row{row[0], row[1], row[2], x, y};
          },
          1,
          {},
          QueryKind::att};
}

inline Scenario far_island_scenario() {
  return island_scenario("far island, att", [](Dice& dice, Row& row) {
    const double island = dice.coin(0.004);
    row[0] += 8 * island;
    return island > 0;
  });
}

inline Scenario corner_island_scenario(double edge = 1.2) {
  return island_scenario("corner island, att",
                         [edge](Dice&, Row& row) { return row[0] > edge && row[1] < -edge; });
}

/// Only the treated reach a far group of the mediator's values.
inline Scenario mediator_island_scenario() {
  return {"front door, island",
          "X -> M -> Y; X <-> Y",
          {"X", "M", "Y"},
          [](Dice& dice) {
            const double u = dice.coin(0.5);
            const double x = dice.coin(0.1 + (0.8 * u));
            const double island = x * dice.coin(0.01);
            const double m = (0.5 * x) + (9 * island) + dice.normal();
            return Row{x, m, ((1 - island) * m) + (island * 20 * (u - 0.5)) + u + dice.normal()};
          },
          0.495};
}

inline Scenario weak_overlap_scenario() {
  return {"weak overlap",
          "C -> {X Y}; X -> Y",
          {"C", "X", "Y"},
          [](Dice& dice) {
            const double c = dice.normal();
            const double x = dice.coin(logistic(2 * c));
            return Row{c, x, (x * (1 + (c * c))) + std::exp(0.5 * c) + dice.normal()};
          },
          2};
}

inline Scenario skewed_outcome_scenario() {
  return {"skewed outcome",
          "C -> {X Y}; X -> Y",
          {"C", "X", "Y"},
          [](Dice& dice) {
            const double c = between(dice, -1, 1);
            const double x = dice.coin(logistic(c - 1));
            return Row{c, x, c + ((1 + (3 * x)) * std::exp(dice.normal() - 0.5))};
          },
          3};
}

/// One observation can carry the slope.
inline Scenario leverage_scenario() {
  return {"linear, long-tailed treatment",
          "X -> Y",
          {"X", "Y"},
          [](Dice& dice) {
            const double x = std::exp(1.2 * dice.normal());
            return Row{x, x * (1 + dice.normal())};
          },
          1,
          {"linear"}};
}

/// A few units have the instrument, and they are the noisy ones.
inline Scenario rare_instrument_scenario() {
  return {"rare instrument",
          "Z -> X -> Y; X <-> Y",
          {"Z", "X", "Y"},
          [row = 0](Dice& dice) mutable {
            const double z = ++row % 25 == 0 ? 1 : 0;
            const double u = dice.normal();
            const double x = (3 * z) + u + (0.5 * dice.normal());
            return Row{z, x, x + u + ((1 + (4 * z)) * dice.normal())};
          },
          1,
          {"linear(Y)"}};
}

/// Outcomes at an end of the range go missing just where the upper bound puts them.
inline Scenario linear_gaps_scenario() {
  return {"linear, missing outcomes, truth at a bound",
          "Z -> X -> Y; X <-> Y",
          {"Z", "X", "Y"},
          [](Dice& dice) {
            const double z = dice.coin(0.5);
            const double u = dice.uniform();
            const double x = u < 0.2 + (0.6 * z) ? 1 : 0;
            const bool is_extreme = dice.coin(0.1) > 0;
            const double high = dice.coin(0.5 + (0.2 * (x - 0.5)));
            const double y = is_extreme ? high : (0.2 * x) + (0.4 * u) + (0.4 * dice.uniform());
            return Row{z, x, is_extreme && high == z ? std::nan("") : y};
          },
          0.2,
          {"linear(Y)", "range(Y, 0, 1)"}};
}

/// The unseen outcomes outside the subgroup are as high as can be, and those in it as low as
/// `selection` then allows.
inline Scenario subgroup_selection_scenario() {
  return {"selection, subgroup, truth at a bound",
          "G -> {X Y}; X -> Y; X <-> Y",
          {"G", "X", "Y"},
          [](Dice& dice) { return Row{dice.coin(0.8), dice.coin(0.5), dice.uniform()}; },
          -0.125,
          {"range(Y, 0, 1)", "selection(X, negative)"},
          QueryKind::ace,
          "G == 1"};
}

inline std::vector<Scenario> hard_scenarios() {
  return {far_island_scenario(),   corner_island_scenario(),  mediator_island_scenario(),
          weak_overlap_scenario(), skewed_outcome_scenario(), rare_instrument_scenario(),
          leverage_scenario(),     linear_gaps_scenario(),    subgroup_selection_scenario()};
}

}  // namespace acebound::testing
