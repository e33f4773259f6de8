#include "adversarial/overlap.h"

#include "adversarial/anchors.h"
#include "estimate/learner.h"
#include "estimate/propensity.h"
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
    Problem exposure = problem;
    exposure.treatment = input;
    exposure.memo.reset();
    estimate::Propensity propensity(exposure, context, control);
    for (const double level : levels_) {
      const estimate::Flags exposed = as_vector(variable.values).array() == level;
      const estimate::Lack lack = propensity.lack(
          exposed, propensity(exposed), [](Eigen::Index) { return estimate::least_propensity; });
      const Eigen::ArrayXd lacking = (lack.open || lack.stray).cast<double>();
      lacking_.emplace_back(lacking.begin(), lacking.end());
    }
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
  for (std::size_t level = 0; level < lacking_.size(); ++level) {
    covered = covered.logical_and(
        (value != levels_[level]).logical_or(gather(lacking_[level], rows).view(by_row) == 0));
  }
  return covered;
}

}  // namespace acebound::adversarial
