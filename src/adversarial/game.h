#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "problem/answer.h"
#include "support/control.h"

namespace acebound::adversarial {

/// A sparse matrix that is written and read a row at a time.
struct SparseRows {
  struct Entry {
    int column;
    double value;
  };
  std::vector<Entry> entries;
  std::vector<int> first = {0};

  void add(int column, double value) { entries.push_back({.column = column, .value = value}); }
  void end_row() { first.push_back(static_cast<int>(entries.size())); }
  [[nodiscard]] int rows() const { return static_cast<int>(first.size()) - 1; }
  [[nodiscard]] std::span<const Entry> row(int index) const {
    return {entries.data() + first[index], entries.data() + first[index + 1]};
  }
  [[nodiscard]] double dot(int index, const Eigen::VectorXd& vector) const {
    double sum = 0;
    for (const Entry& entry : row(index)) {
      sum += entry.value * vector[entry.column];
    }
    return sum;
  }
};

/// What the critic sees of each candidate: moments whose mean is zero under every true model.
struct Moments {
  std::span<const int> first;  ///< as in `Units`
  SparseRows of_candidate;
  SparseRows of_anchor;  ///< subtracted from each of the anchor's candidates

  /// The most that one of the anchor's candidates scores: payoff plus multipliers . moments.
  [[nodiscard]] double best_score(int anchor, const Eigen::VectorXd& payoff,
                                  const Eigen::VectorXd& multipliers) const;
  /// The generator's best response: each candidate's share of its anchor.
  [[nodiscard]] Eigen::VectorXd best_response(const Eigen::VectorXd& payoff,
                                              const Eigen::VectorXd& multipliers,
                                              double temperature) const;
};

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
