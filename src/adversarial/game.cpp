#include "adversarial/game.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "adversarial/algebra.h"
#include "adversarial/barrier.h"
#include "adversarial/mixture.h"
#include "support/interval.h"

namespace acebound::adversarial {
namespace {

constexpr double cooling = 4;
/// As `Schedule::tolerance`, for the stages before the last.
constexpr double stage_tolerance = 2e-2;
/// See `take_wary`. Wariness follows the Newton decrement, so the last steps are exact.
constexpr double wariness_per_decrement = 3;
constexpr Interval wariness_limits = {.low = 1e-4, .high = 10};

class BlockSolver {
 public:
  /// `places` gives each multiplier's position in its block.
  BlockSolver(const Game& game, const Game::Block& block, std::span<const int> places,
              const Eigen::VectorXd& payoff, const Eigen::VectorXd& target,
              const Eigen::VectorXd& multipliers)
      : features_(game.moments.features.get()),
        members_(block.multipliers),
        size_(static_cast<int>(members_.size())),
        multipliers_(multipliers(members_)),
        target_(target(members_)),
        tiled_metric_(size_, block.tile),
        curvature_(size_, block.tile) {
    std::vector<int> one_sided;
    for (int row = 0; row < size_; ++row) {
      if (game.is_one_sided[members_[row]]) {
        one_sided.push_back(row);
      }
      for (const auto& [column, value] : game.metric.row(members_[row])) {
        metric_.add({.column = places[column], .value = value});
        tiled_metric_(row, places[column]) = value;
      }
      metric_.end_row();
    }
    barrier_ = Barrier(std::move(one_sided));
    for (const int anchor : block.anchors) {
      const double weight = game.weights[anchor];
      if (weight == 0) {
        continue;
      }
      weights_.push_back(weight);
      mass_ += weight;
      first_units_.push_back(game.moments.first[anchor]);
      payoff_.insert(payoff_.end(), payoff.begin() + first_units_.back(),
                     payoff.begin() + game.moments.first[anchor + 1]);
      first_.push_back(static_cast<int>(payoff_.size()));
      for (Link link : game.moments.links.row(anchor)) {
        link.multiplier = places[link.multiplier];
        links_.add(link);
      }
      std::ranges::sort(links_.entries.begin() + links_.first.back(), links_.entries.end(), {},
                        &Link::multiplier);
      links_.end_row();
      for (const auto& [column, value] : game.moments.of_anchor.row(anchor)) {
        target_[places[column]] += weight * value;
      }
    }
    scores_ = moves_of(multipliers_);
    std::ranges::transform(scores_, payoff_, scores_.begin(), std::plus());
  }

  /// The block's own equilibrium, over its own multipliers.
  Equilibrium run(const Schedule& schedule, Control& control) {
    Equilibrium result;
    temperature_ = schedule.first_temperature;
    penalty_ = schedule.first_penalty;
    int steps = 0;
    bool converged = mass_ == 0;
    Eigen::VectorXd before;
    for (std::size_t stage = 0; !converged && steps < schedule.max_steps; ++stage) {
      const bool is_last = temperature_ <= schedule.temperature && penalty_ >= schedule.penalty;
      const double tolerance =
          (is_last ? schedule.tolerance : stage_tolerance) * temperature_ * mass_;
      // The solution is nearly linear in the temperature, so the last two stages foretell this one.
      const Eigen::VectorXd reached = multipliers_;
      barrier_.set_strength(schedule.barrier * temperature_ * mass_);
      value_ = evaluate(Eigen::VectorXd::Zero(size_), {}, 0);
      std::swap(shares_, trial_shares_);
      if (stage > 1) {
        const Eigen::VectorXd step = (reached - before) / cooling;
        const std::vector<double> moves = moves_of(step);
        if (const double value = evaluate(step, moves, 1); value < value_) {
          advance(step, moves, 1, value);
        }
      }
      before = reached;
      bool settled = false;
      for (; !settled && steps < schedule.max_steps; ++steps) {
        control.checkpoint();
        settled = newton_step() <= tolerance;
      }
      converged = settled && is_last;
      result.trace.push_back(
          {.step = steps,
           .effect = mean_payoff(),
           .misfit = multipliers_.dot(measured(multipliers_)) / (penalty_ * penalty_)});
      temperature_ = std::max(temperature_ / cooling, schedule.temperature);
      penalty_ = std::min(penalty_ * cooling, schedule.penalty);
    }
    result.steps = steps;
    result.converged = converged;
    result.multipliers = multipliers_;
    result.imbalance = Eigen::VectorXd::Zero(size_);
    if (mass_ > 0) {
      report(result);
    }
    return result;
  }

 private:
  /// The metric times a vector of this block's multipliers.
  [[nodiscard]] Eigen::VectorXd measured(const Eigen::VectorXd& vector) const {
    Eigen::VectorXd product = Eigen::VectorXd::Zero(size_);
    for (int row = 0; row < size_; ++row) {
      product[row] = dot(metric_.row(row), vector.data());
    }
    return product;
  }

  /// The objective at `length` along `step`, which moves the scores by `moves`. Leaves the
  /// generator's response in `trial_shares_`.
  double evaluate(const Eigen::VectorXd& step, std::span<const double> moves, double length) {
    trial_shares_.resize(scores_.size());
    for (std::size_t unit = 0; unit < scores_.size(); ++unit) {
      trial_shares_[unit] = scores_[unit] + (moves.empty() ? 0 : length * moves[unit]);
    }
    const Eigen::VectorXd point = multipliers_ + length * step;
    return (point.dot(measured(point)) / (2 * penalty_)) - point.dot(target_) +
           barrier_.value(point) + soften(trial_shares_, first_, weights_, temperature_);
  }

  /// The generator's mean moments less the target. Adds their derivative, the covariance within
  /// anchors over the temperature, to `curvature` if that is not null.
  Eigen::VectorXd imbalance(Banded* curvature) const {
    Eigen::VectorXd total = -target_;
    MixtureMoments mixture(*features_);
    std::vector<double> wary;
    for (int anchor = 0; anchor < links_.rows(); ++anchor) {
      mixture.take(first_units_[anchor],
                   std::span(shares_).subspan(first_[anchor], first_[anchor + 1] - first_[anchor]));
      mixture.add_mean(links_.row(anchor), weights_[anchor], total);
      if (curvature != nullptr) {
        const double total_weight = wariness_ > 0 ? take_wary(anchor, mixture, wary) : 1;
        mixture.add_covariance(links_.row(anchor), total_weight * weights_[anchor] / temperature_,
                               *curvature);
      }
    }
    return total;
  }

  /// A candidate with no share has no curvature, yet blocks a step that brings it into the lead. So
  /// far from the solution each gets some, as a logarithmic barrier would give it. Returns the
  /// total of the weights that `mixture` takes.
  double take_wary(int anchor, MixtureMoments& mixture, std::vector<double>& weights) const {
    const auto scores =
        std::span(scores_).subspan(first_[anchor], first_[anchor + 1] - first_[anchor]);
    const double best = std::ranges::max(scores);
    weights.resize(scores.size());
    for (std::size_t index = 0; index < scores.size(); ++index) {
      const double nearness = temperature_ / (best - scores[index] + temperature_);
      weights[index] = shares_[first_[anchor] + index] +
                       (wariness_ / static_cast<double>(scores.size()) * nearness * nearness);
    }
    const double total = std::reduce(weights.begin(), weights.end());
    for (double& weight : weights) {
      weight /= total;
    }
    mixture.take(first_units_[anchor], weights);
    return total;
  }

  [[nodiscard]] std::vector<double> moves_of(const Eigen::VectorXd& step) const {
    std::vector<double> moves(payoff_.size());
    std::vector<double> prices(features_->count);
    for (int anchor = 0; anchor < links_.rows(); ++anchor) {
      price_features(links_.row(anchor), step, prices);
      for (int unit = first_[anchor], source = first_units_[anchor]; unit < first_[anchor + 1];
           ++unit) {
        moves[unit] = dot(features_->row(source++), prices.data());
      }
    }
    return moves;
  }

  /// Moves to the point that was last evaluated.
  void advance(const Eigen::VectorXd& step, std::span<const double> moves, double length,
               double value) {
    multipliers_ += length * step;
    for (std::size_t unit = 0; unit < moves.size(); ++unit) {
      scores_[unit] += length * moves[unit];
    }
    value_ = value;
    std::swap(shares_, trial_shares_);
  }

  /// Takes one damped step and returns the Newton decrement from before it.
  double newton_step() {
    curvature_.assign_scaled(tiled_metric_, 1 / penalty_);
    Eigen::VectorXd gradient = imbalance(&curvature_) + measured(multipliers_) / penalty_;
    barrier_.add_derivatives(multipliers_, gradient, curvature_);
    const Eigen::VectorXd step = -curvature_.solve(1e-9 * mass_ / penalty_, gradient);
    const double decrement = -gradient.dot(step);

    const std::vector<double> moves = moves_of(step);
    for (double length = barrier_.follow(multipliers_, step); length > 1e-12;) {
      const double value = evaluate(step, moves, length);
      const double excess = value - value_ + (length * decrement);
      if (excess <= 0.9 * length * decrement) {
        advance(step, moves, length, value);
        const double wariness = std::min(
            wariness_per_decrement * decrement / (temperature_ * mass_), wariness_limits.high);
        wariness_ = (length < 1 || wariness_ > 0) && wariness > wariness_limits.low ? wariness : 0;
        break;
      }
      // The minimum of the parabola through what is known, kept within reason.
      length *= std::clamp(length * decrement / (2 * excess), 0.1, 0.5);
    }
    return decrement;
  }

  [[nodiscard]] double mean_payoff() const {
    double mean = 0;
    for (std::size_t anchor = 0; anchor < weights_.size(); ++anchor) {
      for (int unit = first_[anchor]; unit < first_[anchor + 1]; ++unit) {
        mean += weights_[anchor] * shares_[unit] * payoff_[unit];
      }
    }
    return mean;
  }

  void report(Equilibrium& result) const {
    result.payoff = mean_payoff();
    Eigen::VectorXd left = imbalance(nullptr);
    result.gap = barrier_.remove_surplus(multipliers_, left);
    result.imbalance = left;
    result.misfit = left.dot(tiled_metric_.solve(1e-9 * mass_, left));
    for (std::size_t anchor = 0; anchor < weights_.size(); ++anchor) {
      const double best =
          *std::max_element(&scores_[first_[anchor]], scores_.data() + first_[anchor + 1]);
      for (int unit = first_[anchor]; unit < first_[anchor + 1]; ++unit) {
        result.gap += weights_[anchor] * shares_[unit] * (best - scores_[unit]);
      }
    }
  }

  const FeatureTable* features_;
  std::span<const int> members_;
  int size_;
  Eigen::VectorXd multipliers_;
  Eigen::VectorXd target_;  ///< with the anchors' own moments moved into it
  SparseRows metric_;
  Banded tiled_metric_;
  Banded curvature_;
  Barrier barrier_;
  std::vector<double> weights_;  ///< of the anchors that have any
  std::vector<int> first_ = {0};
  std::vector<int> first_units_;  ///< the same in the whole game's numbering
  RaggedRows<Link> links_;
  std::vector<double> payoff_;
  std::vector<double> scores_;
  std::vector<double> shares_;
  std::vector<double> trial_shares_;
  double mass_ = 0;
  double temperature_ = 0;
  double penalty_ = 0;
  double value_ = 0;
  double wariness_ = 0;
};

void add_block(Equilibrium& whole, const Game::Block& block, const Equilibrium& part) {
  whole.multipliers(block.multipliers) = part.multipliers;
  whole.imbalance(block.multipliers) = part.imbalance;
  whole.payoff += part.payoff;
  whole.gap += part.gap;
  whole.misfit += part.misfit;
  whole.steps = std::max(whole.steps, part.steps);
  whole.converged = whole.converged && part.converged;
  whole.trace.resize(std::max(whole.trace.size(), part.trace.size()));
  for (std::size_t stage = 0; stage < part.trace.size(); ++stage) {
    SearchStep& record = whole.trace[stage];
    record.step = std::max(record.step, part.trace[stage].step);
    record.effect += part.trace[stage].effect;
    record.misfit += part.trace[stage].misfit;
  }
}

}  // namespace

Equilibrium solve(const Game& game, const Eigen::VectorXd& payoff, const Eigen::VectorXd& target,
                  const Schedule& schedule, Eigen::VectorXd start, Control& control) {
  Equilibrium result;
  result.multipliers = std::move(start);
  result.imbalance = Eigen::VectorXd::Zero(target.size());
  for (Eigen::Index index = 0; index < target.size(); ++index) {
    if (game.is_one_sided[index] && result.multipliers[index] <= 0) {
      result.multipliers[index] = schedule.barrier * schedule.first_temperature;
    }
  }
  std::vector<int> places(target.size());
  for (const Game::Block& block : game.blocks) {
    for (int place = 0; place < std::ssize(block.multipliers); ++place) {
      places[block.multipliers[place]] = place;
    }
  }
  std::vector<Equilibrium> parts(game.blocks.size());
  control.for_each(parts.size(), [&](std::size_t index) {
    parts[index] = BlockSolver(game, game.blocks[index], places, payoff, target, result.multipliers)
                       .run(schedule, control);
  });
  for (std::size_t index = 0; index < parts.size(); ++index) {
    add_block(result, game.blocks[index], parts[index]);
  }
  return result;
}

}  // namespace acebound::adversarial
