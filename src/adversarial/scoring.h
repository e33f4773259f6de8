#pragma once

#include <array>
#include <optional>
#include <vector>

#include "adversarial/anchors.h"
#include "adversarial/critic.h"
#include "adversarial/generator.h"

namespace acebound::adversarial {

/// A trained critic, to be put to the rows of the sample.
struct Challenge {
  std::optional<Side> side;               ///< whose payoff counts; none when only the misfit does
  Eigen::VectorXd multipliers;            ///< empty if only the held-out score is wanted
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

/// Where rows are many and costly, a stratified sample of them stands in, large enough to add
/// little to the error. `trained_on` are the anchors that the critics saw, if there are any.
[[nodiscard]] std::vector<Score> score_rows(const Generator& generator, const Critic& critic,
                                            const Anchors* trained_on,
                                            const std::vector<Challenge>& challenges,
                                            Control& control);

/// Rough held-out scores on the rows with weight in `panel`, for choosing between critics. Their
/// standard errors are those of independent rows, in a sample of the whole one's size.
[[nodiscard]] std::vector<Score> screen_rows(const Generator& generator, const Critic& critic,
                                             std::span<const double> panel,
                                             const std::vector<Challenge>& challenges,
                                             Control& control);

}  // namespace acebound::adversarial
