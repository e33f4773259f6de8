#pragma once

#include <Eigen/Core>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "adversarial/anchors.h"
#include "adversarial/blueprint.h"
#include "problem/problem.h"
#include "support/control.h"

namespace acebound::adversarial {

/// Levels of an instrument whose units must respond alike within each stratum of the covariates.
/// Pooling levels keeps that true. So does pooling strata, once rows are weighted by propensity.
struct Comparison {
  Groups strata;
  std::vector<int> level;  ///< for each row; -1 where its cell is too small to learn from
  int levels = 0;
  /// P(level | covariates) for each row; empty if constant within strata.
  Eigen::MatrixXd propensity;
  double trusted_propensity = 0;  ///< the least at which a row tests an independence
};

/// Makes, and keeps, the comparisons that test one constraint at each resolution.
class Comparer {
 public:
  Comparer(Problem problem, const Blueprint& blueprint, const Constraint& constraint);

  [[nodiscard]] const Constraint& constraint() const { return constraint_; }
  /// Whether the instruments, or the covariates, are used level by level at any resolution.
  [[nodiscard]] bool has_exact_levels() const { return has_exact_levels_; }
  [[nodiscard]] bool has_exact_strata() const { return has_exact_strata_; }

  [[nodiscard]] std::shared_ptr<const Comparison> at(int levels, int strata,
                                                     Control& control) const;
  /// The mean of the last response at each of the instrument's coarsest levels, given each row's
  /// covariates. Not for several threads at once.
  [[nodiscard]] const Eigen::MatrixXd& level_means(Control& control) const;

 private:
  [[nodiscard]] bool has_learned_score() const;
  [[nodiscard]] Comparison by_levels(int levels, Control& control) const;
  [[nodiscard]] const std::vector<double>& instrument_score(Control& control) const;
  [[nodiscard]] const Eigen::MatrixXd& covariate_profiles(Control& control) const;

  Problem problem_;
  Constraint constraint_;
  Independence independence_;
  int varied_;  ///< what the instruments move
  bool follows_covariates_;
  bool has_exact_levels_ = false;
  bool has_exact_strata_ = false;
  Groups exact_levels_;
  Groups exact_strata_;

  mutable std::mutex mutex_;
  mutable std::vector<double> score_;
  mutable Eigen::MatrixXd means_;
  mutable Eigen::MatrixXd profiles_;
  mutable std::map<int, Eigen::MatrixXd> propensities_;
  mutable std::map<std::pair<int, int>, std::shared_ptr<const Comparison>> made_;
};

}  // namespace acebound::adversarial
