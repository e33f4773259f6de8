#include "estimate/regressor.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace acebound::estimate {
namespace {

/// The folds are fixed, so that the user's seed changes no number on these routes.
constexpr std::uint64_t fold_seed = 1;
constexpr double well_filled = 50;
constexpr double fewest_in_window = 10;
constexpr double stray_share = 0.002;
constexpr double stray_rows = 25;
/// Even a normal treatment, which can take any value, has tails that the sample does not reach.
constexpr double density_tail_share = 0.02;
constexpr double density_tail_rows = 400;
/// A spike is this many times as common as the values next to it.
constexpr double spike_height = 5;

Values cell_means(const Sample& sample, const Cells& cells, const Values& target,
                  const Flags& rows) {
  const Flags used = rows && !target.isNaN();
  const Values weights = cells.totals(used.select(view(sample.weights), 0));
  const Values sums = cells.totals(used.select(view(sample.weights) * target, 0));
  const double overall = used.any() ? sums.sum() / weights.sum() : 0;
  return cells.spread((weights > 0).select(sums / weights, overall));
}

bool suits_cells(const Problem& problem, const VariableSet& inputs, const Cells& cells) {
  const Sample& sample = *problem.sample;
  if (are_discrete(sample, unite({problem.treatment}, {problem.outcome})) ||
      subtract(inputs, {problem.treatment}).empty()) {
    return true;
  }
  // Judged with the treatment, so that the propensity and the outcome agree on the choice.
  const bool splits = problem.variable(problem.treatment).is_discrete();
  const Cells finest = splits ? cells_of(sample, unite(inputs, {problem.treatment})) : cells;
  return sample.observations() >= well_filled * finest.count * (splits ? 1 : 20) &&
         finest.totals(view(sample.counts)).minCoeff() >= 5;
}

/// The rows at values that stand out as zero does among doses. The outcome may jump there.
Flags spike_rows(const Sample& sample, const Values& taken) {
  std::vector<std::pair<double, double>> sorted(sample.rows());
  std::ranges::transform(taken, sample.counts, sorted.begin(),
                         [](double value, double rows) { return std::pair(value, rows); });
  std::ranges::sort(sorted);
  std::vector<std::pair<double, double>> tally = {{-infinity, 0}};
  for (const auto& [value, rows] : sorted) {
    if (value > tally.back().first) {
      tally.emplace_back(value, 0);
    }
    tally.back().second += rows;
  }
  tally.emplace_back(infinity, 0);
  const double fewest = std::max(fewest_in_window, least_propensity * sample.observations());
  std::vector<double> spikes;
  for (std::size_t index = 1; index + 1 < tally.size(); ++index) {
    const double beside = std::max(tally[index - 1].second, tally[index + 1].second);
    if (tally[index].second >= std::max(fewest, spike_height * beside)) {
      spikes.push_back(tally[index].first);
    }
  }
  return taken.unaryExpr([&](double value) { return std::ranges::binary_search(spikes, value); });
}

Flags window_around(const Sample& sample, const Values& taken, double value) {
  const Flags spikes = spike_rows(sample, taken);
  Flags own = taken == value;
  if ((spikes && own).any()) {
    return own;
  }
  const Values distance = spikes.select(infinity, (taken - value).abs());
  const double rate = std::pow(sample.effective_size(), -0.2);
  // The second limit narrows the window where the values crowd.
  Flags rows =
      distance <= std::min(rate * deviation(sample, taken), quantile(sample, distance, rate));
  if (count(sample, own) >= std::max(fewest_in_window, count(sample, rows) / 3)) {
    return own;
  }
  // Curves such as the logarithm bend without limit at an end of the data, so keep away from it.
  const double room = std::min(value - taken.minCoeff(), taken.maxCoeff() - value) / 2;
  Flags inner =
      rows && distance <= std::max(room, quantile(sample, distance, share(sample, rows) / 3));
  return count(sample, inner) >= 3 * fewest_in_window ? inner : rows;
}

}  // namespace

Regressor::Regressor(const Problem& problem, VariableSet inputs, Control& control)
    : sample_(problem.sample.get()), control_(&control), inputs_(std::move(inputs)) {
  if (are_discrete(*sample_, inputs_)) {
    cells_ = cells_of(*sample_, inputs_);
    if (suits_cells(problem, inputs_, cells_)) {
      return;
    }
  }
  cells_ = cells_of(*sample_, {});
  learner_.emplace(*sample_, inputs_, fold_seed);
}

Regressor::Fitted Regressor::fit(const Values& target) const {
  if (learner_) {
    return {.target = {}, .models = learner_->fit(target.matrix(), *control_)};
  }
  return {.target = target, .models = {}};
}

Values Regressor::predict(const Fitted& fitted, std::optional<Setting> setting,
                          const Loan& loan) const {
  if (learner_) {
    return learner_->predict(fitted.models, *control_, setting, loan);
  }
  if (!setting) {
    return cell_means(*sample_, cells_, fitted.target, Flags::Constant(fitted.target.size(), true));
  }
  return cell_means(*sample_, cells_of(*sample_, subtract(inputs_, {setting->variable})),
                    fitted.target,
                    view(sample_->variables[setting->variable].values) == setting->value);
}

Flags Regressor::is_negligible(const Values& probability, double least) const {
  return probability < (learner_ ? least : 1e-300);
}

bool Overlap::opens(const Problem& problem, double share, bool is_fitted) {
  const double size = problem.sample->effective_size();
  const double strays = problem.variable(problem.treatment).is_discrete()
                            ? std::min(stray_share, stray_rows / size)
                            : std::min(density_tail_share, density_tail_rows / size);
  if (is_fitted && share <= strays) {
    has_strays = has_strays || share > 0;
    return false;
  }
  failed_share = std::max(failed_share, std::min(share, 1.0));
  return share > 0;
}

Exposure exposure_at(const Problem& problem, double value) {
  const Sample& sample = *problem.sample;
  const Variable& treatment = problem.variable(problem.treatment);
  const auto taken = view(treatment.values);
  if (treatment.is_discrete()) {
    return {.rows = taken == value, .least_propensity = least_propensity};
  }
  Flags rows = window_around(sample, taken, value);
  if (count(sample, rows) < fewest_in_window || value < taken.minCoeff() ||
      value > taken.maxCoeff()) {
    rows.setConstant(false);
  }
  // A window is rare for everyone, so its propensities are judged against its own share.
  const double least = least_propensity * share(sample, rows);
  return {.rows = std::move(rows), .least_propensity = std::max(least, 1e-5)};
}

double unchecked_bend(const Problem& problem, double value, const Values& leverage,
                      const Values& drift) {
  const Variable& treatment = problem.variable(problem.treatment);
  Values weights = view(problem.sample->weights) * leverage;
  if (treatment.is_discrete() || !(weights.sum() > 0)) {
    return 0;
  }
  weights /= weights.sum();
  Values offsets = (weights > 0).select(view(treatment.values) - value, 0);
  offsets /= std::max(offsets.abs().maxCoeff(), 1e-300);
  const double centre = (weights * offsets).sum();
  const double spread = (weights * (offsets - centre).square()).sum();
  const double slope = spread > 1e-12 ? (weights * (offsets - centre) * drift).sum() / spread : 0;
  return std::abs((weights * drift).sum() - (slope * centre));
}

}  // namespace acebound::estimate
