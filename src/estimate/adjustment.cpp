#include "estimate/adjustment.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "estimate/manski.h"

namespace acebound::estimate {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();
constexpr double ramp_errors = 4;

/// In each cell, the least value with no more than `tail` of the weight above it, NaN apart.
Values cell_quantiles(const Sample& sample, const Cells& cells, const ByRow& values, double tail) {
  if (cells.count == 1) {
    return Values::Constant(1, quantile(tally_of(sample, values), 1 - tail));
  }
  std::vector<std::pair<double, int>> sorted;
  Values room = Values::Zero(cells.count);
  for (int row = 0; row < std::ssize(sample.weights); ++row) {
    if (const double value = values(row); !std::isnan(value)) {
      sorted.emplace_back(-value, row);
      room[cells.of(row)] += tail * sample.weights[row];
    }
  }
  std::ranges::sort(sorted);
  Values quantiles = Values::Zero(cells.count);
  for (const auto& [negated, row] : sorted) {
    if (const int cell = cells.of(row); room[cell] >= 0) {
      quantiles[cell] = -negated;
      room[cell] -= sample.weights[row];
    }
  }
  return quantiles;
}

/// The outcome on a scale from 0 to 1 that rises toward the bound sought, with its gaps at 1.
struct Upward {
  ByRow outcome;  ///< NaN outside the exposed
  ByRow fitted;
  const Eigen::ArrayXf& spreads;  ///< empty if cells or two values make them needless
};

/// The upper `tail` quantile of the outcome given the covariates.
ByRow upper_quantiles(const Sample& sample, const Regressor& regressor, const Upward& upward,
                      double tail) {
  const Cells& cells = regressor.cells();
  Interval seen{.low = 1, .high = 0};
  Values sizes = Values::Zero(cells.count);
  for (Eigen::Index row = 0; row < std::ssize(sample.counts); ++row) {
    if (const double value = upward.outcome(row); !std::isnan(value)) {
      seen = seen.joined({.low = value, .high = value});
      sizes[cells.of(row)] += sample.counts[row];
    }
  }
  // Any cut is valid if it ignores the row's outcome. A merged row's fit varies a little with that
  // outcome, through its folds, so a step would not do; a ramp as wide as the fit's noise does.
  const double ramp = ramp_errors * std::sqrt(tail * (1 - tail) / std::max(sizes.sum(), 1.0));
  ByRow cut = [&upward, seen, tail, ramp](Eigen::Index row) {
    const double lead = upward.fitted(row) - seen.low - (tail * seen.width());
    return seen.low + std::min(std::max((seen.width() / 2) + (lead / ramp), 0.0), seen.width());
  };
  if (regressor.uses_cells()) {
    cut = [&cells, cuts = cell_quantiles(sample, cells, upward.outcome, tail)](Eigen::Index row) {
      return cuts[cells.of(row)];
    };
  } else if (upward.spreads.size() > 0) {
    const ByRow noise = [&](Eigen::Index row) {
      return (upward.outcome(row) - upward.fitted(row)) / upward.spreads[row];
    };
    cut = [&upward, seen, top = cell_quantiles(sample, cells, noise, tail)[0]](Eigen::Index row) {
      return std::min(std::max(upward.fitted(row) + (upward.spreads[row] * top), seen.low),
                      seen.high);
    };
  }
  if ((tail * sizes >= 1).all()) {
    return cut;
  }
  // A tail that holds less than one observation is unseen, and may reach the limit.
  return [&cells, cut, known = Values((tail * sizes).min(1))](Eigen::Index row) {
    return std::lerp(1.0, cut(row), known[cells.of(row)]);
  };
}

/// The mean of `excess` given the covariates. It is mostly in proportion to the spread, which
/// saves a fit for each factor.
ByRow mean_excess(const Sample& sample, const Regressor& regressor, const ByRow& excess,
                  const Eigen::ArrayXf& spreads) {
  double total = 0;
  double spread = 0;
  for (Eigen::Index row = 0; row < spreads.size(); ++row) {
    if (const double value = excess(row); !std::isnan(value)) {
      total += sample.weights[row] * value;
      spread += sample.weights[row] * spreads[row];
    }
  }
  if (total > 0) {
    ByRow guess = [&spreads, rate = total / spread](Eigen::Index row) {
      return rate * spreads[row];
    };
    if (regressor.is_explained(excess, guess,
                               [&](Eigen::Index row) { return std::pow(guess(row), 2); })) {
      return guess;
    }
  }
  return regressor(excess);
}

bool has_two_values(const Problem& problem) {
  const Variable& outcome = problem.variable(problem.outcome);
  const Interval seen = outcome.has_missing() ? finite_limits(problem) : outcome.observed_range();
  const auto values = view(outcome.values);
  return (values == seen.low || values == seen.high || values.isNaN()).all();
}

/// Residuals of five times the mean size in their own arm, which normal noise hardly ever gives.
std::vector<std::pair<int, double>> outliers_of(const Problem& problem, const ByRow& fitted,
                                                Control& control) {
  constexpr double outlying = 5;
  const Sample& sample = *problem.sample;
  const Interval limits = finite_limits(problem);
  const double unit = std::max(limits.width(), 1e-300);
  const ByRow outcome = filled_outcome(problem, limits.low);
  const Eigen::ArrayXf sizes = tabulated<float>(
      sample.rows(), [&](Eigen::Index row) { return std::abs(outcome(row) - fitted(row)) / unit; },
      control);
  const Cells arms = problem.variable(problem.treatment).is_discrete()
                         ? cells_of(sample, {problem.treatment})
                         : Cells();
  const Values typical =
      arms.weighted_totals(sample, std::cref(sizes)) / arms.totals(view(sample.weights));
  std::vector<std::pair<int, double>> found;
  for (int row = 0; row < sizes.size(); ++row) {
    if (sizes[row] > outlying * typical[arms.of(row)]) {
      found.emplace_back(row, unit * sizes[row]);
    }
  }
  return found;
}

}  // namespace

Adjustment::Adjustment(const Problem& problem, const VariableSet& covariates, Control& control)
    : problem_(problem),
      control_(control),
      exposures_(problem),
      propensity_(problem, covariates, control),
      with_treatment_(problem, unite(covariates, {problem.treatment}), control),
      outcome_fits_(fit_outcome(problem, with_treatment_)) {
  if (!uses_cells() && !has_two_values(problem)) {
    outliers_ = outliers_of(problem, with_treatment_.predictor(outcome_fits_.front()), control);
  }
}

Adjustment::Weighting Adjustment::weigh(Flags group, const Chances& group_chance, const Arm& arm) {
  const Sample& sample = *problem_.sample;
  Exposure exposure = exposures_.at(arm.value);
  const Chances chance = propensity_(exposure.rows);
  Flags odd = Flags::Constant(group.size(), false);
  for (const auto& outlier : outliers_) {
    odd[outlier.first] = true;
  }
  Lack lack = propensity_.lack(
      exposure.rows, chance, [&](Eigen::Index) { return exposure.least_propensity; }, odd);
  Values leverage = Values::Zero(group.size());
  // Rows less likely to be exposed than any that was have no residual to show their variance.
  double unmatched = 0;
  for (Eigen::Index row = 0; row < group.size(); ++row) {
    if (exposure.rows[row] && !lack.holds(row)) {
      leverage[row] = group_chance(row) / chance(row);
    } else if (group[row] && lack.rare[row]) {
      unmatched +=
          std::pow(sample.weights[row], 2) / sample.counts[row] * group_chance(row) / chance(row);
    }
  }
  lack.open = lack.open && group;
  lack.stray = lack.stray && group;
  // Weights that sum to the group's size keep one tiny propensity from running away.
  if (const double sum = average(sample, leverage); sum > 0) {
    leverage *= share(sample, group && !lack.open && !lack.stray) / sum;
  }
  overlap_.record(share(sample, lack.open) / share(sample, rows_of(problem_, arm)),
                  lack.stray.any(), lack.smallest_propensity);
  // An outlier in another arm may mark an island too small to find, where the fit is as wrong for
  // this arm.
  double misfit = 0;
  for (const auto& [row, residual] : outliers_) {
    if (group[row] && !exposure.rows[row] && !lack.holds(row)) {
      misfit = std::hypot(misfit, sample.weights[row] * residual / std::sqrt(sample.counts[row]));
    }
  }
  const double unseen =
      std::hypot(unseen_error(problem_, propensity_.regressor().cells(), std::cref(leverage)),
                 unmatched > 0 ? std::sqrt(unmatched) * outcome_spread(problem_) : 0, misfit);
  return {.group = std::move(group),
          .exposed = std::move(exposure.rows),
          .lack = std::move(lack),
          .leverage = std::move(leverage),
          .unseen = unseen};
}

Estimate Adjustment::total(const Weighting& weighting, const Terms& terms,
                           const ByRow& outside) const {
  Estimate estimate = mean_by_row(*problem_.sample, [&](Eigen::Index row) {
    const double leverage = weighting.leverage[row];
    const double correction = leverage == 0 ? 0 : leverage * terms.residual(row);
    if (!weighting.group[row]) {
      return correction + (outside ? outside(row) : 0);
    }
    return correction + (weighting.lack.open[row] ? terms.worst(row) : terms.modelled(row));
  });
  estimate.unseen = weighting.unseen;
  estimate.optimism = strays_shift(weighting, terms);
  return estimate;
}

double Adjustment::strays_shift(const Weighting& weighting, const Terms& terms) const {
  double shift = 0;
  for (Eigen::Index row = 0; row < weighting.group.size(); ++row) {
    if (weighting.lack.stray[row]) {
      shift += problem_.sample->weights[row] * (terms.worst(row) - terms.modelled(row));
    }
  }
  return std::abs(shift);
}

Bracket Adjustment::with_gaps(const Weighting& weighting, Bracket bracket) const {
  const bool has_gaps =
      outcome_fits_.size() > 1 &&
      (weighting.exposed && view(problem_.variable(problem_.outcome).values).isNaN()).any();
  return has_gaps ? reopened(problem_, std::move(bracket)) : bracket;
}

Bracket Adjustment::mean(const Arm& arm) {
  const Flags group = rows_of(problem_, arm);
  const UnitOutcomes units(problem_, arm.value);
  if (arm.among == arm.value) {
    return averaged(problem_, units, group);
  }
  const Weighting weighting = weigh(group, arm.among ? propensity_(group) : Chances(), arm);
  const bool is_discrete = problem_.variable(problem_.treatment).is_discrete();
  Values predicted;
  const auto end = [&](const Regressor::Fitted& fit, double fill, const ByRow& worst) {
    predicted =
        with_treatment_.predict(fit, Setting{.variable = problem_.treatment, .value = arm.value});
    // A window's rows did not take the value itself.
    const ByRow at_own = is_discrete ? ByRow(std::cref(predicted)) : with_treatment_.predictor(fit);
    const ByRow outcome = filled_outcome(problem_, fill);
    Estimate estimate =
        total(weighting, {.modelled = std::cref(predicted),
                          .residual = [&](Eigen::Index row) { return outcome(row) - at_own(row); },
                          .worst = worst});
    const ByRow drift = [&](Eigen::Index row) { return at_own(row) - predicted[row]; };
    estimate.unseen = std::hypot(
        estimate.unseen, unchecked_bend(problem_, arm.value, std::cref(weighting.leverage), drift));
    return estimate;
  };
  const Interval limits = finite_limits(problem_);
  Bracket bracket = point(end(outcome_fits_.front(), limits.low, units.lows()));
  const Terms upper{.modelled = std::cref(predicted), .residual = {}, .worst = units.highs()};
  if (outcome_fits_.size() > 1 || !std::isfinite(bracket.low.value)) {
    bracket.high = end(outcome_fits_.back(), limits.high, units.highs());
  } else {
    bracket.high = bracket.low + mean_by_row(*problem_.sample, [&](Eigen::Index row) {
                     return weighting.lack.open[row] ? units.high(row) - units.low(row) : 0;
                   });
    bracket.high.optimism = strays_shift(weighting, upper);
  }
  bracket = with_gaps(weighting, std::move(bracket));
  const Estimate size = share_of(*problem_.sample, group);
  return {.low = bracket.low / size, .high = bracket.high / size};
}

Estimate Adjustment::confounded_end(const Weighting& weighting, const Arm& arm, double factor,
                                    double sign, const Eigen::ArrayXf& fitted,
                                    const Eigen::ArrayXf& spreads) const {
  const Sample& sample = *problem_.sample;
  const Interval limits = finite_limits(problem_);
  const double origin = sign > 0 ? limits.low : limits.high;
  const double unit = sign * std::max(limits.width(), 1e-300);
  const auto raised = [origin, unit](double value) { return (value - origin) / unit; };
  const std::vector<double>& seen = problem_.variable(problem_.outcome).values;
  const auto outcome = [&](Eigen::Index row) {
    return std::isnan(seen[row]) ? 1 : raised(seen[row]);
  };
  const auto mean = [&](Eigen::Index row) { return sign > 0 ? fitted[row] : 1.0 - fitted[row]; };
  const Upward upward{
      .outcome = [&](Eigen::Index row) { return weighting.exposed[row] ? outcome(row) : absent; },
      .fitted = mean,
      .spreads = spreads};
  const double tail = 1 / (factor + 1);
  const ByRow cut = upper_quantiles(sample, propensity_.regressor(), upward, tail);
  const ByRow excess = [&](Eigen::Index row) {
    return weighting.exposed[row] ? std::max(outcome(row) - cut(row), 0.0) / tail : absent;
  };
  const ByRow expected = mean_excess(sample, propensity_.regressor(), excess, spreads);
  const double pull = 1 - (1 / factor);
  const UnitOutcomes units(problem_, arm.value);
  const Terms terms{
      .modelled =
          [&](Eigen::Index row) {
            return (mean(row) / factor) + (pull * (cut(row) + expected(row)));
          },
      .residual =
          [&](Eigen::Index row) {
            return ((outcome(row) - mean(row)) / factor) + (pull * (excess(row) - expected(row)));
          },
      .worst =
          [&](Eigen::Index row) { return raised(sign > 0 ? units.high(row) : units.low(row)); }};
  Estimate estimate = unit * total(weighting, terms, arm.among ? ByRow() : outcome);
  estimate.unseen = weighting.unseen;
  return exactly(origin) + estimate / share_of(sample, rows_of(problem_, arm));
}

Bracket Adjustment::mean(const Arm& arm, double factor) {
  if (factor == 1 || arm.among == arm.value) {
    return mean(arm);
  }
  const Flags others = view(problem_.variable(problem_.treatment).values) != arm.value;
  const Weighting weighting = weigh(others, propensity_(!others).complement(), arm);
  const Interval limits = finite_limits(problem_);
  const auto scaled = [&](double value) {
    return (value - limits.low) / std::max(limits.width(), 1e-300);
  };
  Eigen::ArrayXf fitted;
  Eigen::ArrayXf spreads;
  const auto use = [&](const Regressor::Fitted& fit, double fill) {
    const ByRow predicted =
        with_treatment_.predictor(fit, Setting{.variable = problem_.treatment, .value = arm.value});
    fitted = tabulated<float>(
        others.size(), [&](Eigen::Index row) { return scaled(predicted(row)); }, control_);
    const ByRow outcome = filled_outcome(problem_, fill);
    if (!uses_cells() && !has_two_values(problem_)) {
      spreads = propensity_.regressor().spreads([&](Eigen::Index row) {
        return others[row] ? absent : scaled(outcome(row)) - fitted[row];
      });
    }
  };
  use(outcome_fits_.front(), limits.low);
  Bracket bracket = point(confounded_end(weighting, arm, factor, -1, fitted, spreads));
  if (outcome_fits_.size() > 1) {
    use(outcome_fits_.back(), limits.high);
  }
  bracket.high = confounded_end(weighting, arm, factor, 1, fitted, spreads);
  return with_gaps(weighting, std::move(bracket));
}

}  // namespace acebound::estimate
