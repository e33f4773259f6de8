#include "adversarial/game.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "adversarial/algebra.h"
#include "support/interval.h"

namespace acebound::adversarial {
namespace {

constexpr double cooling = 4;
/// Newton decrements that end a stage, in temperatures for each unit of weight.
constexpr double stage_tolerance = 2e-2;
constexpr double final_tolerance = 1e-6;
/// Below this many temperatures from the best, a candidate's share is under 1e-10.
constexpr double negligible = -23;

/// Turns scores into shares in place, and returns their smoothed maximum.
double soften(std::span<double> scores, double temperature) {
  const double best = std::ranges::max(scores);
  double total = 0;
  for (double& score : scores) {
    const double lead = (score - best) / temperature;
    score = lead < negligible ? 0 : std::exp(lead);
    total += score;
  }
  for (double& score : scores) {
    score /= total;
  }
  return best + (temperature * std::log(total));
}

class BlockSolver {
 public:
  BlockSolver(const Game& game, const Game::Block& block, const Eigen::VectorXd& payoff,
              const Eigen::VectorXd& target, Eigen::VectorXd& multipliers)
      : game_(&game),
        payoff_(&payoff),
        base_(block.first_multiplier),
        size_(block.multipliers),
        all_multipliers_(&multipliers),
        multipliers_(multipliers.segment(base_, size_)),
        target_(target.segment(base_, size_)),
        metric_(size_, game.tile),
        curvature_(size_, game.tile) {
    for (int row = 0; row < size_; ++row) {
      for (const auto& [column, value] : game.metric.row(base_ + row)) {
        metric_(row, column - base_) = value;
      }
    }
    first_.push_back(0);
    for (const int anchor : block.anchors) {
      if (game.weights[anchor] > 0) {
        add_anchor(anchor, multipliers);
      }
    }
    trial_shares_.resize(scores_.size());
    shares_.resize(scores_.size());
  }

  void run(const Schedule& schedule, Equilibrium& result, Control& control) {
    temperature_ = schedule.first_temperature;
    penalty_ = schedule.first_penalty;
    int steps = 0;
    bool converged = mass_ == 0;
    for (std::size_t stage = 0; !converged && steps < schedule.max_steps; ++stage) {
      const bool is_last = temperature_ <= schedule.temperature && penalty_ >= schedule.penalty;
      const double tolerance = (is_last ? final_tolerance : stage_tolerance) * temperature_ * mass_;
      value_ = evaluate(Eigen::VectorXd::Zero(size_), {}, 0);
      std::swap(shares_, trial_shares_);
      bool settled = false;
      for (; !settled && steps < schedule.max_steps; ++steps) {
        control.checkpoint();
        settled = newton_step() <= tolerance;
      }
      converged = settled && is_last;
      result.trace.resize(std::max(result.trace.size(), stage + 1));
      SearchStep& record = result.trace[stage];
      record.step = std::max(record.step, steps);
      record.effect += mean_payoff();
      record.misfit += multipliers_.dot(measured(multipliers_)) / (penalty_ * penalty_);
      temperature_ = std::max(temperature_ / cooling, schedule.temperature);
      penalty_ = std::min(penalty_ * cooling, schedule.penalty);
    }
    result.steps = std::max(result.steps, steps);
    result.converged = result.converged && converged;
    if (mass_ > 0) {
      report(result);
    }
  }

 private:
  void add_anchor(int anchor, const Eigen::VectorXd& multipliers) {
    const Moments& moments = game_->moments;
    const double weight = game_->weights[anchor];
    weights_.push_back(weight);
    mass_ += weight;
    for (int unit = moments.first[anchor]; unit < moments.first[anchor + 1]; ++unit) {
      units_.push_back(unit);
      scores_.push_back((*payoff_)[unit] + moments.of_candidate.dot(unit, multipliers));
    }
    first_.push_back(units_.size());
    for (const auto& [column, value] : moments.of_anchor.row(anchor)) {
      target_[column - base_] += weight * value;
    }
  }

  /// The metric times a vector of this block's multipliers.
  [[nodiscard]] Eigen::VectorXd measured(const Eigen::VectorXd& vector) const {
    Eigen::VectorXd product = Eigen::VectorXd::Zero(size_);
    for (int row = 0; row < size_; ++row) {
      for (const auto& [column, value] : game_->metric.row(base_ + row)) {
        product[row] += value * vector[column - base_];
      }
    }
    return product;
  }

  /// The objective at `length` along `step`, which moves the scores by `moves`. Leaves the
  /// generator's response in `trial_shares_`.
  double evaluate(const Eigen::VectorXd& step, std::span<const double> moves, double length) {
    trial_shares_ = scores_;
    for (std::size_t unit = 0; unit < moves.size(); ++unit) {
      trial_shares_[unit] += length * moves[unit];
    }
    const Eigen::VectorXd point = multipliers_ + length * step;
    double value = (point.dot(measured(point)) / (2 * penalty_)) - point.dot(target_);
    for (std::size_t anchor = 0; anchor < weights_.size(); ++anchor) {
      value +=
          weights_[anchor] *
          soften(
              std::span(trial_shares_).subspan(first_[anchor], first_[anchor + 1] - first_[anchor]),
              temperature_);
    }
    return value;
  }

  /// The generator's mean moments less the target. Adds the lower triangle of their derivative,
  /// the covariance within anchors over the temperature, to `curvature` if that is not null.
  Eigen::VectorXd imbalance(Banded* curvature) const {
    Eigen::VectorXd total = -target_;
    std::vector<double> means(size_);
    std::vector<bool> seen(size_);
    std::vector<SparseRows::Entry> mean;
    for (std::size_t anchor = 0; anchor < weights_.size(); ++anchor) {
      const double scale = weights_[anchor] / temperature_;
      const auto shares =
          std::span(shares_).subspan(first_[anchor], first_[anchor + 1] - first_[anchor]);
      const bool is_mixed = curvature != nullptr && std::ranges::max(shares) < 1;
      mean.clear();
      for (std::size_t index = 0; index < shares.size(); ++index) {
        if (shares[index] == 0) {
          continue;
        }
        const auto entries = game_->moments.of_candidate.row(units_[first_[anchor] + index]);
        for (const auto& [column, value] : entries) {
          if (!seen[column - base_]) {
            seen[column - base_] = true;
            mean.push_back({.column = column, .value = 0});
          }
          means[column - base_] += shares[index] * value;
        }
        if (is_mixed) {
          add_square(*curvature, entries, scale * shares[index]);
        }
      }
      for (auto& [column, value] : mean) {
        value = std::exchange(means[column - base_], 0);
        seen[column - base_] = false;
        total[column - base_] += weights_[anchor] * value;
      }
      if (is_mixed) {
        add_square(*curvature, mean, -scale);
      }
    }
    return total;
  }

  /// No column may occur twice in `entries`.
  void add_square(Banded& matrix, std::span<const SparseRows::Entry> entries, double factor) const {
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const int own = entries[index].column - base_;
      const double scaled = factor * entries[index].value;
      for (const auto& [column, value] : entries.first(index + 1)) {
        matrix(own, column - base_) += scaled * value;
      }
    }
  }

  /// Takes one damped step and returns the Newton decrement from before it.
  double newton_step() {
    curvature_.assign_scaled(metric_, 1 / penalty_);
    const Eigen::VectorXd gradient = imbalance(&curvature_) + measured(multipliers_) / penalty_;
    const Eigen::VectorXd step = -curvature_.solve(1e-9 * mass_ / penalty_, gradient);
    const double decrement = -gradient.dot(step);

    all_multipliers_->segment(base_, size_) = step;  // the rows index the whole vector
    std::vector<double> moves(units_.size());
    std::ranges::transform(units_, moves.begin(), [&](int unit) {
      return game_->moments.of_candidate.dot(unit, *all_multipliers_);
    });
    for (double length = 1; length > 1e-12;) {
      const double value = evaluate(step, moves, length);
      const double excess = value - value_ + (length * decrement);
      if (excess <= 0.9 * length * decrement) {
        multipliers_ += length * step;
        for (std::size_t unit = 0; unit < moves.size(); ++unit) {
          scores_[unit] += length * moves[unit];
        }
        value_ = value;
        std::swap(shares_, trial_shares_);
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
      for (std::size_t unit = first_[anchor]; unit < first_[anchor + 1]; ++unit) {
        mean += weights_[anchor] * shares_[unit] * (*payoff_)[units_[unit]];
      }
    }
    return mean;
  }

  void report(Equilibrium& result) const {
    result.payoff += mean_payoff();
    all_multipliers_->segment(base_, size_) = multipliers_;
    const Eigen::VectorXd left = imbalance(nullptr);
    result.imbalance.segment(base_, size_) = left;
    result.misfit += left.dot(metric_.solve(1e-9 * mass_, left));
    for (std::size_t anchor = 0; anchor < weights_.size(); ++anchor) {
      const double best =
          *std::max_element(&scores_[first_[anchor]], scores_.data() + first_[anchor + 1]);
      for (std::size_t unit = first_[anchor]; unit < first_[anchor + 1]; ++unit) {
        result.gap += weights_[anchor] * shares_[unit] * (best - scores_[unit]);
      }
    }
  }

  const Game* game_;
  const Eigen::VectorXd* payoff_;
  int base_;
  int size_;
  Eigen::VectorXd* all_multipliers_;
  Eigen::VectorXd multipliers_;
  Eigen::VectorXd target_;  ///< with the anchors' own moments moved into it
  Banded metric_;
  Banded curvature_;
  std::vector<double> weights_;  ///< of the anchors that have any
  std::vector<std::size_t> first_;
  std::vector<int> units_;
  std::vector<double> scores_;
  std::vector<double> shares_;
  std::vector<double> trial_shares_;
  double mass_ = 0;
  double temperature_ = 0;
  double penalty_ = 0;
  double value_ = 0;
};

}  // namespace

double Moments::best_score(int anchor, const Eigen::VectorXd& payoff,
                           const Eigen::VectorXd& multipliers) const {
  double best = -infinity;
  for (int unit = first[anchor]; unit < first[anchor + 1]; ++unit) {
    best = std::max(best, payoff[unit] + of_candidate.dot(unit, multipliers));
  }
  return best - of_anchor.dot(anchor, multipliers);
}

Eigen::VectorXd Moments::best_response(const Eigen::VectorXd& payoff,
                                       const Eigen::VectorXd& multipliers,
                                       double temperature) const {
  Eigen::VectorXd shares = payoff;
  for (int unit = 0; unit < shares.size(); ++unit) {
    shares[unit] += of_candidate.dot(unit, multipliers);
  }
  for (std::size_t anchor = 0; anchor + 1 < first.size(); ++anchor) {
    soften({shares.data() + first[anchor], shares.data() + first[anchor + 1]}, temperature);
  }
  return shares;
}

Equilibrium solve(const Game& game, const Eigen::VectorXd& payoff, const Eigen::VectorXd& target,
                  const Schedule& schedule, Eigen::VectorXd start, Control& control) {
  Equilibrium result;
  result.multipliers = std::move(start);
  result.imbalance = Eigen::VectorXd::Zero(target.size());
  for (const Game::Block& block : game.blocks) {
    BlockSolver(game, block, payoff, target, result.multipliers).run(schedule, result, control);
  }
  return result;
}

}  // namespace acebound::adversarial
