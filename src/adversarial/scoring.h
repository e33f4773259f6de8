#pragma once

#include <optional>
#include <vector>

#include "adversarial/critic.h"
#include "adversarial/generator.h"

namespace acebound::adversarial {

/// A trained critic, to be put to every row of the sample.
struct Challenge {
  std::optional<Side> side;  ///< whose payoff counts; none when only the misfit does
  Eigen::VectorXd multipliers;
  std::vector<Eigen::VectorXd> held_out;  ///< for each fold, trained without it; may be empty
  Eigen::VectorXd target;
  double temperature = 0;
};

/// The mean, over rows, of the most that any unit through the row scores. Every true model has
/// mean moments of zero, so its payoff is no more than this, however poor the critic.
struct Score {
  double in_sample = 0;
  double held_out = 0;
  double standard_error = 0;
  double largest_step = 0;  ///< as in `Influence`
  double outcome_from = 0;  ///< the mean baseline outcome under the generator's response
};

[[nodiscard]] std::vector<Score> score_rows(const Generator& generator, const Critic& critic,
                                            const std::vector<Challenge>& challenges,
                                            Control& control);

}  // namespace acebound::adversarial
