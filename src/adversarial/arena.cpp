#include "adversarial/arena.h"

#include <algorithm>
#include <cmath>

#include "adversarial/binning.h"

namespace acebound::adversarial {
namespace {

constexpr double anchor_budget = 2000;
constexpr double candidate_budget = 60000;
constexpr double least_anchors = 300;
constexpr double anchors_per_multiplier = 5;
constexpr double cell_anchors_per_knot = 2;
constexpr double max_candidates = 5000;
constexpr double usual_multipliers = 1000;
/// The candidates, times the square of the features that each has.
constexpr double costly_work = 2e7;

/// In units of the arena's scale. The entropy then costs a bound under a thousandth of that.
constexpr double first_temperature = 0.1;
constexpr double final_temperature = 2e-4;
constexpr double held_out_temperature = 1.5e-3;
constexpr double held_out_tolerance = 1e-4;
/// A barrier shifts the best fit, and so the bounds, by the root of its strength.
constexpr double fit_barrier = 1e-3;
constexpr double first_penalty = 20;
constexpr double final_penalty = 2e4;
/// A critic for new data is held back by a penalty of this many times the root of the sample size.
constexpr double penalty_per_root = 0.5;

}  // namespace

Arena::Arena(const Model& model, const Objective& objective, const Resolution& resolution,
             Control& control)
    : model_(&model),
      resolution_(resolution),
      generator_(model, objective, resolution.knots, resolution.joint),
      critic_(generator_, resolution, control) {}

bool Arena::is_playable() const {
  return critic_.is_complete() &&
         generator_.candidate_count() <= max_candidates * std::pow(model_->growth(), 2) &&
         critic_.size() <= most_multipliers(*model_);
}

bool Arena::is_costly() const {
  return units_.first.back() * std::pow(game_.moments.features->width, 2) >=
         model_->growth() * costly_work;
}

bool Arena::is_cramped() const {
  const double size = model_->problem().settings.network_size;
  return size < 1 && critic_.size() > size * usual_multipliers;
}

Anchors Arena::binned_anchors() const {
  const Binning binning(generator_, critic_);
  if (binning.is_table()) {
    return binning.exact(model_->sample().weights);
  }
  // Identified laws bind all anchors alike, so a few of them train that critic.
  const double count =
      std::min({anchor_budget, candidate_budget / generator_.mean_candidates(),
                model_->comparers().empty()
                    ? static_cast<double>(critic_.size())
                    : std::max(least_anchors, anchors_per_multiplier * critic_.size())});
  return binning.central(count, cell_anchors_per_knot * resolution_.knots);
}

void Arena::fit(Control& control, std::span<const double> exact_weights) {
  anchors_ =
      exact_weights.empty() ? binned_anchors() : Binning(generator_, critic_).exact(exact_weights);
  units_ = generator_.propose_all(anchors_.rows, control);
  game_ = critic_.game(
      units_, critic_.features(units_, anchors_.rows), anchors_.rows,
      anchors_.total(as_vector(exact_weights.empty() ? model_->sample().weights : exact_weights)));
  unaided_ = {};
  for (int anchor = 0; anchor < units_.anchors(); ++anchor) {
    for (std::size_t side = 0; side < sides.size(); ++side) {
      unaided_.at(side) +=
          game_.weights[anchor] * units_.of_anchor(units_.payoff.at(side), anchor).maxCoeff();
    }
  }
  scale_ = std::max(unaided_[0] + unaided_[1],
                    (1e-6 * model_->spread(model_->problem().outcome).range().width()) + 1e-100);
  const Eigen::VectorXd none = Eigen::VectorXd::Zero(critic_.size());
  best_fit_ =
      solve(game_, Eigen::VectorXd::Zero(units_.first.back()), none, fit_schedule(), none, control);
}

double Arena::temperature() const { return final_temperature * scale_; }

Schedule Arena::fit_schedule() const {
  return {.first_temperature = 2e-2,
          .temperature = 2e-5,
          .first_penalty = 1,
          .penalty = 1,
          .max_steps = model_->problem().settings.max_steps,
          .barrier = fit_barrier};
}

Schedule Arena::search_schedule(double firmness) const {
  const double penalty = std::min(
      firmness * penalty_per_root * std::sqrt(model_->sample().effective_size()), final_penalty);
  return {.first_temperature = first_temperature * scale_,
          .temperature = temperature(),
          .first_penalty = std::min(first_penalty, penalty) * scale_,
          .penalty = penalty * scale_,
          .max_steps = model_->problem().settings.max_steps};
}

Equilibrium Arena::search(Side side, Control& control, double firmness) const {
  const Eigen::VectorXd& payoff = units_.payoff.at(index_of(side));
  Equilibrium result = solve(game_, payoff, best_fit_.imbalance,
                             search_schedule(critic_.is_saturated() ? infinity : firmness),
                             Eigen::VectorXd::Zero(critic_.size()), control);
  critic_.centre(result.multipliers, game_, anchors_.rows,
                 game_.moments.best_response(payoff, result.multipliers, temperature()));
  return result;
}

std::vector<Eigen::VectorXd> Arena::cross_fit(Side side, Control& control) const {
  Schedule schedule = search_schedule(1);
  schedule.temperature = held_out_temperature * scale_;
  schedule.tolerance = held_out_tolerance;
  return cross_fit(units_.payoff.at(index_of(side)), best_fit_.imbalance, schedule, control);
}

std::vector<Eigen::VectorXd> Arena::cross_fit_misfit(Control& control) const {
  return cross_fit(Eigen::VectorXd::Zero(units_.first.back()),
                   Eigen::VectorXd::Zero(critic_.size()), fit_schedule(), control);
}

std::vector<Eigen::VectorXd> Arena::cross_fit(const Eigen::VectorXd& payoff,
                                              const Eigen::VectorXd& target, Schedule schedule,
                                              Control& control) const {
  const Eigen::MatrixXd folds = anchors_.total(model_->folds());
  std::vector<Eigen::VectorXd> critics;
  Eigen::VectorXd start = Eigen::VectorXd::Zero(critic_.size());
  for (Eigen::Index fold = 0; fold < folds.cols(); ++fold) {
    Eigen::VectorXd rest = Eigen::VectorXd::Zero(folds.rows());
    for (Eigen::Index other = 0; other < folds.cols(); ++other) {
      rest += folds.col(other) * (other == fold ? 0 : 1);
    }
    const Game training = critic_.game(units_, game_.moments.features, anchors_.rows,
                                       rest / std::max(rest.sum(), 1e-300));
    const Equilibrium trained = solve(training, payoff, target, schedule, start, control);
    // A critic that stopped short may still remember this fold from its start, so it is dropped.
    start = trained.multipliers * (trained.converged || fold == 0 ? 1 : 0);
    Eigen::VectorXd multipliers = start;
    critic_.centre(multipliers, training, anchors_.rows,
                   training.moments.best_response(payoff, multipliers, schedule.temperature));
    critics.push_back(std::move(multipliers));
    // Each game has one solution, so starting from the last fold's saves steps and leaks nothing.
    schedule.first_temperature = std::min(schedule.first_temperature, 4 * schedule.temperature);
    schedule.first_penalty = schedule.penalty;
  }
  return critics;
}

}  // namespace acebound::adversarial
