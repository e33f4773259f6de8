#include "adversarial/guides.h"

#include <cmath>

namespace acebound::adversarial {

void add_guides(const Problem& problem, const Comparer& comparer, const Interval& reach,
                std::vector<Guide>& guides, Control& control) {
  const Constraint& constraint = comparer.constraint();
  const Variable& response = problem.variable(constraint.independence.responses.back());
  const int instrument = constraint.independence.instruments.front();
  const auto levels = as_vector(problem.variable(instrument).values).array();
  const auto add = [&](const Eigen::ArrayXd& centres, std::optional<double> treatment) {
    Eigen::ArrayXd residuals = as_vector(response.values).array() - centres;
    if (treatment) {
      residuals = (levels == *treatment).select(residuals, std::nan(""));
    }
    if (!residuals.isNaN().all()) {
      guides.push_back(
          {.constraint = &constraint,
           .treatment = treatment,
           .centres = {centres.begin(), centres.end()},
           .residuals = Spread({residuals.data(), response.values.size()}, problem.sample->weights),
           .reach = {.low = reach.low - centres.maxCoeff(),
                     .high = reach.high - centres.minCoeff()}});
    }
  };
  if (constraint.claim == Claim::rising_law) {
    add(constraint.shift * levels, std::nullopt);
  } else if (constraint.claim == Claim::limited_odds && instrument == problem.treatment &&
             !comparer.has_exact_strata() && !response.is_discrete()) {
    const Eigen::MatrixXd& means = comparer.level_means(control);
    for (Eigen::Index level = 0; level < means.cols(); ++level) {
      add(means.col(level), problem.variable(instrument).levels[level]);
    }
  }
}

}  // namespace acebound::adversarial
