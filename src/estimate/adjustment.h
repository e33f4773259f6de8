#pragma once

#include "estimate/arms.h"
#include "estimate/regressor.h"

namespace acebound::estimate {

/// Doubly robust estimates of mean outcomes, adjusted for covariates. Rows that could not have had
/// a treatment value get Manski's bounds, and missing outcomes their worst case.
class Adjustment {
 public:
  /// The problem and the control must outlive it.
  Adjustment(const Problem& problem, const VariableSet& covariates, Control& control);

  /// With no hidden confounding. For a continuous treatment the residuals come from a window
  /// around the value, as in Colangelo and Lee (2020).
  [[nodiscard]] Bracket mean(const Arm& arm);
  /// Sharp bounds if hidden causes change the odds of a binary treatment by at most `factor`
  /// (Dorn, Guo and Kallus 2021). They stay valid if the fitted quantiles are wrong.
  [[nodiscard]] Bracket mean(const Arm& arm, double factor);

  [[nodiscard]] const Overlap& overlap() const { return overlap_; }
  [[nodiscard]] bool uses_cells() const { return on_covariates_.uses_cells(); }

 private:
  /// How the rows that took a value stand in for a group.
  struct Weighting {
    double value = 0;
    Flags group;
    Flags exposed;
    Flags open;       ///< where the covariates rule the value out
    Values leverage;  ///< the weight of each row's residual
    double unseen = 0;
    bool opens = false;
  };

  [[nodiscard]] Values propensity(double value, const Flags& exposed);
  [[nodiscard]] Weighting weigh(Flags group, const Values& group_chance, const Arm& arm);
  /// The group's total of `target`, as a share of the population.
  [[nodiscard]] Estimate total(const Weighting& weighting, const Values& target,
                               const Values& fitted, const Values& predicted,
                               const Values& fallback) const;
  /// The upper `tail` quantile of `outcome` given the covariates, among the exposed.
  [[nodiscard]] Values upper_quantiles(const Values& outcome, const Values& fitted,
                                       const Flags& exposed, double tail, double limit) const;

  const Problem& problem_;
  Regressor on_covariates_;
  Regressor with_treatment_;
  /// Fits of the outcome with its gaps at the lower limit, and at the upper if it has gaps.
  std::vector<Regressor::Fitted> outcome_fits_;
  std::vector<Values> fitted_outcomes_;
  std::optional<Values> second_level_chance_;
  Overlap overlap_;
};

}  // namespace acebound::estimate
