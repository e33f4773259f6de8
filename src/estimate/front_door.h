#pragma once

#include <vector>

#include "estimate/arms.h"
#include "estimate/regressor.h"
#include "graph/criteria.h"

namespace acebound::estimate {

/// The doubly robust front-door estimator of Fulcher et al. (2020), with the mediators' density
/// ratio written through Bayes' rule as a ratio of propensities. A continuous treatment's natural
/// value is integrated over bins.
class FrontDoor {
 public:
  /// The problem and the control must outlive it.
  FrontDoor(const Problem& problem, const FrontDoorSets& sets, Control& control);

  [[nodiscard]] Bracket mean(const Arm& arm);
  [[nodiscard]] const Overlap& overlap() const { return overlap_; }

 private:
  /// The units whose treatment took one value, or lay in one bin.
  struct Stratum {
    double value = 0;
    Flags rows;
    Values chance;           ///< given the covariates
    Values mediated_chance;  ///< given the mediators too
    Flags open;              ///< where no unit of the stratum has such mediators
  };

  /// How the rows' mediators stand in for those under one treatment value.
  struct Transport {
    Setting setting;
    Flags open;
    bool opens = false;
    Values exposure_weight;
    Values density_ratio;  ///< against the mediators' law given the covariates alone
    Loan mediators;        ///< a draw from their law under the value, if the treatment is binned
  };

  [[nodiscard]] Transport transport(double value);
  [[nodiscard]] Estimate total(const Arm& arm, const Transport& transport, double fill,
                               const Regressor::Fitted& outcome_fit) const;

  const Problem& problem_;
  VariableSet mediators_;
  Regressor on_covariates_;
  Regressor with_treatment_;
  Regressor with_mediators_;
  Regressor with_both_;
  std::vector<Stratum> strata_;
  std::vector<Regressor::Fitted> outcome_fits_;  ///< as in `Adjustment`
  Overlap overlap_;
};

}  // namespace acebound::estimate
