#include "estimate/front_door.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace acebound::estimate {
namespace {

constexpr int treatment_bins = 6;

/// One row for each row, drawn evenly in proportion to `weights`.
std::vector<int> draw_rows(Values weights) {
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  const double total = weights.maxCoeff();
  std::vector<int> drawn(weights.size());
  for (int row = 0; row < weights.size(); ++row) {
    const double place = std::fmod((row + 1) * std::numbers::phi, 1) * total;
    drawn[row] =
        static_cast<int>(std::lower_bound(weights.begin(), weights.end(), place) - weights.begin());
  }
  return drawn;
}

}  // namespace

FrontDoor::FrontDoor(const Problem& problem, const FrontDoorSets& sets, Control& control)
    : problem_(problem),
      mediators_(sets.mediators),
      on_covariates_(problem, sets.covariates, control),
      with_treatment_(problem, unite(sets.covariates, {problem.treatment}), control),
      with_mediators_(problem, unite(sets.covariates, sets.mediators), control),
      with_both_(problem, unite(unite(sets.covariates, sets.mediators), {problem.treatment}),
                 control) {
  const Sample& sample = *problem.sample;
  const Variable& treatment = problem.variable(problem.treatment);
  const Cells cells = ordered_cells(sample, problem.treatment, treatment_bins);
  for (int cell = 0; cell < cells.count; ++cell) {
    Stratum stratum;
    stratum.rows = cells.rows(cell);
    stratum.value = treatment.is_discrete()
                        ? stratum.rows.select(view(treatment.values), -infinity).maxCoeff()
                        : mean_among(sample, view(treatment.values), stratum.rows).value;
    const bool is_complement = cells.count == 2 && cell == 1;
    stratum.chance =
        is_complement ? 1 - strata_[0].chance : on_covariates_(stratum.rows.cast<double>());
    stratum.mediated_chance = is_complement ? 1 - strata_[0].mediated_chance
                                            : with_mediators_(stratum.rows.cast<double>());
    // A rare stratum is judged against its own share.
    stratum.open = with_mediators_.is_negligible(stratum.mediated_chance /
                                                 (2 * stratum.chance).min(1).max(1e-12));
    strata_.push_back(std::move(stratum));
  }
  const Interval limits = finite_limits(problem);
  outcome_fits_.push_back(with_both_.fit(filled_outcome(problem, limits.low)));
  if (problem.variable(problem.outcome).has_missing()) {
    outcome_fits_.push_back(with_both_.fit(filled_outcome(problem, limits.high)));
  }
}

FrontDoor::Transport FrontDoor::transport(double value) {
  const Exposure exposure = exposure_at(problem_, value);
  const auto known = std::ranges::find_if(
      strata_, [&](const Stratum& stratum) { return (stratum.rows == exposure.rows).all(); });
  const bool is_known = known != strata_.end();
  const Values exposed = exposure.rows.cast<double>();
  const Values chance = is_known ? known->chance : on_covariates_(exposed);
  const Values mediated_chance = is_known ? known->mediated_chance : with_mediators_(exposed);
  Transport result;
  result.setting = {.variable = problem_.treatment, .value = value};
  result.open = on_covariates_.is_negligible(chance, exposure.least_propensity);
  result.exposure_weight = result.open.select(0, exposed / chance);
  result.density_ratio = result.open.select(0, mediated_chance / chance);
  if (!problem_.variable(problem_.treatment).is_discrete()) {
    result.mediators = {
        .variables = mediators_,
        .lenders = draw_rows(result.exposure_weight * view(problem_.sample->weights))};
  }
  overlap_.smallest_propensity = std::min(overlap_.smallest_propensity, chance.minCoeff());
  return result;
}

Estimate FrontDoor::total(const Arm& arm, const Transport& transport, double fill,
                          const Regressor::Fitted& outcome_fit) const {
  const Values outcome = filled_outcome(problem_, fill);
  const bool is_binned = !problem_.variable(problem_.treatment).is_discrete();
  Values scores = Values::Zero(outcome.size());
  Values leverage = scores;
  Values drift = scores;
  const Values fitted = with_both_.predict(outcome_fit);
  const Values at_own =
      is_binned ? with_both_.predict(outcome_fit, {}, transport.mediators) : Values();
  for (const Stratum& stratum : strata_) {
    if (arm.among && *arm.among != stratum.value) {
      continue;
    }
    const Setting centre{.variable = problem_.treatment, .value = stratum.value};
    const Values at_stratum = with_both_.predict(outcome_fit, centre);
    // The limits come in only if some unit under the treatment value has such mediators.
    const bool is_reached =
        transport.opens && (stratum.open && transport.exposure_weight > 0).any();
    const Values response = is_reached ? stratum.open.select(fill, at_stratum) : at_stratum;
    const Regressor::Fitted response_fit = with_treatment_.fit(response);
    const Values moved = with_treatment_.predict(response_fit, transport.setting);
    const Values expected = is_binned ? with_treatment_.predict(response_fit) : moved;
    // This undoes the move from a unit's own value to its bin's. The unit's own mediators would
    // not do: they follow its value within the bin.
    const Values unbinned =
        is_binned
            ? Values(moved + at_own - with_both_.predict(outcome_fit, centre, transport.mediators))
            : moved;
    scores += stratum.rows.select(
        (transport.open && Flags::Constant(outcome.size(), transport.opens)).select(fill, unbinned),
        0);
    scores += transport.exposure_weight * stratum.chance * (response - expected);
    drift += stratum.chance * (expected - moved);
    leverage += (stratum.rows && !stratum.open)
                    .select(transport.density_ratio * stratum.chance / stratum.mediated_chance, 0);
  }
  Estimate estimate = mean_of(*problem_.sample, scores + leverage * (outcome - fitted));
  estimate.unseen =
      std::hypot(unseen_error(problem_, with_both_.cells(), leverage),
                 unchecked_bend(problem_, arm.value, transport.exposure_weight, drift));
  return estimate;
}

Bracket FrontDoor::mean(const Arm& arm) {
  const Sample& sample = *problem_.sample;
  const Estimate size = mean_of(sample, rows_of(problem_, arm).cast<double>());
  Transport moves = transport(arm.value);
  double failed = share(sample, moves.open);
  for (const Stratum& stratum : strata_) {
    if (!arm.among || *arm.among == stratum.value) {
      failed += average(sample, stratum.open.select(moves.exposure_weight * stratum.chance, 0));
    }
  }
  moves.opens = overlap_.opens(problem_, failed / size.value, !with_mediators_.uses_cells());
  const Interval limits = finite_limits(problem_);
  Bracket bracket = point(total(arm, moves, limits.low, outcome_fits_.front()));
  if (moves.opens || outcome_fits_.size() > 1) {
    bracket.high = total(arm, moves, limits.high, outcome_fits_.back());
    bracket = reopened(problem_, bracket);
  }
  if (!moves.opens && failed > 0) {
    bracket.low.optimism = failed * problem_.limits(problem_.outcome).width();
    bracket.high.optimism = bracket.low.optimism;
  }
  return {.low = bracket.low / size, .high = bracket.high / size};
}

}  // namespace acebound::estimate
