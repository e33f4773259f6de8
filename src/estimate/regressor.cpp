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

Values Regressor::predict(const Fitted& fitted, std::optional<Setting> setting) const {
  if (learner_) {
    return learner_->predict(fitted.models, *control_, setting);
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
  const double strays = problem.variable(problem.treatment).is_discrete()
                            ? std::min(stray_share, stray_rows / problem.sample->effective_size())
                            : density_tail_share;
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
  const Values distance = (taken - value).abs();
  const double rate = std::pow(sample.effective_size(), -0.2);
  // The second limit narrows the window where the values crowd, as at a spike of zeros.
  const double reach = std::min(rate * deviation(sample, taken), quantile(sample, distance, rate));
  Flags rows = distance <= reach;
  if (count(sample, rows) < fewest_in_window || value < taken.minCoeff() ||
      value > taken.maxCoeff()) {
    rows.setConstant(false);
  }
  // A window is rare for everyone, so its propensities are judged against its own share.
  const double least = least_propensity * share(sample, rows);
  return {.rows = std::move(rows), .least_propensity = std::max(least, 1e-5)};
}

}  // namespace acebound::estimate
