#include "estimate/propensity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace acebound::estimate {
namespace {

constexpr int grid_points = 1024;
constexpr double grid_reach = 4;

/// Squeezes standardised noise of any size onto the grid.
double grid_place(double noise) {
  const double squeezed =
      std::isinf(noise) ? std::copysign(1, noise) : noise / (grid_reach + std::abs(noise));
  return (squeezed + 1) / 2 * (grid_points - 1);
}

Values smoothed_distribution(const Tally& noise, double observations) {
  Values masses = Values::Zero(grid_points);
  for (const auto& [value, weight] : noise) {
    masses[std::lround(grid_place(value))] += weight;
  }
  const double bandwidth =
      std::max(grid_place(0.5 * std::pow(observations, -0.2)) - grid_place(0), 1.0);
  const auto reach = static_cast<int>(4 * bandwidth);
  const Values kernel =
      (-(Values::LinSpaced((2 * reach) + 1, -reach, reach) / bandwidth).square() / 2).exp();
  Values padded = Values::Zero(grid_points + (2 * reach));
  for (int point = 0; point < grid_points; ++point) {
    padded.segment(point, kernel.size()) += masses[point] * kernel;
  }
  const Values density = padded.segment(reach, grid_points);
  Values below(grid_points);
  std::partial_sum(density.begin(), density.end(), below.begin());
  return (below - density / 2) / density.sum();
}

double interpolated(const Values& table, double place) {
  const int point = std::min(static_cast<int>(place), grid_points - 2);
  return table[point] + ((place - point) * (table[point + 1] - table[point]));
}

/// From halfway to the next value below the exposed, to halfway to the next above.
Interval window_of(const std::vector<double>& taken, const Flags& exposed) {
  const Interval inner{.low = exposed.select(view(taken), infinity).minCoeff(),
                       .high = exposed.select(view(taken), -infinity).maxCoeff()};
  Interval outer;
  for (const double value : taken) {
    outer.low = std::max(outer.low, value < inner.low ? value : -infinity);
    outer.high = std::min(outer.high, value > inner.high ? value : infinity);
  }
  return {.low = (outer.low + inner.low) / 2, .high = (outer.high + inner.high) / 2};
}

/// A logistic curve goes on falling where the true propensity levels off. The held-out rows show
/// this: those in its tail are exposed more often than it says, at a rate above `least` that the
/// very lowest do not contradict.
bool tail_is_too_low(const Sample& sample, const Flags& exposed, const Chances& chances,
                     const ByRow& least) {
  constexpr double missed_by_chance = 3;
  struct Tail {
    double multiple = 1;  ///< of `least`, under which its rows lie
    double seen = 0;
    double fitted = 0;
    double due = 0;  ///< at the rate `least`
  };
  std::array<Tail, 5> tails = {
      {{.multiple = 1}, {.multiple = 3}, {.multiple = 6}, {.multiple = 12}, {.multiple = 24}}};
  for (Eigen::Index row = 0; row < exposed.size(); ++row) {
    const double unit = least(row);
    for (Tail& tail : tails) {
      if (chances(row) < tail.multiple * unit) {
        tail.seen += exposed[row] ? sample.counts[row] : 0;
        tail.fitted += chances(row) * sample.counts[row];
        tail.due += unit * sample.counts[row];
      }
    }
  }
  const Tail& lowest = tails.front();
  return std::ranges::any_of(tails, [&](const Tail& tail) {
    return tail.seen >= std::max({2.0, tail.due, tail.fitted + (1.5 * std::sqrt(tail.fitted))}) &&
           lowest.seen + missed_by_chance >= tail.seen / tail.due * lowest.due;
  });
}

/// Whether so few rows are low that one overshooting term can have put them there.
bool is_a_handful(const Sample& sample, const Flags& low, const Flags& exposed) {
  constexpr double most_rows = 10;
  constexpr double most_share = 0.005;
  const double smaller_arm = std::min(share(sample, exposed), share(sample, !exposed));
  return count(sample, low) <= most_rows && share(sample, low) <= most_share * smaller_arm;
}

}  // namespace

Chances::Chances(ByRow recipe, Eigen::ArrayXf values)
    : values_(values.size() > 0 ? std::make_shared<const Eigen::ArrayXf>(std::move(values))
                                : nullptr),
      recipe_(std::move(recipe)) {}

Chances Chances::unstored() const {
  Chances other = *this;
  other.values_ = nullptr;
  return other;
}

Chances Chances::complement() const {
  Chances other = *this;
  other.is_complement_ = !is_complement_;
  return other;
}

void Overlap::record(double open_share, bool any_strays, double propensity) {
  failed_share = std::max(failed_share, std::min(open_share, 1.0));
  has_strays = has_strays || any_strays;
  smallest_propensity = std::min(smallest_propensity, propensity);
}

Propensity::Propensity(const Problem& problem, VariableSet covariates, Control& control)
    : problem_(problem),
      control_(control),
      covariates_(std::move(covariates)),
      regressor_(problem, covariates_, control) {}

Chances Propensity::fitted(const Flags& exposed) const {
  const ByRow predictor = regressor_.predictor(
      regressor_.fit([&](Eigen::Index row) { return exposed[row] ? 1.0 : 0.0; }));
  // A cell's mean is as quickly looked up as stored.
  return Chances(predictor, regressor_.uses_cells()
                                ? Eigen::ArrayXf()
                                : tabulated<float>(exposed.size(), predictor, control_));
}

Propensity::Doses Propensity::fit_doses() const {
  const Sample& sample = *problem_.sample;
  const Variable& treatment = problem_.variable(problem_.treatment);
  Doses doses;
  doses.seen = treatment.observed_range();
  const auto dose = [&](Eigen::Index row) {
    return (treatment.values[row] - doses.seen.low) / doses.seen.width();
  };
  doses.centres = regressor_.unit_means(dose);
  const auto noise = [&](Eigen::Index row) { return dose(row) - doses.centres[row]; };
  doses.spreads = regressor_.spreads(noise);
  doses.below = smoothed_distribution(
      tally_of(sample, [&](Eigen::Index row) { return noise(row) / doses.spreads[row]; }),
      sample.effective_size());
  return doses;
}

Chances Propensity::from_doses(const Flags& exposed) {
  if (!doses_) {
    doses_ = std::make_shared<const Doses>(fit_doses());
  }
  const Interval window = window_of(problem_.variable(problem_.treatment).values, exposed);
  const double low = (window.low - doses_->seen.low) / doses_->seen.width();
  const double high = (window.high - doses_->seen.low) / doses_->seen.width();
  const auto in_window = [doses = doses_, low, high](Eigen::Index row) {
    const auto below = [&](double dose) {
      return interpolated(doses->below,
                          grid_place((dose - doses->centres[row]) / doses->spreads[row]));
    };
    return static_cast<float>(std::max(below(high) - below(low), 1e-9));
  };
  Eigen::ArrayXf values(exposed.size());
  double total = 0;
  for (Eigen::Index row = 0; row < values.size(); ++row) {
    values[row] = in_window(row);
    total += problem_.sample->weights[row] * values[row];
  }
  const auto scale = static_cast<float>(share(*problem_.sample, exposed) / total);
  values = (values * scale).min(1);
  return Chances(
      [in_window, scale](Eigen::Index row) { return std::min(in_window(row) * scale, 1.0F); },
      std::move(values));
}

Chances Propensity::operator()(const Flags& exposed) {
  const Variable& treatment = problem_.variable(problem_.treatment);
  if (regressor_.uses_cells() || !exposed.any() || exposed.all()) {
    return fitted(exposed);
  }
  if (treatment.levels.size() == 2) {
    const Flags second = view(treatment.values) == treatment.levels[1];
    const Chances& chances = second_level_ ? *second_level_ : second_level_.emplace(fitted(second));
    return exposed[0] == second[0] ? chances : chances.complement();
  }
  if (treatment.is_discrete()) {
    return fitted(exposed);
  }
  // One model of the doses serves every window, unless a window's own rows contradict it.
  const Chances guess = from_doses(exposed);
  const ByRow target = [&](Eigen::Index row) { return exposed[row] ? 1.0 : 0.0; };
  const ByRow variance = [&](Eigen::Index row) { return guess(row) * (1.01 - guess(row)); };
  return regressor_.is_explained(target, guess, variance) ? guess : fitted(exposed);
}

Lack Propensity::lack(const Flags& exposed, const Chances& chances, const ByRow& least,
                      const Flags& odd) {
  const Sample& sample = *problem_.sample;
  const Eigen::Index rows = exposed.size();
  const bool is_fitted = !regressor_.uses_cells();
  Lack lack{.open = Flags(rows), .stray = Flags::Constant(rows, false), .rare = Flags(rows)};
  double least_seen = infinity;
  for (Eigen::Index row = 0; row < rows; ++row) {
    lack.open[row] = is_fitted ? chances(row) < least(row) : chances(row) == 0;
    lack.smallest_propensity = std::min(lack.smallest_propensity, chances(row));
    least_seen = std::min(least_seen, exposed[row] && !lack.open[row] ? chances(row) : infinity);
  }
  if (std::isinf(least_seen)) {
    lack.open.setConstant(true);
  } else if (is_fitted) {
    const Islands& islands = islands_ ? *islands_ : islands_.emplace(sample, covariates_);
    const Islands::Found found = islands.without(exposed, chances, odd, control_);
    const Flags remote = islands.remote_from(exposed);
    lack.stray = lack.open || remote || found.suspect;
    if (lack.open.any() && (is_a_handful(sample, lack.open, exposed) ||
                            tail_is_too_low(sample, exposed, chances, least))) {
      lack.open = lack.open && remote;
    }
    lack.open = lack.open || found.clear;
    lack.stray = lack.stray && !lack.open;
  }
  for (Eigen::Index row = 0; row < rows; ++row) {
    lack.rare[row] = chances(row) < least_seen && !lack.holds(row);
  }
  return lack;
}

}  // namespace acebound::estimate
