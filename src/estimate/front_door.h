#pragma once

#include <map>
#include <vector>

#include "estimate/arms.h"
#include "estimate/exposure.h"
#include "estimate/propensity.h"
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
    Chances chance;           ///< given the covariates
    Chances mediated_chance;  ///< given the mediators too
    /// As in `Lack`, where no unit of the stratum has such mediators, but at one bit a row.
    std::vector<bool> open, stray, rare;
    /// The regressions of its response on the treatment and the covariates: by the outcome's fit,
    /// and by the value that rows without overlap get, if any does.
    std::map<std::pair<const Regressor::Fitted*, std::optional<double>>, Regressor::Fitted> fits;

    /// The mediators' density given the covariates alone, against that in the stratum.
    [[nodiscard]] double sparsity(Eigen::Index row) const {
      return chance(row) / mediated_chance(row);
    }
  };

  /// How the rows' mediators stand in for those under one treatment value.
  struct Transport {
    Arm arm;
    Lack lack;
    Flags exposed;  ///< less those in `lack`
    Chances chance;
    Chances mediated_chance;
    Loan mediators;  ///< a draw from their law under the value, if the treatment is binned
    double open_share = 0;
    double stray_share = 0;
    double unmatched = 0;  ///< the variance of rows that no residual speaks for, by the outcome's

    [[nodiscard]] double exposure_weight(Eigen::Index row) const {
      return exposed[row] ? 1 / chance(row) : 0;
    }
    /// The mediators' density under the value, against that given the covariates alone.
    [[nodiscard]] double density(Eigen::Index row) const {
      return mediated_chance(row) / chance(row);
    }
  };

  /// One stratum's mean outcome at each row's mediators, and that mean's regressions.
  struct Response {
    ByRow at_mediators;
    ByRow moved;     ///< under the treatment value
    ByRow expected;  ///< under the row's own treatment
    ByRow at_loan;
  };

  [[nodiscard]] bool is_binned() const;
  void add_stratum(const Flags& rows);
  [[nodiscard]] Transport transport(const Arm& arm);
  void count_lacks(Transport& transport) const;
  /// The weight of a row's outcome.
  [[nodiscard]] double leverage(const Transport& transport, Eigen::Index row) const;
  [[nodiscard]] Response response(Stratum& stratum, const Transport& transport, double fill,
                                  const Regressor::Fitted& outcome_fit);
  [[nodiscard]] Estimate total(const Transport& transport, double fill,
                               const Regressor::Fitted& outcome_fit);

  const Problem& problem_;
  Control& control_;
  VariableSet mediators_;
  Exposures exposures_;
  Propensity on_covariates_;
  Propensity with_mediators_;
  Regressor with_treatment_;
  Regressor with_both_;
  Cells stratum_of_;
  std::vector<Stratum> strata_;
  /// Each row's `sparsity` in its own stratum, or 0 where it has no counterpart there.
  Values own_sparsity_;
  std::vector<Regressor::Fitted> outcome_fits_;
  Overlap overlap_;
};

}  // namespace acebound::estimate
