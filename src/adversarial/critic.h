#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "adversarial/game.h"
#include "adversarial/generator.h"

namespace acebound::adversarial {

/// How finely the critic looks at what is not discrete.
struct Resolution {
  int knots = 2;   ///< on each continuous response
  int levels = 2;  ///< of each continuous instrument
  int strata = 1;  ///< of the covariates
  /// Whether continuous responses are read jointly, or one site at a time.
  bool joint = false;

  auto operator<=>(const Resolution&) const = default;
};

/// The discriminator. Generated units match their own rows by construction, so it looks for what
/// would give them away: responses that depend on an instrument, or that miss their identified law.
/// Its output is linear in its multipliers: contrasts of the row times features of the responses.
class Critic {
 public:
  /// One constraint. Multiplier `first` + (stratum * `contrasts` + contrast) * `features` +
  /// feature.
  struct Term {
    std::shared_ptr<const Comparison> comparison;  ///< null for the coupled sites' laws
    std::vector<int> sites;
    bool joint = false;
    int features = 0;
    int contrasts = 1;
    int first = 0;
    std::string text;

    [[nodiscard]] int strata() const { return comparison ? comparison->strata.count : 1; }
    [[nodiscard]] int size() const { return strata() * contrasts * features; }
  };

  /// A critic that sees nothing.
  explicit Critic(const Generator& generator) : sites_(&generator.sites()) {}
  /// The generator must have been made with the same number of knots.
  Critic(const Generator& generator, const Resolution& resolution, Control& control);

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] int size() const { return size_; }
  /// The most multipliers that have to be solved for together.
  [[nodiscard]] int block_size() const;
  /// As in `Game`.
  [[nodiscard]] int tile() const;
  /// Whether no resolution could see more.
  [[nodiscard]] bool is_saturated() const { return is_saturated_; }

  /// For each term, each anchor's contrasts, by their first multiplier. They have weighted mean
  /// zero.
  using Contrasts = std::vector<SparseRows>;
  [[nodiscard]] Contrasts contrasts(std::span<const int> rows,
                                    const Eigen::VectorXd& weights) const;

  /// For `units` of the anchors from `first_anchor` on.
  [[nodiscard]] Moments moments(const Units& units, const Contrasts& contrasts,
                                int first_anchor = 0) const;
  [[nodiscard]] Game game(const Units& units, std::span<const int> rows,
                          const Eigen::VectorXd& weights) const;

  /// Shifts the critic by a constant in each cell so that the anchors' scores are uncorrelated with
  /// the contrasts. That changes no bound, and takes chance imbalances out of the scores' variance.
  void centre(Eigen::VectorXd& multipliers, const Game& game, std::span<const int> rows,
              const Eigen::VectorXd& payoff) const;

 private:
  void add_term(Term term);
  [[nodiscard]] int feature_count(const Term& term) const;
  void read_features(const Term& term, const Units& units, int unit,
                     std::vector<SparseRows::Entry>& features) const;

  const std::vector<Site>* sites_;
  std::vector<Term> terms_;
  int size_ = 0;
  bool is_saturated_ = true;
};

}  // namespace acebound::adversarial
