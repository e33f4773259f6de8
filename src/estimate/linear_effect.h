#pragma once

#include <optional>
#include <vector>

#include "estimate/arms.h"
#include "estimate/two_stage.h"
#include "graph/criteria.h"

namespace acebound::estimate {

/// The effect of the treatment through a chain of equations that are linear in their causes.
class LinearEffect {
 public:
  /// `equations` are in causal order and end with the outcome's. The treatment enters each through
  /// `coding`. The problem must outlive this.
  LinearEffect(const Problem& problem, std::vector<LinearEquation> equations, Coding coding,
               Control& control);

  [[nodiscard]] bool is_identified() const { return !rates_.empty(); }
  [[nodiscard]] const std::vector<LinearEquation>& equations() const { return equations_; }
  [[nodiscard]] const Coding& coding() const { return coding_; }
  /// The lowest first-stage F statistic.
  [[nodiscard]] double strength() const;
  [[nodiscard]] FitTest test() const;

  /// How a mean or a difference moves with each row's outcome, for each unit of its weight.
  [[nodiscard]] Values outcome_weights(const Query& query, double to) const;
  /// With intervals that allow for weak instruments. Honours the query's subgroup.
  [[nodiscard]] std::vector<Effect> effects(const Query& query, Control& control) const;

 private:
  /// The mean of each column of the coding within `rows`.
  [[nodiscard]] std::vector<Estimate> taken_among(const Flags& rows) const;
  /// An interval for the outcome's rise per unit of a one-column coding.
  [[nodiscard]] Interval rate_confidence(double level) const;
  [[nodiscard]] Interval robust_confidence(const Query& query, double to, const Flags& rows) const;

  const Problem* problem_;
  std::vector<LinearEquation> equations_;
  Coding coding_;
  std::vector<TwoStage> fits_;
  std::vector<Estimate> rates_;  ///< of the outcome, for each column of the coding
  Eigen::MatrixXd loadings_;     ///< of the rates on the last equation's coefficients
};

}  // namespace acebound::estimate
