#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "adversarial/game.h"
#include "adversarial/generator.h"
#include "adversarial/layout.h"
#include "adversarial/products.h"
#include "adversarial/terms.h"

namespace acebound::adversarial {

/// The discriminator. Generated units match their own rows by construction, so it looks for what
/// would give them away: responses that depend on an instrument, or that miss their identified law.
/// Its output is linear in its multipliers: contrasts of the row times features of the responses.
class Critic {
 public:
  /// A critic that sees nothing.
  explicit Critic(const Generator& generator) : generator_(&generator) {}
  /// The generator must have been made with the same number of knots.
  Critic(const Generator& generator, const Resolution& resolution, Control& control);

  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] const Products& products() const { return products_; }
  /// From now on the critic also checks the products, at this tangent.
  void linearise(Tangent tangent);
  [[nodiscard]] int size() const { return size_ + (tangent_ ? products_.size() : 0); }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  /// Whether every constraint is read at the resolution asked for.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  /// Whether no resolution could see more.
  [[nodiscard]] bool is_saturated() const { return is_saturated_; }

  /// For each term, each anchor's contrasts.
  using Contrasts = std::vector<SparseRows>;
  [[nodiscard]] Contrasts contrasts(std::span<const int> rows,
                                    const Eigen::VectorXd& weights) const;

  /// Each comparison that a term uses, once.
  [[nodiscard]] std::vector<const Comparison*> comparisons() const;

  /// For the `units` through `rows`.
  [[nodiscard]] std::shared_ptr<const FeatureTable> features(const Units& units,
                                                             std::span<const int> rows) const;
  /// The same units are those of the anchors from `first_anchor` on, among all that have
  /// `contrasts`.
  [[nodiscard]] Moments moments(const Units& units, std::shared_ptr<const FeatureTable> features,
                                std::span<const int> rows, const Contrasts& contrasts,
                                int first_anchor = 0) const;
  [[nodiscard]] Game game(const Units& units, std::shared_ptr<const FeatureTable> features,
                          std::span<const int> rows, const Eigen::VectorXd& weights) const;

  /// What the critic pays for each outcome of the units through an anchor with these links.
  [[nodiscard]] Eigen::RowVector4d outcome_prices(std::span<const Link> links,
                                                  const Eigen::VectorXd& multipliers) const;

  /// Shifts the critic by a constant in each cell, so that what each term adds to the score of the
  /// generator's `shares` is uncorrelated with its contrasts. That changes no bound, and makes the
  /// scores' variance allow for the levels' shares being estimated.
  void centre(Eigen::VectorXd& multipliers, const Game& game, std::span<const int> rows,
              const Eigen::VectorXd& shares) const;

 private:
  /// False if that would make the game too costly.
  bool add_terms(std::vector<Term> terms, double most_size);
  [[nodiscard]] Layout lay_out() const;

  const Generator* generator_;
  std::vector<Term> terms_;
  int size_ = 0;           ///< of the terms
  int feature_count_ = 0;  ///< the same
  bool is_saturated_ = true;
  bool is_complete_ = true;
  Layout layout_;
  Products products_;
  std::optional<Tangent> tangent_;
};

/// The size beyond which a critic would learn more noise than it could use on new rows.
[[nodiscard]] double most_multipliers(const Model& model);

}  // namespace acebound::adversarial
