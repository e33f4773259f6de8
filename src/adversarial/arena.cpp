#include "adversarial/arena.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace acebound::adversarial {
namespace {

constexpr double anchor_budget = 2000;
constexpr double candidate_budget = 60000;
constexpr int max_bins = 64;
constexpr std::size_t max_binned_columns = 4;
constexpr double max_candidates = 5000;
constexpr double observations_per_multiplier = 10;

/// In units of the arena's scale. The entropy then costs a bound under a thousandth of that.
constexpr double first_temperature = 0.1;
constexpr double final_temperature = 2e-4;
constexpr double held_out_temperature = 1.5e-3;
constexpr double first_penalty = 20;
constexpr double final_penalty = 2e4;
/// A critic for new data is held back by a penalty of this many times the root of the sample size.
constexpr double penalty_per_root = 0.5;

/// Splits rows by everything discrete that the generator or the critic reads.
Groups discrete_cells(const Generator& generator, const Critic& critic, VariableSet variables) {
  const Model& model = generator.model();
  std::erase_if(variables,
                [&](int index) { return !model.problem().variable(index).is_discrete(); });
  Groups groups(model.sample().rows());
  groups.refine(model.sample(), variables);
  for (const Term& term : critic.terms()) {
    if (const Comparison* comparison = term.comparison.get()) {
      groups.refine(comparison->strata.count,
                    [&](std::size_t row) { return comparison->strata.of_row[row]; });
      groups.refine(comparison->levels + 1,
                    [&](std::size_t row) { return comparison->level[row] + 1; });
    }
  }
  critic.products().refine(groups);
  if (const std::vector<double>& emphasis = generator.objective().emphasis; !emphasis.empty()) {
    groups.refine(2, [&](std::size_t row) { return emphasis[row] > 0 ? 1 : 0; });
  }
  return groups;
}

std::vector<std::span<const double>> continuous_columns(const Problem& problem,
                                                        const VariableSet& variables) {
  std::vector<std::span<const double>> columns;
  for (const int index : variables) {
    if (!problem.variable(index).is_discrete()) {
      columns.emplace_back(problem.variable(index).values);
    }
  }
  return columns;
}

/// For each weighted comparison, each row's propensity for its own level.
std::vector<std::vector<double>> own_propensities(const Critic& critic) {
  std::vector<std::vector<double>> all;
  const Comparison* last = nullptr;
  for (const Term& term : critic.terms()) {
    if (term.comparison && term.comparison->propensity.size() > 0 &&
        std::exchange(last, term.comparison.get()) != term.comparison.get()) {
      std::vector<double>& own = all.emplace_back();
      for (const int level : term.comparison->level) {
        own.push_back(level < 0 ? 1 : term.comparison->propensity(std::ssize(own), level));
      }
    }
  }
  return all;
}

/// If sites have guides, adds each row's distance from the one for its own treatment.
void add_own_residuals(const Generator& generator, std::vector<std::vector<double>>& columns) {
  const Problem& problem = generator.model().problem();
  const std::vector<double>& taken = problem.variable(problem.treatment).values;
  std::vector<double> residuals;
  for (const Site& site : generator.sites()) {
    for (std::size_t row = 0; site.guide != nullptr && row < taken.size(); ++row) {
      residuals.resize(taken.size());
      if (taken[row] == site.treatment) {
        residuals[row] = problem.variable(site.variable).values[row] - site.guide->centres[row];
      }
    }
  }
  if (!residuals.empty()) {
    columns.push_back(std::move(residuals));
  }
}

}  // namespace

Anchors exact_anchors(const Generator& generator, const Critic& critic,
                      std::span<const double> weights) {
  const Model& model = generator.model();
  const VariableSet read = unite(model.anchored(), model.covariates());
  if (setting_count(model.problem(), read) < infinity && own_propensities(critic).empty()) {
    return choose_anchors(discrete_cells(generator, critic, read), weights, {});
  }
  Groups apart(weights.size());
  std::iota(apart.of_row.begin(), apart.of_row.end(), 0);
  apart.count = static_cast<int>(weights.size());
  return choose_anchors(apart, weights, {});
}

Arena::Arena(const Model& model, const Objective& objective, const Resolution& resolution,
             Control& control)
    : model_(&model),
      resolution_(resolution),
      generator_(model, objective, resolution.knots),
      critic_(generator_, resolution, control) {}

bool Arena::is_playable() const {
  return critic_.is_complete() && generator_.candidate_count() <= max_candidates &&
         critic_.size() * observations_per_multiplier <= model_->sample().effective_size();
}

Anchors Arena::binned_anchors() const {
  const Problem& problem = model_->problem();
  const std::vector<double>& weights = model_->sample().weights;
  // Many covariates cannot be binned; each anchor's own values then stand for its group's.
  VariableSet read = unite(model_->anchored(), model_->covariates());
  if (model_->covariates().size() > max_binned_columns &&
      setting_count(problem, model_->covariates()) > anchor_budget) {
    read = model_->anchored();
  }
  Groups groups = discrete_cells(generator_, critic_, read);
  std::vector<std::span<const double>> columns = continuous_columns(problem, read);
  std::vector<std::vector<double>> derived = own_propensities(critic_);
  add_own_residuals(generator_, derived);
  columns.insert(columns.end(), derived.begin(), derived.end());

  if (contains(read, problem.treatment) && !problem.variable(problem.treatment).is_discrete()) {
    const std::vector<double>& taken = problem.variable(problem.treatment).values;
    const Objective& objective = generator_.objective();
    groups.refine(3, [&](std::size_t row) {
      return (taken[row] == objective.to ? 1 : 0) +
             (taken[row] == objective.from && taken[row] != objective.to ? 2 : 0);
    });
  }
  // A binary treatment's observed site has one value, so only the root of the count may occur.
  const double candidates = std::pow(generator_.candidate_count(),
                                     problem.variable(problem.treatment).is_discrete() ? 0.5 : 1);
  const double room = std::min(anchor_budget, candidate_budget / candidates) / groups.count;
  const double share = 1 / std::max(static_cast<double>(columns.size()), 1.0);
  const int bins = static_cast<int>(std::clamp<double>(
      std::pow(room, share), std::max(std::pow(2.0 * resolution_.knots, share), 3.0), max_bins));
  for (const std::span<const double> column : columns) {
    const std::vector<double> edges = Spread(column, weights).knots(bins + 1);
    groups.refine(bins + 1, [&](std::size_t row) {
      return std::isnan(column[row]) ? bins : mix_between(edges, column[row]).left;
    });
  }
  return choose_anchors(groups, weights, columns);
}

void Arena::fit(Control& control, std::span<const double> exact_weights) {
  anchors_ =
      exact_weights.empty() ? binned_anchors() : exact_anchors(generator_, critic_, exact_weights);
  units_ = generator_.propose_all(anchors_.rows, control);
  game_ = critic_.game(
      units_, anchors_.rows,
      anchors_.total(as_vector(exact_weights.empty() ? model_->sample().weights : exact_weights)));
  const Eigen::VectorXd none = Eigen::VectorXd::Zero(critic_.size());
  scale_ = 0;
  for (int anchor = 0; anchor < units_.anchors(); ++anchor) {
    for (const Eigen::VectorXd& payoff : units_.payoff) {
      scale_ += game_.weights[anchor] * game_.moments.best_score(anchor, payoff, none);
    }
  }
  scale_ =
      std::max(scale_, (1e-6 * model_->spread(model_->problem().outcome).range().width()) + 1e-100);
  best_fit_ =
      solve(game_, Eigen::VectorXd::Zero(units_.first.back()), none, fit_schedule(), none, control);
}

double Arena::temperature() const { return final_temperature * scale_; }

Schedule Arena::fit_schedule() const {
  return {.first_temperature = 2e-2,
          .temperature = 2e-5,
          .first_penalty = 1,
          .penalty = 1,
          .max_steps = model_->problem().settings.max_steps};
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

std::array<Arena::HeldOut, 2> Arena::cross_fit(Control& control) const {
  Schedule schedule = search_schedule(1);
  schedule.temperature = held_out_temperature * scale_;
  schedule.tolerance = 1e-4;
  std::array<HeldOut, 2> both;
  control.for_each(both.size(), [&](std::size_t side) {
    both.at(side) = cross_fit(units_.payoff.at(side), best_fit_.imbalance, schedule, control);
  });
  return both;
}

Arena::HeldOut Arena::cross_fit_misfit(Control& control) const {
  return cross_fit(Eigen::VectorXd::Zero(units_.first.back()),
                   Eigen::VectorXd::Zero(critic_.size()), fit_schedule(), control);
}

Arena::HeldOut Arena::cross_fit(const Eigen::VectorXd& payoff, const Eigen::VectorXd& target,
                                Schedule schedule, Control& control) const {
  const Eigen::MatrixXd folds = anchors_.total(model_->folds());
  HeldOut held_out;
  double mean_square = 0;
  Eigen::VectorXd start = Eigen::VectorXd::Zero(critic_.size());
  for (Eigen::Index fold = 0; fold < folds.cols(); ++fold) {
    Eigen::VectorXd rest = Eigen::VectorXd::Zero(folds.rows());
    for (Eigen::Index other = 0; other < folds.cols(); ++other) {
      rest += folds.col(other) * (other == fold ? 0 : 1);
    }
    const Game training = critic_.game(units_, anchors_.rows, rest / std::max(rest.sum(), 1e-300));
    const Equilibrium trained = solve(training, payoff, target, schedule, start, control);
    // A critic that stopped short may still remember this fold from its start, so it is dropped.
    start = trained.multipliers * (trained.converged || fold == 0 ? 1 : 0);
    Eigen::VectorXd multipliers = start;
    critic_.centre(multipliers, training, anchors_.rows,
                   training.moments.best_response(payoff, multipliers, schedule.temperature));
    const double aim = multipliers.dot(target);
    for (int anchor = 0; anchor < folds.rows(); ++anchor) {
      const double score = game_.moments.best_score(anchor, payoff, multipliers) - aim;
      held_out.bound += folds(anchor, fold) * score;
      mean_square += folds(anchor, fold) * score * score;
    }
    held_out.multipliers.push_back(std::move(multipliers));
    // Each game has one solution, so starting from the last fold's saves steps and leaks nothing.
    schedule.first_temperature = std::min(schedule.first_temperature, 4 * schedule.temperature);
    schedule.first_penalty = schedule.penalty;
  }
  const double variance = std::max(mean_square - (held_out.bound * held_out.bound), 0.0);
  held_out.standard_error = std::sqrt(variance / model_->sample().effective_size());
  return held_out;
}

}  // namespace acebound::adversarial
