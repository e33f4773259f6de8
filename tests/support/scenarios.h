#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "plan/fit.h"
#include "support/designs.h"

/// Simulated studies that a formula answers, each with its true effect.
namespace acebound::testing {

/// Columns named "weight" and "cluster" are the survey's. A cluster's rows are drawn together.
struct Scenario {
  std::string name;
  std::string graph;
  std::vector<std::string> names;  ///< the treatment is X and the outcome Y
  DrawRow draw;
  double truth = 0;
  std::vector<std::string> assumptions = {};
  QueryKind kind = QueryKind::ace;
  std::string where = {};

  [[nodiscard]] NamedColumns columns(int rows, std::uint64_t seed) const {
    Design design;
    design.names = names;
    design.draw = draw;
    return design.columns(rows, seed);
  }

  [[nodiscard]] Problem problem(const NamedColumns& table) const {
    ProblemOptions options;
    options.weights = std::ranges::count(names, "weight") > 0 ? "weight" : "";
    options.cluster = std::ranges::count(names, "cluster") > 0 ? "cluster" : "";
    if (names.front() == "site") {
      options.types["site"] = VariableType::categorical;
    }
    return make_problem(graph, table, "X", "Y", assumptions, options);
  }

  [[nodiscard]] Query query(const Problem& problem) const {
    return build_query(problem, {.kind = kind, .from = 0.0, .to = {1.0}, .where = where});
  }

  [[nodiscard]] Answer answer(const NamedColumns& table) const {
    Control control;
    const Fit fit(problem(table), control);
    return fit.answer(query(fit.problem()), control);
  }

  [[nodiscard]] Answer answer(int rows, std::uint64_t seed = 1) const {
    return answer(columns(rows, seed));
  }

  [[nodiscard]] Scenario asking(const std::string& label, QueryKind asked, double value,
                                const std::string& condition = "") const {
    Scenario changed = *this;
    changed.name += ", " + label;
    changed.kind = asked;
    changed.truth = value;
    changed.where = condition;
    return changed;
  }
};

/// The effect is 1 + G, and G does not move the treatment.
inline Scenario adjustment_scenario() {
  return {"adjustment",
          "{A B G} -> {X Y}; X -> Y",
          {"A", "B", "G", "X", "Y"},
          [](Dice& dice) {
            const double a = dice.normal();
            const double b = between(dice, -2, 2);
            const double g = dice.coin(0.5);
            const double x =
                dice.coin(logistic((0.6 * a) + std::sin(1.5 * b) - (0.3 * std::tanh(a * b))));
            return Row{a, b, g, x,
                       5 + (x * (1 + g)) + a + std::sin(1.5 * b) + (0.5 * a * b) + dice.normal()};
          },
          1.5};
}

inline Scenario dose_scenario() {
  return {"continuous treatment",
          "C -> {X Y}; X -> Y",
          {"C", "X", "Y"},
          [](Dice& dice) {
            const double c = between(dice, -1, 1);
            const double x = c + dice.normal();
            return Row{c, x, std::sin(x) + (2 * c) + (c * c) + (0.5 * x * c) + dice.normal()};
          },
          std::sin(1.0)};
}

inline Scenario thin_tails_scenario() {
  return {"continuous treatment, thin tails",
          "C -> {X Y}; X -> Y",
          {"C", "X", "Y"},
          [](Dice& dice) {
            const double c = dice.normal();
            const double x = c + dice.normal();
            return Row{c, x, x + c + (0.3 * x * c) + dice.normal()};
          },
          1};
}

inline Scenario front_door_scenario() {
  return {"front door",
          "C -> {X M Y}; X -> M -> Y; X <-> Y",
          {"C", "X", "M", "Y"},
          [](Dice& dice) {
            const double c = between(dice, -1, 1);
            const double u = dice.normal();
            const double x = dice.coin(logistic(c + (1.5 * u)));
            const double m = x + (0.5 * c) + dice.normal();
            return Row{c, x, m, (0.5 * m * m) + (2 * u) + c + dice.normal()};
          },
          0.5};
}

inline Scenario dose_front_door_scenario() {
  return {"front door, continuous treatment",
          "X -> M -> Y; X <-> Y",
          {"X", "M", "Y"},
          [](Dice& dice) {
            const double u = dice.normal();
            const double x = 0.5 + (0.7 * u) + (0.7 * dice.normal());
            const double m = (0.5 * x) + dice.normal();
            return Row{x, m, (2 * m) + u + (0.5 * u * u) + dice.normal()};
          },
          1};
}

inline Scenario napkin_scenario() {
  return {"napkin",
          "W -> Z -> X -> Y; W <-> X; W <-> Y",
          {"W", "Z", "X", "Y"},
          [](Dice& dice) {
            const double u = dice.coin(0.5);
            const double v = dice.coin(0.5);
            const double w = dice.coin(0.15 + (0.35 * (u + v)));
            const double z = dice.coin(0.3 + (0.4 * w));
            const double x = dice.coin(0.2 + (0.3 * (z + u)));
            return Row{w, z, x, dice.coin(0.1 + (0.3 * x) + (0.5 * v))};
          },
          0.3};
}

inline Scenario rare_event_scenario() {
  return {"rare events in strata",
          "C -> {X Y}; X -> Y",
          {"C", "X", "Y"},
          [](Dice& dice) {
            const double c = std::floor(4 * dice.uniform());
            const double x = dice.coin(0.1 + (0.1 * c));
            return Row{c, x, dice.coin(0.02 + (0.01 * c) + (0.02 * x))};
          },
          0.02,
          {"range(Y, 0, 1)"}};
}

inline Scenario instrument_scenario(double strength) {
  return {strength < 0.2 ? "weak instrument" : "linear instrument",
          "C -> {Z X Y}; Z -> X -> Y; X <-> Y",
          {"C", "Z", "X", "Y"},
          [strength](Dice& dice) {
            const double c = dice.normal();
            const double u = dice.normal();
            const double z = (0.5 * c) + dice.normal();
            const double x = (strength * z) + c + u + (0.5 * dice.normal());
            return Row{c, z, x, 10 + (2 * x) - c + (2 * u) + (std::abs(z) * dice.normal())};
          },
          2,
          {"linear(Y)"}};
}

inline Scenario chain_scenario() {
  return {"linear chain",
          "X -> M -> Y; X <-> Y",
          {"X", "M", "Y"},
          [](Dice& dice) {
            const double u = dice.normal();
            const double x = u + dice.normal();
            const double m = (0.8 * x) + dice.normal();
            return Row{x, m, (1.5 * m) + (2 * u) + dice.normal()};
          },
          1.2,
          {"linear"}};
}

inline Scenario complier_scenario() {
  return {"compliers",
          "C -> {Z X Y}; Z -> X -> Y; X <-> Y",
          {"C", "Z", "X", "Y"},
          [](Dice& dice) {
            const double c = between(dice, -1, 1);
            const double u = dice.uniform();
            const double z = dice.coin(logistic(c));
            const double x = u < 0.2 + (0.5 * z) ? 1 : 0;
            return Row{c, z, x, (4 * u * x) + (3 * u) + (c * c) + dice.normal()};
          },
          1.8,
          {"increasing(Z -> X)"},
          QueryKind::late};
}

/// The unseen outcomes are at their worst, so the truth lies at the lower bound.
inline Scenario manski_scenario() {
  return {"Manski, truth at a bound",
          "X -> Y; X <-> Y",
          {"X", "Y"},
          [](Dice& dice) { return Row{dice.coin(0.3), dice.uniform()}; },
          -0.5,
          {"range(Y, 0, 1)"}};
}

/// There is no confounding, so the truth lies at the upper bound.
inline Scenario selection_scenario() {
  return {"selection, truth at a bound",
          "X -> Y; X <-> Y",
          {"X", "Y"},
          [](Dice& dice) {
            const double x = dice.coin(0.4);
            return Row{x, (0.2 * x) + (0.5 * dice.uniform())};
          },
          0.2,
          {"range(Y, 0, 1)", "selection(X, positive)"}};
}

/// All five levels of Z tie at the lower bound.
inline Scenario monotone_instrument_scenario() {
  return {"monotone instrument, all levels tied",
          "Z -> {X Y}; X -> Y; X <-> Y",
          {"Z", "X", "Y"},
          [](Dice& dice) {
            return Row{std::floor(5 * dice.uniform()), dice.coin(0.5), dice.uniform()};
          },
          -0.5,
          {"range(Y, 0, 1)", "monotone_instrument(Z)"}};
}

/// The truth is the sharp upper bound for normal noise (Dorn and Guo 2022).
inline Scenario confounding_scenario() {
  Scenario scenario = adjustment_scenario();
  scenario.name = "limited confounding, truth at a bound";
  scenario.graph += "; X <-> Y";
  scenario.assumptions = {"confounding(X, 2)"};
  scenario.truth += 1.5 * 0.363600;
  return scenario;
}

/// Units with G = 1, whose effect is larger, are sampled three times as often.
inline Scenario weighted_scenario() {
  return {"sampling weights",
          "C -> {X Y}; X -> Y",
          {"C", "X", "Y", "weight"},
          [](Dice& dice) {
            const double g = dice.coin(0.75);
            const double c = dice.normal();
            const double x = dice.coin(logistic(0.7 * c));
            return Row{c, x, (x * (1 + (2 * g))) + c + dice.normal(), 3 - (2 * g)};
          },
          2};
}

/// Thirty clusters, each with its own level and its own effect.
inline Scenario clustered_scenario() {
  return {"30 clusters",
          "C -> {X Y}; X -> Y",
          {"C", "X", "Y", "cluster"},
          [shocks = std::vector<double>()](Dice& dice) mutable {
            while (shocks.size() < 60) {
              shocks.push_back(dice.normal());
            }
            const auto cluster = static_cast<std::size_t>(30 * dice.uniform());
            const double c = dice.normal() + (0.5 * shocks[cluster]);
            const double x = dice.coin(logistic(0.7 * c));
            const double y = (x * (1 + shocks[30 + cluster])) + c + dice.normal();
            return Row{c, x, y, static_cast<double>(cluster)};
          },
          1};
}

/// Each of 40 sites has its own odds of treatment and its own level.
inline Scenario sites_scenario() {
  return {"40 sites",
          "site -> {X Y}; X -> Y",
          {"site", "X", "Y"},
          [](Dice& dice) {
            const double site = std::floor(40 * dice.uniform());
            const double pull = std::sin(site * site);
            const double x = dice.coin(logistic(pull));
            return Row{site, x, x + (2 * pull) + dice.normal()};
          },
          1};
}

/// Three adjustment sets and a front door, which the fit test compares.
inline Scenario redundant_scenario(bool is_binary) {
  return {is_binary ? "four formulas" : "four formulas, continuous treatment",
          "Z -> X -> M -> Y; C -> {X Y}; P -> Y",
          {"Z", "C", "P", "X", "M", "Y"},
          [is_binary](Dice& dice) {
            const double z = dice.normal();
            const double c = between(dice, -1, 1);
            const double p = dice.normal();
            const double x =
                is_binary ? dice.coin(logistic((2 * z) + c)) : z + c + (0.7 * dice.normal());
            const double m = (2 * x) + dice.normal();
            return Row{z, c, p, x, m, (0.5 * m) + std::exp(c) + std::abs(p) + dice.normal()};
          },
          1};
}

inline std::vector<Scenario> all_scenarios() {
  const Scenario adjusted = adjustment_scenario();
  return {adjusted,
          adjusted.asking("att", QueryKind::att, 1.5),
          adjusted.asking("mean", QueryKind::mean, 6.5),
          adjusted.asking("ratio", QueryKind::ratio, 1.3),
          adjusted.asking("subgroup", QueryKind::ace, 2, "G == 1"),
          sites_scenario(),
          dose_scenario(),
          thin_tails_scenario(),
          front_door_scenario(),
          dose_front_door_scenario(),
          redundant_scenario(true),
          redundant_scenario(false),
          napkin_scenario(),
          rare_event_scenario(),
          instrument_scenario(1),
          instrument_scenario(1).asking("mean", QueryKind::mean, 12),
          instrument_scenario(1).asking("ratio", QueryKind::ratio, 1.2),
          instrument_scenario(0.03),
          chain_scenario(),
          complier_scenario(),
          manski_scenario(),
          selection_scenario(),
          monotone_instrument_scenario(),
          confounding_scenario(),
          weighted_scenario(),
          clustered_scenario()};
}

}  // namespace acebound::testing
