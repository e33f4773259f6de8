#include "estimate/regressor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "estimate/arms.h"
#include "estimate/memo.h"
#include "support/random.h"

namespace acebound::estimate {
namespace {

constexpr double well_filled = 50;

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
    : sample_(problem.sample.get()),
      control_(&control),
      memo_(problem.memo),
      inputs_(std::move(inputs)) {
  if (are_discrete(*sample_, inputs_)) {
    cells_ = inputs_.empty() ? Cells() : cells_of(*sample_, inputs_);
    if (suits_cells(problem, inputs_, cells_)) {
      examples_ = cells_.examples();
      return;
    }
  }
  cells_ = {};
  learner_.emplace(*sample_, inputs_, fold_seed);
}

Regressor::Fitted Regressor::fit(const ByRow& target) const {
  if (!learner_) {
    Fitted fitted{
        .weights = Values::Zero(cells_.count), .totals = Values::Zero(cells_.count), .models = {}};
    for (Eigen::Index row = 0; row < std::ssize(sample_->weights); ++row) {
      if (const double value = target(row); !std::isnan(value)) {
        fitted.weights[cells_.of(row)] += sample_->weights[row];
        fitted.totals[cells_.of(row)] += sample_->weights[row] * value;
      }
    }
    return fitted;
  }
  const Values training = learner_->in_training(target);
  const auto fit = [&] {
    return std::make_shared<const FoldModels>(learner_->fit(training, *control_));
  };
  return {.weights = {},
          .totals = {},
          .models = memo_ ? memo_->recall(learner_->key(training), fit) : fit()};
}

ByRow Regressor::predictor(const Fitted& fitted, std::optional<Setting> setting,
                           const Loan* loan) const {
  if (!learner_) {
    return [this, means = cell_means(fitted, setting)](Eigen::Index row) {
      return means[cells_.of(row)];
    };
  }
  return learner_->predictor(fitted.models, setting, loan);
}

Values Regressor::predict(const Fitted& fitted, std::optional<Setting> setting) const {
  return tabulated<double>(sample_->rows(), predictor(fitted, setting), *control_);
}

Values Regressor::cell_means(const Fitted& fitted, std::optional<Setting> setting) const {
  Flags is_used = Flags::Constant(cells_.count, true);
  VariableSet kept = inputs_;
  if (setting) {
    is_used = view(sample_->variables[setting->variable].values)(examples_) == setting->value;
    kept = subtract(kept, {setting->variable});
  }
  const Cells groups = cells_of(*sample_, kept, examples_);
  const Values weights = groups.totals(is_used.select(fitted.weights, 0));
  const Values totals = groups.totals(is_used.select(fitted.totals, 0));
  const double overall = weights.sum() > 0 ? totals.sum() / weights.sum() : 0;
  return groups.spread((weights > 0).select(totals / weights, overall));
}

Eigen::ArrayXf Regressor::unit_means(const ByRow& target) const {
  return tabulated<float>(sample_->rows(), predictor(fit(target)), *control_);
}

Eigen::ArrayXf Regressor::spreads(const ByRow& residuals) const {
  Eigen::ArrayXf sizes = unit_means([&](Eigen::Index row) { return std::abs(residuals(row)); });
  const double mean = (view(sample_->weights) * sizes.cast<double>()).sum();
  sizes = sizes.max(static_cast<float>((0.1 * mean) + 1e-12));
  return sizes;
}

bool Regressor::is_explained(const ByRow& target, const ByRow& guess, const ByRow& variance) const {
  return learner_ &&
         learner_->is_explained(learner_->in_training(target), learner_->in_training(guess),
                                learner_->in_training(variance));
}

std::vector<Regressor::Fitted> fit_outcome(const Problem& problem, const Regressor& regressor) {
  const Interval limits = finite_limits(problem);
  std::vector<Regressor::Fitted> fits;
  fits.push_back(regressor.fit(filled_outcome(problem, limits.low)));
  if (problem.variable(problem.outcome).has_missing()) {
    fits.push_back(regressor.fit(filled_outcome(problem, limits.high)));
  }
  return fits;
}

}  // namespace acebound::estimate
