#pragma once

#include <gtest/gtest.h>

#include "plan/fit.h"
#include "support/designs.h"

namespace acebound::testing {

inline Answer ask(const Problem& problem, const Query& query, int threads = 2) {
  Control control(threads);
  return Fit(problem, control).answer(query, control);
}

inline Effect effect_of(const Design& design, const NamedColumns& table, Settings settings = {}) {
  const Answer answer = ask(design.problem(table, settings), design.query());
  EXPECT_EQ(answer.status, Status::ok);
  EXPECT_EQ(answer.method, Method::adversarial);
  return answer.effects.at(0);
}

inline void expect_near(const Interval& found, const Interval& wanted, double tolerance) {
  EXPECT_NEAR(found.low, wanted.low, tolerance);
  EXPECT_NEAR(found.high, wanted.high, tolerance);
}

inline Design family(const Threshold& shape, std::uint64_t seed = 1) {
  Dice dice(seed);
  return threshold_design(shape, dice);
}

inline Design five_variables(bool is_linear, std::uint64_t seed = 1) {
  Dice dice(seed);
  return five_variable_design(is_linear, dice);
}

inline Design linear_instrument(std::uint64_t seed = 1) {
  Dice dice(seed);
  return linear_instrument_design(dice);
}

/// A confounded dose with an instrument, and a bounded outcome whose slope is at most 0.25.
inline Design dose() {
  Design design;
  design.graph = "Z -> X -> Y; X <-> Y";
  design.names = {"Z", "X", "Y"};
  design.assumptions = {"range(Y, 0, 1)", "slope(X -> Y, 0.25)", "increasing(X -> Y)"};
  design.draw = [](Dice& dice) {
    const double z = dice.coin(0.5);
    const double hidden = dice.normal();
    const double x = (2 * z) - 1 + (hidden / 3);
    return Row{z, x, logistic((0.8 * x) + hidden)};
  };
  design.from = -1;
  for (int step = -600; step <= 600; ++step) {
    const double hidden = step / 100.0;
    const double density = std::exp(-hidden * hidden / 2) / std::sqrt(2 * std::numbers::pi);
    design.truth += (logistic(hidden + 0.8) - logistic(hidden - 0.8)) * density / 100;
  }
  return design;
}

/// Education on income, with mediators that share its hidden cause, as in the Adult census data.
inline Design census() {
  Design design;
  design.graph = "U [latent]; age <-> sex; {age sex U} -> {X hours Y}; X -> {hours Y}; hours -> Y";
  design.names = {"age", "sex", "X", "hours", "Y"};
  design.draw = [](Dice& dice) {
    const double age = dice.normal();
    const double sex = dice.coin(logistic(age / 3));
    const double hidden = dice.normal();
    const double x = std::clamp(std::round(2 + (hidden / 2) + (age / 2) + dice.normal()), 0.0, 4.0);
    const double hours = x + hidden + dice.normal();
    return Row{age, sex, x, hours, dice.coin(logistic((hours / 3) + sex + hidden - 2))};
  };
  design.from = 1;
  design.to = 3;
  return design;
}

inline const std::vector<double>& column(const NamedColumns& table, const std::string& name) {
  return std::ranges::find(table, name, &NamedColumns::value_type::first)->second;
}

template <typename Term>
double mean_of(std::size_t rows, const Term& term) {
  double total = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    total += term(row);
  }
  return total / static_cast<double>(rows);
}

inline double covariance(const std::vector<double>& left, const std::vector<double>& right) {
  const std::size_t rows = left.size();
  return mean_of(rows, [&](std::size_t row) { return left[row] * right[row]; }) -
         (mean_of(rows, [&](std::size_t row) { return left[row]; }) *
          mean_of(rows, [&](std::size_t row) { return right[row]; }));
}

}  // namespace acebound::testing
