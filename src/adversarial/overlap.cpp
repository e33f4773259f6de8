#include "adversarial/overlap.h"

#include <algorithm>

#include "adversarial/anchors.h"
#include "estimate/learner.h"
#include "estimate/regressor.h"
#include "support/random.h"

namespace acebound::adversarial {

Overlap::Overlap(const Problem& problem, int input, const VariableSet& context, Control& control)
    : input_(input), levels_(problem.variable(input).levels) {
  const Variable& variable = problem.variable(input);
  range_ = variable.is_discrete() ? Interval() : variable.observed_range();
  // A continuous mediator has noise of its own, which spreads it over its range for any covariates.
  if (context.empty() || (!variable.is_discrete() && input != problem.treatment)) {
    return;
  }
  if (variable.is_discrete()) {
    std::vector<int> classes;
    std::ranges::transform(variable.values, std::back_inserter(classes),
                           [&](double value) { return variable.level_index(value); });
    propensities_ = held_out_probabilities(*problem.sample, context, classes,
                                           static_cast<int>(levels_.size()), fold_seed, control);
    return;
  }
  const Eigen::VectorXd centres =
      held_out_means(*problem.sample, context, as_vector(variable.values), fold_seed, control);
  const Eigen::VectorXd residuals = as_vector(variable.values) - centres;
  centres_.assign(centres.begin(), centres.end());
  residuals_ = {.low = residuals.minCoeff(), .high = residuals.maxCoeff()};
}

at::Tensor Overlap::covers(const at::Tensor& value, std::span<const int> rows) const {
  std::vector<std::int64_t> by_row(value.dim(), 1);
  by_row[0] = std::ssize(rows);
  const auto within = [](const at::Tensor& tensor, const Interval& limits) {
    return (tensor >= limits.low).logical_and(tensor <= limits.high);
  };
  at::Tensor covered = within(value, range_);
  if (!centres_.empty()) {
    covered = covered.logical_and(within(value - gather(centres_, rows).view(by_row), residuals_));
  }
  for (Eigen::Index level = 0; level < propensities_.cols(); ++level) {
    const std::span column(propensities_.col(level).data(), propensities_.rows());
    covered = covered.logical_and(
        (value != levels_[level])
            .logical_or(gather(column, rows).view(by_row) >= estimate::least_propensity));
  }
  return covered;
}

}  // namespace acebound::adversarial
