#pragma once

#include <utility>
#include <vector>

#include "estimate/arms.h"
#include "estimate/exposure.h"
#include "estimate/propensity.h"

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
  [[nodiscard]] bool uses_cells() const { return propensity_.regressor().uses_cells(); }

 private:
  /// How the rows that took a value stand in for a group.
  struct Weighting {
    Flags group;
    Flags exposed;
    Lack lack;        ///< within the group
    Values leverage;  ///< the weight of each row's residual
    double unseen = 0;
  };

  /// What one end of an arm's bracket averages.
  struct Terms {
    ByRow modelled;  ///< in the group
    ByRow residual;  ///< among the exposed
    ByRow worst;     ///< in place of `modelled`, where a row has no counterpart
  };

  [[nodiscard]] Weighting weigh(Flags group, const Chances& group_chance, const Arm& arm);
  /// The group's total as a share of the population, plus that of `outside` in the other rows.
  [[nodiscard]] Estimate total(const Weighting& weighting, const Terms& terms,
                               const ByRow& outside = {}) const;
  [[nodiscard]] double strays_shift(const Weighting& weighting, const Terms& terms) const;
  [[nodiscard]] Bracket with_gaps(const Weighting& weighting, Bracket bracket) const;
  /// The arm's upper bound under limited confounding, or its lower one if `sign` is -1. `fitted` is
  /// in shares of the outcome's range.
  [[nodiscard]] Estimate confounded_end(const Weighting& weighting, const Arm& arm, double factor,
                                        double sign, const Eigen::ArrayXf& fitted,
                                        const Eigen::ArrayXf& spreads) const;

  const Problem& problem_;
  Control& control_;
  Exposures exposures_;
  Propensity propensity_;
  Regressor with_treatment_;
  std::vector<Regressor::Fitted> outcome_fits_;
  /// The rows whose outcome lies far from the fit, each with its residual.
  std::vector<std::pair<int, double>> outliers_;
  Overlap overlap_;
};

}  // namespace acebound::estimate
