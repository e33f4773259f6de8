#include "estimate/adjustment.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "estimate/manski.h"

namespace acebound::estimate {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();

/// In each cell, the least exposed value with no more than `tail` of the weight above it.
Values cell_quantiles(const Sample& sample, const Cells& cells, const Values& values,
                      const Flags& exposed, double tail) {
  std::vector<std::pair<double, int>> sorted;
  for (int row = 0; row < values.size(); ++row) {
    if (exposed[row]) {
      sorted.emplace_back(-values[row], row);
    }
  }
  std::ranges::sort(sorted);
  Values room = tail * cells.totals(exposed.select(view(sample.weights), 0));
  Values quantiles = Values::Zero(cells.count);
  for (const auto& [negated, row] : sorted) {
    if (const int cell = cells.of_row[row]; room[cell] >= 0) {
      quantiles[cell] = -negated;
      room[cell] -= sample.weights[row];
    }
  }
  return cells.spread(quantiles);
}

bool has_two_values(const Values& values) {
  return (values == values.minCoeff() || values == values.maxCoeff()).all();
}

}  // namespace

Adjustment::Adjustment(const Problem& problem, const VariableSet& covariates, Control& control)
    : problem_(problem),
      on_covariates_(problem, covariates, control),
      with_treatment_(problem, unite(covariates, {problem.treatment}), control) {
  const Interval limits = finite_limits(problem);
  outcome_fits_.push_back(with_treatment_.fit(filled_outcome(problem, limits.low)));
  if (problem.variable(problem.outcome).has_missing()) {
    outcome_fits_.push_back(with_treatment_.fit(filled_outcome(problem, limits.high)));
  }
  for (const Regressor::Fitted& fit : outcome_fits_) {
    fitted_outcomes_.push_back(with_treatment_.predict(fit));
  }
}

Values Adjustment::propensity(double value, const Flags& exposed) {
  const Variable& treatment = problem_.variable(problem_.treatment);
  if (treatment.levels.size() != 2 || on_covariates_.uses_cells()) {
    return on_covariates_(exposed.cast<double>());
  }
  if (!second_level_chance_) {
    second_level_chance_ =
        on_covariates_((view(treatment.values) == treatment.levels[1]).cast<double>());
  }
  return value == treatment.levels[1] ? *second_level_chance_ : 1 - *second_level_chance_;
}

Adjustment::Weighting Adjustment::weigh(Flags group, const Values& group_chance, const Arm& arm) {
  const Sample& sample = *problem_.sample;
  Exposure exposure = exposure_at(problem_, arm.value);
  const Values chance = propensity(arm.value, exposure.rows);
  Weighting weighting;
  weighting.value = arm.value;
  weighting.open = on_covariates_.is_negligible(chance, exposure.least_propensity);
  if (!(exposure.rows && !weighting.open).any()) {
    weighting.open.setConstant(true);
  }
  weighting.leverage = (exposure.rows && !weighting.open).select(group_chance / chance, 0);
  // Weights that sum to the group's size keep one tiny propensity from running away.
  if (const double sum = average(sample, weighting.leverage); sum > 0) {
    weighting.leverage *= share(sample, group && !weighting.open) / sum;
  }
  weighting.unseen = unseen_error(problem_, on_covariates_.cells(), weighting.leverage);
  // Rows less likely to be exposed than any that was have no residual to show their variance.
  const Flags beyond =
      group && !weighting.open && chance < exposure.rows.select(chance, infinity).minCoeff();
  const double unmatched = average(
      sample, beyond.select(view(sample.weights) / view(sample.counts) * group_chance / chance, 0));
  weighting.unseen =
      std::hypot(weighting.unseen,
                 std::sqrt(unmatched) *
                     deviation(sample, filled_outcome(problem_, finite_limits(problem_).low)));
  const double failed =
      share(sample, group && weighting.open) / share(sample, rows_of(problem_, arm));
  weighting.opens = overlap_.opens(problem_, failed, !uses_cells());
  overlap_.smallest_propensity = std::min(overlap_.smallest_propensity, chance.minCoeff());
  weighting.group = std::move(group);
  weighting.exposed = std::move(exposure.rows);
  return weighting;
}

Estimate Adjustment::total(const Weighting& weighting, const Values& target, const Values& fitted,
                           const Values& predicted, const Values& fallback) const {
  const Sample& sample = *problem_.sample;
  const Values modelled = weighting.group.select(predicted, 0);
  const Values worst = (weighting.group && weighting.open).select(fallback, modelled);
  Estimate estimate = mean_of(
      sample, (weighting.opens ? worst : modelled) + weighting.leverage * (target - fitted));
  estimate.optimism = weighting.opens ? 0 : std::abs(average(sample, worst - modelled));
  estimate.unseen =
      std::hypot(weighting.unseen,
                 unchecked_bend(problem_, weighting.value, weighting.leverage, fitted - predicted));
  return estimate;
}

Bracket Adjustment::mean(const Arm& arm) {
  const Sample& sample = *problem_.sample;
  const Flags group = rows_of(problem_, arm);
  const UnitBounds units = unit_outcomes(problem_, arm.value);
  const Estimate size = mean_of(sample, group.cast<double>());
  if (arm.among == arm.value) {
    Bracket seen{.low = mean_among(sample, units.low, group),
                 .high = mean_among(sample, units.high, group)};
    seen.low.unseen =
        unseen_error(problem_, cells_of(sample, {}), group.cast<double>() / size.value);
    seen.high.unseen = seen.low.unseen;
    return seen;
  }
  const Weighting weighting =
      weigh(group, arm.among ? propensity(*arm.among, group) : group.cast<double>(), arm);
  const Setting setting{.variable = problem_.treatment, .value = arm.value};
  const Interval limits = finite_limits(problem_);
  Values predicted = with_treatment_.predict(outcome_fits_.front(), setting);
  const Estimate low = total(weighting, filled_outcome(problem_, limits.low),
                             fitted_outcomes_.front(), predicted, units.low);
  if (outcome_fits_.size() > 1) {
    predicted = with_treatment_.predict(outcome_fits_.back(), setting);
  }
  const Estimate high = total(weighting, filled_outcome(problem_, limits.high),
                              fitted_outcomes_.back(), predicted, units.high);
  return {.low = low / size, .high = high / size};
}

Values Adjustment::upper_quantiles(const Values& outcome, const Values& fitted,
                                   const Flags& exposed, double tail, double limit) const {
  const Sample& sample = *problem_.sample;
  const Cells& cells = on_covariates_.cells();
  const double least = outcome.minCoeff();
  const double most = outcome.maxCoeff();
  Values quantiles;
  if (on_covariates_.uses_cells()) {
    quantiles = cell_quantiles(sample, cells, outcome, exposed, tail);
  } else if (has_two_values(outcome)) {
    quantiles = least + (most - least) * (fitted - least > tail * (most - least)).cast<double>();
  } else {
    const Values residuals = outcome - fitted;
    Values spread = on_covariates_(exposed.select(residuals.abs(), absent));
    spread = spread.max((0.1 * average(sample, spread)) + 1e-300);
    quantiles = fitted + spread * cell_quantiles(sample, cells, residuals / spread, exposed, tail);
    quantiles = quantiles.max(least).min(most);
  }
  // A tail that holds less than one observation is unseen, and may reach the limit.
  const Values seen =
      (tail * cells.spread(cells.totals(exposed.select(view(sample.counts), 0)))).min(1);
  return seen * quantiles + (1 - seen) * limit;
}

Bracket Adjustment::mean(const Arm& arm, double factor) {
  if (factor == 1 || arm.among == arm.value) {
    return mean(arm);
  }
  const Sample& sample = *problem_.sample;
  const Flags others = view(problem_.variable(problem_.treatment).values) != arm.value;
  const Weighting weighting = weigh(others, 1 - propensity(arm.value, !others), arm);
  const UnitBounds units = unit_outcomes(problem_, arm.value);
  const Interval limits = finite_limits(problem_);
  const double tail = 1 / (factor + 1);
  // The upper bound for the outcome times `sign`.
  const auto upper_bound = [&](double sign, double limit, const Values& fitted, const Values& own) {
    const Values outcome = sign * filled_outcome(problem_, limit);
    const Values cut =
        upper_quantiles(outcome, sign * fitted, weighting.exposed, tail, sign * limit);
    const Values excess = weighting.exposed.select((outcome - cut).max(0) / tail, 0);
    const Values mean_excess = on_covariates_(weighting.exposed.select(excess, absent));
    const double pull = 1 - (1 / factor);
    const Values target = outcome / factor + pull * (cut + excess);
    const Values predicted = sign * fitted / factor + pull * (cut + mean_excess);
    const Estimate unexposed = total(weighting, target, predicted, predicted, sign * own);
    return arm.among ? unexposed / mean_of(sample, rows_of(problem_, arm).cast<double>())
                     : unexposed + mean_of(sample, others.select(0, outcome));
  };
  const Setting setting{.variable = problem_.treatment, .value = arm.value};
  const auto predict = [&](const auto& fit) { return with_treatment_.predict(fit, setting); };
  return {.low = -1 * upper_bound(-1, limits.low, predict(outcome_fits_.front()), units.low),
          .high = upper_bound(1, limits.high, predict(outcome_fits_.back()), units.high)};
}

}  // namespace acebound::estimate
