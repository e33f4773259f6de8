#include "estimate/front_door.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <utility>

namespace acebound::estimate {
namespace {

constexpr int treatment_bins = 6;

/// For each row one of `pool`, drawn evenly in proportion to `weight`.
std::vector<int> draw_rows(const Flags& pool, const ByRow& weight) {
  const std::vector<int> members = flagged(pool);
  const auto rows = static_cast<std::size_t>(pool.size());
  std::vector<int> drawn(rows);
  double total = 0;
  for (const int member : members) {
    total += weight(member);
  }
  // Steps of a golden share of the rows, with no common factor, visit each once and spread evenly.
  auto step = static_cast<std::size_t>(static_cast<double>(rows) / std::numbers::phi);
  while (std::gcd(step, rows) != 1) {
    ++step;
  }
  double due = 0;
  std::size_t dealt = 0;
  std::size_t row = 0;
  for (const int member : members) {
    due += weight(member) / total * static_cast<double>(rows);
    for (; dealt < rows && static_cast<double>(dealt) + 0.5 < due; ++dealt) {
      drawn[row] = member;
      row = row + step < rows ? row + step : row + step - rows;
    }
  }
  return drawn;
}

std::vector<bool> as_bits(const Flags& flags) {
  return flags.any() ? std::vector<bool>(flags.begin(), flags.end())
                     : std::vector<bool>(flags.size());
}

bool is_counted(const Arm& arm, double value) { return !arm.among || *arm.among == value; }

}  // namespace

FrontDoor::FrontDoor(const Problem& problem, const FrontDoorSets& sets, Control& control)
    : problem_(problem),
      control_(control),
      mediators_(sets.mediators),
      exposures_(problem),
      on_covariates_(problem, sets.covariates, control),
      with_mediators_(problem, unite(sets.covariates, sets.mediators), control),
      with_treatment_(problem, unite(sets.covariates, {problem.treatment}), control),
      with_both_(problem, unite(unite(sets.covariates, sets.mediators), {problem.treatment}),
                 control),
      stratum_of_(ordered_cells(*problem.sample, problem.treatment, treatment_bins)),
      own_sparsity_(problem.sample->rows()),
      outcome_fits_(fit_outcome(problem, with_both_)) {
  for (int cell = 0; cell < stratum_of_.count; ++cell) {
    add_stratum(stratum_of_.rows(cell));
  }
}

void FrontDoor::add_stratum(const Flags& rows) {
  const auto taken = view(problem_.variable(problem_.treatment).values);
  Stratum& stratum = strata_.emplace_back();
  stratum.value = is_binned() ? mean_among(*problem_.sample, taken, rows).value
                              : rows.select(taken, -infinity).maxCoeff();
  stratum.chance = on_covariates_(rows);
  stratum.mediated_chance = with_mediators_(rows);
  // A rare stratum is judged against its own share.
  const Lack lack = with_mediators_.lack(rows, stratum.mediated_chance, [&](Eigen::Index row) {
    return least_propensity * std::clamp(2 * stratum.chance(row), 1e-12, 1.0);
  });
  stratum.open = as_bits(lack.open);
  stratum.stray = as_bits(lack.stray);
  stratum.rare = as_bits(lack.rare);
  for (const int row : flagged(rows)) {
    own_sparsity_[row] = lack.holds(row) ? 0 : stratum.sparsity(row);
  }
  // From here on, a bin's chances are read only at the few rows near a queried value.
  if (is_binned()) {
    stratum.chance = stratum.chance.unstored();
    stratum.mediated_chance = stratum.mediated_chance.unstored();
  }
}

bool FrontDoor::is_binned() const { return !problem_.variable(problem_.treatment).is_discrete(); }

FrontDoor::Transport FrontDoor::transport(const Arm& arm) {
  const Exposure exposure = exposures_.at(arm.value);
  const auto known =
      is_binned() ? strata_.end() : std::ranges::find(strata_, arm.value, &Stratum::value);
  const bool is_known = known != strata_.end();
  Transport result;
  result.arm = arm;
  result.chance = is_known ? known->chance : on_covariates_(exposure.rows);
  result.mediated_chance = is_known ? known->mediated_chance : with_mediators_(exposure.rows);
  result.lack = on_covariates_.lack(exposure.rows, result.chance,
                                    [&](Eigen::Index) { return exposure.least_propensity; });
  result.exposed = exposure.rows && !result.lack.open && !result.lack.stray;
  count_lacks(result);
  if (is_binned()) {
    const ByRow weight = [&](Eigen::Index row) {
      return problem_.sample->weights[row] * result.exposure_weight(row);
    };
    result.mediators = {.variables = mediators_, .lenders = draw_rows(result.exposed, weight)};
  }
  return result;
}

double FrontDoor::leverage(const Transport& transport, Eigen::Index row) const {
  const bool is_used =
      is_counted(transport.arm, strata_[stratum_of_.of(row)].value) && !transport.lack.holds(row);
  return is_used ? transport.density(row) * own_sparsity_[row] : 0;
}

void FrontDoor::count_lacks(Transport& transport) const {
  const Sample& sample = *problem_.sample;
  const auto note = [&](const auto& lack, Eigen::Index row, double size, const auto& ratio) {
    const double weight = sample.weights[row] * size;
    transport.open_share += lack.open[row] ? weight : 0;
    transport.stray_share += lack.stray[row] ? weight : 0;
    transport.unmatched +=
        lack.rare[row] ? weight * sample.weights[row] / sample.counts[row] * ratio() : 0;
  };
  for (Eigen::Index row = 0; row < transport.exposed.size(); ++row) {
    if (is_counted(transport.arm, strata_[stratum_of_.of(row)].value)) {
      note(transport.lack, row, 1, [&] { return 1 / transport.chance(row); });
    }
    if (!transport.exposed[row]) {
      continue;
    }
    for (const Stratum& stratum : strata_) {
      const bool lacks = stratum.open[row] || stratum.stray[row] || stratum.rare[row];
      if (lacks && is_counted(transport.arm, stratum.value)) {
        note(stratum, row, transport.exposure_weight(row) * stratum.chance(row),
             [&] { return transport.density(row) * stratum.sparsity(row); });
      }
    }
  }
}

FrontDoor::Response FrontDoor::response(Stratum& stratum, const Transport& transport, double fill,
                                        const Regressor::Fitted& outcome_fit) {
  const Setting centre{.variable = problem_.treatment, .value = stratum.value};
  Response result;
  result.at_mediators = with_both_.predictor(outcome_fit, centre);
  // The limits come in only if some unit under the treatment value has such mediators.
  const bool is_reached =
      std::ranges::any_of(flagged(transport.exposed), [&](int row) { return stratum.open[row]; });
  if (is_reached) {
    result.at_mediators = [&open = stratum.open, fill, fitted = std::move(result.at_mediators)](
                              Eigen::Index row) { return open[row] ? fill : fitted(row); };
  }
  const auto key = std::pair(&outcome_fit, is_reached ? std::optional(fill) : std::nullopt);
  if (!stratum.fits.contains(key)) {
    stratum.fits[key] = with_treatment_.fit(result.at_mediators);
  }
  const Setting moved{.variable = problem_.treatment, .value = transport.arm.value};
  result.moved = with_treatment_.predictor(stratum.fits[key], moved);
  if (is_binned()) {
    result.expected = with_treatment_.predictor(stratum.fits[key]);
    result.at_loan = with_both_.predictor(outcome_fit, centre, &transport.mediators);
  }
  return result;
}

Estimate FrontDoor::total(const Transport& transport, double fill,
                          const Regressor::Fitted& outcome_fit) {
  std::map<int, Response> responses;
  for (int cell = 0; cell < stratum_of_.count; ++cell) {
    if (is_counted(transport.arm, strata_[cell].value)) {
      responses[cell] = response(strata_[cell], transport, fill, outcome_fit);
    }
  }
  const ByRow outcome = filled_outcome(problem_, fill);
  const ByRow fitted = with_both_.predictor(outcome_fit);
  const bool binned = is_binned();
  const ByRow at_own =
      binned ? with_both_.predictor(outcome_fit, {}, &transport.mediators) : ByRow();
  const auto over_strata = [&](Eigen::Index row, const auto& term) {
    double sum = 0;
    for (const auto& [cell, response] : responses) {
      sum += strata_[cell].chance(row) * term(response);
    }
    return sum;
  };
  const ByRow score = [&](Eigen::Index row) {
    const auto own = responses.find(stratum_of_.of(row));
    double sum = 0;
    if (own != responses.end() && transport.lack.open[row]) {
      sum = fill;
    } else if (own != responses.end()) {
      // The loan undoes the move from a unit's own value to its bin's. The unit's own mediators
      // would not do: they follow its value within the bin.
      sum = own->second.moved(row) + (binned ? at_own(row) - own->second.at_loan(row) : 0) +
            (leverage(transport, row) * (outcome(row) - fitted(row)));
    }
    if (transport.exposed[row]) {
      sum +=
          transport.exposure_weight(row) * over_strata(row, [&](const Response& response) {
            return response.at_mediators(row) - (binned ? response.expected : response.moved)(row);
          });
    }
    return sum;
  };
  const ByRow drift = [&](Eigen::Index row) {
    return over_strata(row, [&](const Response& response) {
      return response.expected(row) - response.moved(row);
    });
  };
  Estimate estimate = mean_by_row(*problem_.sample, score, &control_);
  estimate.unseen =
      std::hypot(unseen_error(problem_, with_both_.cells(),
                              [&](Eigen::Index row) { return leverage(transport, row); }),
                 unchecked_bend(
                     problem_, transport.arm.value,
                     [&](Eigen::Index row) { return transport.exposure_weight(row); }, drift),
                 std::sqrt(transport.unmatched) * outcome_spread(problem_));
  return estimate;
}

Bracket FrontDoor::mean(const Arm& arm) {
  const Estimate size = share_of(*problem_.sample, rows_of(problem_, arm));
  const Transport moves = transport(arm);
  overlap_.record(moves.open_share / size.value, moves.stray_share > 0,
                  moves.lack.smallest_propensity);
  const Interval limits = finite_limits(problem_);
  Bracket bracket = point(total(moves, limits.low, outcome_fits_.front()));
  if (moves.open_share > 0 || outcome_fits_.size() > 1) {
    bracket.high = total(moves, limits.high, outcome_fits_.back());
    bracket = reopened(problem_, bracket);
  }
  if (moves.stray_share > 0) {
    bracket.low.optimism = moves.stray_share * problem_.limits(problem_.outcome).width();
    bracket.high.optimism = bracket.low.optimism;
  }
  return {.low = bracket.low / size, .high = bracket.high / size};
}

}  // namespace acebound::estimate
