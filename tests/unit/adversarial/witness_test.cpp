#include <gtest/gtest.h>

#include <map>

#include "unit/adversarial/searching.h"

namespace acebound::testing {
namespace {

constexpr int data_rows = 6000;
constexpr std::size_t drawn_rows = 30000;

/// The largest gap between two samples' distribution functions.
double kolmogorov_distance(std::vector<double> left, std::vector<double> right) {
  std::ranges::sort(left);
  std::ranges::sort(right);
  const auto share = [](const std::vector<double>& sorted, double value) {
    return static_cast<double>(std::ranges::upper_bound(sorted, value) - sorted.begin()) /
           static_cast<double>(sorted.size());
  };
  double distance = 0;
  for (const double value : left) {
    distance = std::max(distance, std::abs(share(left, value) - share(right, value)));
  }
  return distance;
}

std::vector<double> projection(const NamedColumns& table, const Row& direction) {
  std::vector<double> projected(table.front().second.size());
  for (std::size_t index = 0; index < table.size(); ++index) {
    for (std::size_t row = 0; row < projected.size(); ++row) {
      projected[row] += direction[index] * table[index].second[row];
    }
  }
  return projected;
}

/// Two laws that agree on every projection are the same (Cramer and Wold).
void expect_same_law(const NamedColumns& data, const NamedColumns& drawn) {
  Dice dice(7);
  for (int trial = 0; trial < 10; ++trial) {
    Row direction(data.size());
    std::ranges::generate(direction, [&] { return dice.normal(); });
    EXPECT_LT(kolmogorov_distance(projection(data, direction), projection(drawn, direction)), 0.02);
  }
}

struct Drawn {
  NamedColumns rows;
  std::vector<double> from;
  std::vector<double> to;
};

/// Draws the witness of each bound, makes the checks that all share, and hands it to `check`.
void for_each_witness(const Design& design, const std::function<void(const Drawn&)>& check) {
  const NamedColumns data = design.columns(data_rows, 3);
  const Problem problem = design.problem(data);
  Control control(2);
  const Fit fit(problem, control);
  const Interval bounds = fit.answer(design.query(), control).effects.at(0).bounds;
  const auto [least, most] = std::ranges::minmax(column(data, "Y"));
  for (const Side side : {Side::lower, Side::upper}) {
    const Witness witness = fit.witness(design.query(), side, drawn_rows, control);
    Drawn drawn{.rows = {}, .from = witness.outcome_from, .to = witness.outcome_to};
    for (const std::string& name : design.names) {
      const auto place = std::ranges::find(problem.diagram.names, name);
      drawn.rows.emplace_back(name, witness.columns.at(place - problem.diagram.names.begin()));
    }
    expect_same_law(data, drawn.rows);
    EXPECT_NEAR(
        mean_of(drawn_rows, [&](std::size_t row) { return drawn.to[row] - drawn.from[row]; }),
        side == Side::lower ? bounds.low : bounds.high, 0.02 * (most - least));
    const auto& x = column(drawn.rows, "X");
    const auto& y = column(drawn.rows, "Y");
    EXPECT_EQ(mean_of(drawn_rows,
                      [&](std::size_t row) {
                        return (x[row] == design.to && drawn.to[row] != y[row]) ||
                               (x[row] == design.from && drawn.from[row] != y[row]);
                      }),
              0);
    check(drawn);
  }
}

/// A model with this graph gives its units their outcomes without regard to the instrument.
void expect_blind_to_instrument(const Drawn& drawn) {
  const auto& z = column(drawn.rows, "Z");
  for (const std::vector<double>* outcome : {&drawn.from, &drawn.to}) {
    const double scale = std::sqrt(covariance(z, z) * covariance(*outcome, *outcome));
    EXPECT_LT(std::abs(covariance(z, *outcome)) / scale, 0.04);
  }
}

TEST(Witness, OfALinearInstrumentHasOneSlopeAndExogenousNoise) {
  for_each_witness(linear_instrument(), [](const Drawn& drawn) {
    expect_blind_to_instrument(drawn);
    const auto& x = column(drawn.rows, "X");
    const auto& y = column(drawn.rows, "Y");
    const double slope = drawn.to[0] - drawn.from[0];
    EXPECT_LT(mean_of(drawn_rows,
                      [&](std::size_t row) {
                        return std::abs(drawn.from[row] + (slope * x[row]) - y[row]) +
                               std::abs(drawn.to[row] - drawn.from[row] - slope);
                      }),
              1e-9);
  });
}

TEST(Witness, OfTheFiveVariableGraphIsBlindToTheInstrument) {
  for_each_witness(five_variables(true), expect_blind_to_instrument);
  for_each_witness(five_variables(false), expect_blind_to_instrument);
}

TEST(Witness, OfCensusDataHasBinaryOutcomes) {
  for_each_witness(census(), [](const Drawn& drawn) {
    for (const std::vector<double>* outcome : {&drawn.from, &drawn.to}) {
      EXPECT_TRUE(std::ranges::all_of(*outcome, [](double y) { return y == 0 || y == 1; }));
    }
  });
}

TEST(Witness, OfADiscreteInstrumentReplaysTheDataAtEachLevel) {
  for_each_witness(family({.binary_outcome = true}), [](const Drawn& drawn) {
    const auto& z = column(drawn.rows, "Z");
    for (const double from : {0, 1}) {
      for (const double to : {0, 1}) {
        const auto share_at = [&](double level) {
          return mean_of(drawn_rows,
                         [&](std::size_t row) {
                           return z[row] == level && drawn.from[row] == from && drawn.to[row] == to;
                         }) /
                 mean_of(drawn_rows, [&](std::size_t row) { return z[row] == level; });
        };
        EXPECT_NEAR(share_at(0), share_at(1), 0.015);
      }
    }
  });
}

TEST(Witness, OfABoundedOutcomeIsBlindToTheInstrument) {
  for_each_witness(family({}), expect_blind_to_instrument);
}

TEST(Witness, OfAContinuousInstrumentIsBlindToIt) {
  for_each_witness(family({.continuous_instrument = true}), expect_blind_to_instrument);
}

TEST(Witness, UnderPositiveSelectionHasRisingMeans) {
  Dice dice(1);
  for_each_witness(selection_design(dice), [](const Drawn& drawn) {
    EXPECT_GT(covariance(column(drawn.rows, "X"), drawn.from), -2e-3);
    EXPECT_GT(covariance(column(drawn.rows, "X"), drawn.to), -2e-3);
  });
}

TEST(Witness, OfADoseObeysItsRangeSlopeAndSign) {
  const Design design = dose();
  for_each_witness(design, [&](const Drawn& drawn) {
    expect_blind_to_instrument(drawn);
    const auto& x = column(drawn.rows, "X");
    const auto& y = column(drawn.rows, "Y");
    const auto breaks = [](double run, double rise) {
      return rise * run < -1e-9 || std::abs(rise) > (0.25 * std::abs(run)) + 1e-9;
    };
    EXPECT_EQ(mean_of(drawn_rows,
                      [&](std::size_t row) {
                        const auto [low, high] = std::minmax(drawn.from[row], drawn.to[row]);
                        return low < 0 || high > 1 ||
                               breaks(design.to - design.from, drawn.to[row] - drawn.from[row]) ||
                               breaks(design.to - x[row], drawn.to[row] - y[row]) ||
                               breaks(design.from - x[row], drawn.from[row] - y[row]);
                      }),
              0);
  });
}

}  // namespace
}  // namespace acebound::testing
