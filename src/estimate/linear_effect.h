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
  /// The lowest first-stage F statistic.
  [[nodiscard]] double strength() const;
  [[nodiscard]] FitTest test() const;

  /// The arm's mean within `rows`, with the usual first-order error.
  [[nodiscard]] Estimate mean(const Arm& arm, const Flags& rows) const;
  /// With intervals that allow for weak instruments. Honours the query's subgroup.
  [[nodiscard]] std::vector<Effect> effects(const Query& query, Control& control) const;

 private:
  /// An interval for the outcome's rise per unit of a one-column coding.
  [[nodiscard]] Interval rate_confidence(double level) const;
  [[nodiscard]] Interval robust_confidence(const Query& query, double to, const Flags& rows) const;

  const Problem* problem_;
  std::vector<LinearEquation> equations_;
  Coding coding_;
  std::vector<TwoStage> fits_;
  std::vector<Estimate> rates_;  ///< of the outcome, for each column of the coding
};

}  // namespace acebound::estimate
