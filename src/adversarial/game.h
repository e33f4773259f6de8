#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "adversarial/moments.h"
#include "problem/answer.h"
#include "support/control.h"

namespace acebound::adversarial {

/// The generator chooses mixtures q, and the critic multipliers l, in
///
///   max_q min_l  E_q[payoff] + l . (E_q[moments] - target) + t H(q) + l' G l / (2 penalty),
///
/// where H is the entropy, t the temperature and G the critic's metric. Both best responses have
/// closed forms: the critic's leaves the distance V = |E_q[moments] - target|^2 in G's inverse.
struct Game {
  /// Anchors and multipliers that have no bearing on any others.
  struct Block {
    std::vector<int> anchors;
    std::vector<int> multipliers;
    /// No anchor joins multipliers beyond neighbouring tiles of this length.
    int tile = 0;
  };
  Moments moments;
  Eigen::VectorXd weights;  ///< by anchor
  SparseRows metric;
  /// By multiplier: whether its moment need only be at least the target, so that it is positive.
  std::vector<bool> is_one_sided;
  std::vector<Block> blocks;
};

/// The temperature falls, and the penalty rises, in stages to these final values.
struct Schedule {
  double first_temperature = 0;
  double temperature = 0;
  double first_penalty = 0;
  double penalty = 0;
  int max_steps = 0;
  /// The Newton decrement that ends the last stage, in temperatures for each unit of weight.
  double tolerance = 1e-6;
  /// The strength of the barrier that keeps one-sided multipliers positive, in the same units.
  double barrier = 1;
};

struct Equilibrium {
  Eigen::VectorXd multipliers;
  Eigen::VectorXd imbalance;  ///< the generator's mean moments, less the target and any surplus
  double payoff = 0;          ///< the generator's mean payoff
  double misfit = 0;          ///< V, the squared distance of the imbalance
  /// How much more than the generator the best single candidates score against the final critic.
  double gap = 0;
  int steps = 0;  ///< in the slowest block
  bool converged = true;
  std::vector<SearchStep> trace;  ///< the payoff and V after each stage
};

/// Newton's method on the critic, with the generator at its best response. That problem is convex,
/// and any multipliers at all give an upper bound on the game's value.
[[nodiscard]] Equilibrium solve(const Game& game, const Eigen::VectorXd& payoff,
                                const Eigen::VectorXd& target, const Schedule& schedule,
                                Eigen::VectorXd start, Control& control);

}  // namespace acebound::adversarial
