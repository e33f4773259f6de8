#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "support/problems.h"
#include "unit/simulation.h"

/// Families of causal models with continuous variables, whose sharp bounds are known.
namespace acebound::testing {

struct Design {
  std::string graph;
  std::vector<std::string> names;  ///< the treatment is X and the outcome Y
  DrawRow draw;
  std::vector<std::string> assumptions;
  double from = 0;
  double to = 1;
  double truth = 0;
  Interval sharp;  ///< in the population

  [[nodiscard]] NamedColumns columns(int rows, std::uint64_t seed) const {
    Dice dice(seed);
    NamedColumns table;
    for (const std::string& name : names) {
      table.emplace_back(name, std::vector<double>());
    }
    for (int row = 0; row < rows; ++row) {
      const Row values = draw(dice);
      for (std::size_t column = 0; column < values.size(); ++column) {
        table[column].second.push_back(values[column]);
      }
    }
    return table;
  }

  [[nodiscard]] Problem problem(const NamedColumns& table, Settings settings = {}) const {
    ProblemOptions options;
    options.settings = settings;
    options.settings.method = MethodChoice::adversarial;
    return make_problem(graph, table, "X", "Y", assumptions, options);
  }

  [[nodiscard]] Query query() const {
    Query query;
    query.from = from;
    query.to = {to};
    return query;
  }
};

inline double between(Dice& dice, double low, double high) {
  return std::lerp(low, high, dice.uniform());
}

/// A unit takes the treatment when its hidden resistance is below a threshold that the instrument
/// moves. No one then defies the instrument within a covariate value, and the sharp bounds leave
/// free only those who never, or always, take it (Heckman and Vytlacil 2001).
struct Threshold {
  bool continuous_instrument = false;
  bool binary_outcome = false;
  int covariates = 0;
  /// Gives the free units their worst outcomes, which puts the true effect at the lower bound.
  bool truth_at_bound = false;
};

struct Person {
  Row covariates;
  double resistance = 0;
  double least = 0;  ///< the thresholds at the instrument's two ends
  double most = 0;
  double untreated = 0;
  double treated = 0;
};

inline std::function<Person(Dice&)> random_population(const Threshold& shape, Dice& dice) {
  const double low = between(dice, -2.5, -0.5);
  const double high = between(dice, 0.5, 2.5);
  const double effect = between(dice, -1.5, 1.5);
  const double confounding = between(dice, -3, 3);
  const double skew = between(dice, 1, 3);
  return [=](Dice& own) {
    Person drawn;
    for (int index = 0; index < shape.covariates; ++index) {
      drawn.covariates.push_back(index % 3 == 2 ? own.coin(0.4) : own.normal());
    }
    const double shift = shape.covariates > 1 ? drawn.covariates[1] / 2 : 0;
    drawn.resistance = own.uniform();
    drawn.least = logistic(low + shift);
    drawn.most = logistic(high + shift);
    const auto outcome = [&](double treatment) {
      const double level = logistic(
          (effect * treatment) + (confounding * (drawn.resistance - 0.5)) + shift + own.normal());
      return shape.binary_outcome ? own.coin(level) : std::pow(level, skew);
    };
    drawn.untreated = shape.truth_at_bound && drawn.resistance < drawn.least ? 1 : outcome(0);
    drawn.treated = shape.truth_at_bound && drawn.resistance > drawn.most ? 0 : outcome(1);
    return drawn;
  };
}

inline Design threshold_design(const Threshold& shape, Dice& dice) {
  const auto person = random_population(shape, dice);
  const double turn = between(dice, -0.7, 0.7);
  Design design;
  design.graph = "Z -> X -> Y; X <-> Y";
  for (int index = 0; index < shape.covariates; ++index) {
    design.names.push_back("C" + std::to_string(index));
    design.graph += "; " + design.names.back() + " -> {Z X Y}";
  }
  design.names.insert(design.names.end(), {"Z", "X", "Y"});
  design.assumptions = {"range(Y, 0, 1)"};
  design.draw = [=](Dice& own) {
    const Person drawn = person(own);
    const double first = shape.covariates > 0 ? drawn.covariates[0] : 0;
    const double z = shape.continuous_instrument ? own.uniform() : own.coin(logistic(first / 2));
    // The instrument's direction turns with the first covariate, and its pull levels off at the
    // ends.
    const double push = shape.covariates > 0 && first > turn ? 1 - z : z;
    const double eased = (1 - std::cos(std::numbers::pi * push)) / 2;
    const double x = drawn.resistance < std::lerp(drawn.least, drawn.most, eased) ? 1 : 0;
    Row row = drawn.covariates;
    row.insert(row.end(), {z, x, x > 0 ? drawn.treated : drawn.untreated});
    return row;
  };
  constexpr int people = 400000;
  design.sharp = {.low = 0, .high = 0};
  for (int count = 0; count < people; ++count) {
    const Person drawn = person(dice);
    const bool never = drawn.resistance > drawn.most;
    const bool always = drawn.resistance < drawn.least;
    design.truth += (drawn.treated - drawn.untreated) / people;
    design.sharp.low += ((never ? 0 : drawn.treated) - (always ? 1 : drawn.untreated)) / people;
    design.sharp.high += ((never ? 1 : drawn.treated) - (always ? 0 : drawn.untreated)) / people;
  }
  return design;
}

/// Linear equations with an instrument and noise whose variance grows with it.
inline Design linear_instrument_design(Dice& dice) {
  const double pull = between(dice, 0.3, 1.5);
  const double slope = between(dice, -2, 2);
  const double confounding = between(dice, -2, 2);
  Design design;
  design.graph = "Z -> X -> Y; X <-> Y";
  design.names = {"Z", "X", "Y"};
  design.assumptions = {"linear"};
  design.draw = [=](Dice& own) {
    const double z = own.normal();
    const double hidden = own.normal();
    const double x = (pull * z) + hidden + own.normal();
    return Row{z, x, (slope * x) + (confounding * hidden) + ((1 + std::abs(z)) * own.normal())};
  };
  design.truth = slope;
  design.sharp = {.low = slope, .high = slope};
  return design;
}

/// The five-variable graph of Hu et al. (2021). Y is additive in W and V, so the effect is a point.
inline Design five_variable_design(bool is_linear, Dice& dice) {
  const double curve = is_linear ? 0 : between(dice, -0.7, 0.7);
  const double wave = is_linear ? 0 : between(dice, -1, 1);
  const double slope = between(dice, 0.3, 1);
  const double confounding = between(dice, 0.1, 1);
  const auto response = [=](double x) {
    return (slope * x) + (curve * x * x) + (wave * std::sin(x));
  };
  Design design;
  design.graph = "Z -> X -> W -> Y; V -> Y; X <-> V; W <-> V";
  design.names = {"Z", "X", "W", "V", "Y"};
  design.assumptions = is_linear ? std::vector<std::string>{"linear"} : std::vector<std::string>();
  design.draw = [=](Dice& own) {
    const double first = confounding * own.normal();
    const double second = confounding * own.normal();
    const double z = between(own, -3, 3);
    const double x = (0.8 * z) + first + (0.3 * own.normal());
    const double w = response(x) + second + (0.3 * own.normal());
    const double v = first - second + (0.3 * own.normal());
    return Row{z, x, w, v, (0.6 * w) + (0.7 * v) + (0.3 * own.normal())};
  };
  design.to = between(dice, 0.5, 2);
  design.truth = 0.6 * response(design.to);
  design.sharp = {.low = design.truth, .high = design.truth};
  return design;
}

/// Limited confounding beside covariates that act nonlinearly. With normal noise the sharp bounds
/// have a closed form (Dorn and Guo 2023), and the true effect is put at the lower one.
inline Design limited_confounding_design(Dice& dice) {
  const double effect = between(dice, -1, 1);
  const double noise = between(dice, 0.3, 1);
  const double pull = between(dice, -1, 1);
  constexpr double factor = 2;
  constexpr double density_at_two_thirds = 0.363600;  // the normal's, at that quantile
  Design design;
  design.graph = "{C D} -> {X Y}; X -> Y; X <-> Y";
  design.names = {"C", "D", "X", "Y"};
  design.assumptions = {"confounding(X, 2)"};
  design.draw = [=](Dice& own) {
    const double c = own.normal();
    const double d = own.coin(0.4);
    const double x = own.coin(logistic((pull * c) + d - 0.5));
    return Row{c, d, x, (effect * x) + std::sin(c) + (c * d) + (noise * own.normal())};
  };
  const double reach = noise * (factor - (1 / factor)) * density_at_two_thirds;
  design.sharp = {.low = effect - reach, .high = effect + reach};
  design.truth = design.sharp.low;
  return design;
}

/// Positive selection that only just holds: three doses are given at random, so the true effect is
/// the upper bound.
inline Design selection_design(Dice& dice) {
  const double effect = between(dice, -0.2, 0.2);
  Design design;
  design.graph = "X -> Y; X <-> Y";
  design.names = {"X", "Y"};
  design.assumptions = {"range(Y, 0, 1)", "selection(X, positive)"};
  design.draw = [=](Dice& own) {
    const double x = std::floor(3 * own.uniform());
    return Row{x, 0.5 + (effect * (x - 1)) + between(own, -0.3, 0.3)};
  };
  design.to = 2;
  design.truth = 2 * effect;
  design.sharp = {.low = (2 * (effect - 1)) / 3, .high = design.truth};
  return design;
}

/// An instrument that everyone follows, and that also adds as much to the outcome as its limit
/// allows. That puts the true effect at the lower bound.
inline Design imperfect_instrument_design(Dice& dice) {
  const double direct = between(dice, 0.05, 0.2);
  Design design;
  design.graph = "Z -> {X Y}; X -> Y; X <-> Y";
  design.names = {"Z", "X", "Y"};
  design.assumptions = {"range(Y, -1, 2)", "slope(Z -> Y, " + std::to_string(direct) + ")"};
  design.truth = between(dice, -0.3, 0.3);
  design.draw = [=, effect = design.truth](Dice& own) {
    const double z = own.coin(0.5);
    return Row{z, z, ((direct + effect) * z) + std::pow(own.uniform(), 2)};
  };
  design.sharp = {.low = design.truth, .high = design.truth + (2 * direct)};
  return design;
}

struct Family {
  std::string name;
  std::function<Design(Dice&)> make;
};

inline std::vector<Family> families() {
  const auto threshold = [](Threshold shape) {
    return [shape](Dice& dice) { return threshold_design(shape, dice); };
  };
  return {
      {"linear-instrument", linear_instrument_design},
      {"truth-at-bound", threshold({.truth_at_bound = true})},
      {"covariates", threshold({.binary_outcome = true, .covariates = 2, .truth_at_bound = true})},
      {"five-variable", [](Dice& dice) { return five_variable_design(false, dice); }},
      {"continuous-instrument", threshold({.continuous_instrument = true, .truth_at_bound = true})},
      {"30-covariates", threshold({.covariates = 30, .truth_at_bound = true})},
      {"limited-confounding", limited_confounding_design},
      {"selection", selection_design},
      {"imperfect-instrument", imperfect_instrument_design},
  };
}

}  // namespace acebound::testing
