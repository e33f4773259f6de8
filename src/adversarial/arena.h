#pragma once

#include <array>
#include <vector>

#include "adversarial/anchors.h"
#include "adversarial/critic.h"
#include "adversarial/generator.h"

namespace acebound::adversarial {

/// A generator and a critic of one resolution, set against each other on a limited number of
/// anchors, so that the cost of a search does not grow with the rows.
class Arena {
 public:
  Arena(const Model& model, const Objective& objective, const Resolution& resolution,
        Control& control);
  Arena(const Arena&) = delete;
  Arena(Arena&&) = delete;
  Arena& operator=(const Arena&) = delete;
  Arena& operator=(Arena&&) = delete;
  ~Arena() = default;

  [[nodiscard]] const Generator& generator() const { return generator_; }
  [[nodiscard]] const Critic& critic() const { return critic_; }
  [[nodiscard]] const Resolution& resolution() const { return resolution_; }
  /// Whether the game is small enough to play, and has enough observations for each multiplier.
  [[nodiscard]] bool is_playable() const;
  /// Whether, once fitted, its critic takes seconds to train, so that a finer one is not tried.
  [[nodiscard]] bool is_costly() const;
  /// Whether the critic is larger than a reduced network size allows.
  [[nodiscard]] bool is_cramped() const;

  /// Generates the candidates and finds the best-fitting generator. Anchors stand for bins of rows,
  /// or with `exact_weights` for the rows that have weight there.
  void fit(Control& control, std::span<const double> exact_weights = {});

  /// Makes the critic check the separate hidden causes too. Call it before `fit`.
  void linearise(Tangent tangent) { critic_.linearise(std::move(tangent)); }

  [[nodiscard]] const Anchors& anchors() const { return anchors_; }
  [[nodiscard]] const Units& units() const { return units_; }
  [[nodiscard]] const Game& game() const { return game_; }
  /// Its imbalance is the target of both searches: moments that some generator attains exactly.
  [[nodiscard]] const Equilibrium& best_fit() const { return best_fit_; }
  /// The mean spread of the payoff within anchors: the width of the bounds with no critic.
  [[nodiscard]] double scale() const { return scale_; }
  /// The most payoff that the anchors allow with no critic.
  [[nodiscard]] double unaided(Side side) const { return unaided_.at(index_of(side)); }
  [[nodiscard]] double temperature() const;

  /// The search for one bound on all the data.
  /// `firmness` multiplies the penalty of a critic that is held back.
  [[nodiscard]] Equilibrium search(Side side, Control& control, double firmness = 1) const;

  /// For each fold, a critic trained without it.
  [[nodiscard]] std::vector<Eigen::VectorXd> cross_fit(Side side, Control& control) const;
  /// The same for critics that only look for misfit.
  [[nodiscard]] std::vector<Eigen::VectorXd> cross_fit_misfit(Control& control) const;

 private:
  [[nodiscard]] Anchors binned_anchors() const;
  [[nodiscard]] Schedule search_schedule(double firmness) const;
  [[nodiscard]] Schedule fit_schedule() const;
  [[nodiscard]] std::vector<Eigen::VectorXd> cross_fit(const Eigen::VectorXd& payoff,
                                                       const Eigen::VectorXd& target,
                                                       Schedule schedule, Control& control) const;

  const Model* model_;
  Resolution resolution_;
  Generator generator_;
  Critic critic_;
  Anchors anchors_;
  Units units_;
  Game game_;
  Equilibrium best_fit_;
  std::array<double, 2> unaided_{};
  double scale_ = 0;
};

}  // namespace acebound::adversarial
