#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "adversarial/blueprint.h"
#include "adversarial/comparison.h"
#include "adversarial/grid.h"
#include "adversarial/guides.h"
#include "problem/answer.h"
#include "support/control.h"

namespace acebound::adversarial {

struct Mechanism;

/// A gradient in the output weights of each equation; an empty matrix where there are none.
using Gradient = std::vector<Eigen::MatrixXd>;

/// The sampling error that fitted equations pass on to a bound.
struct Influence {
  Eigen::VectorXd by_row;
  /// What `by_row` misses because a fit draws its residuals in, wholly so in a cell of one.
  double hidden_variance = 0;
  /// The most that one observation with another response could change the bound.
  double largest_step = 0;
};

void accumulate(Gradient& total, const Gradient& part);

/// All that is fitted once and serves every query on the same population.
class Model {
 public:
  /// `conditioned` are the variables that select the population. The problem is a `Subsample`'s.
  Model(const Problem& problem, const VariableSet& conditioned, Control& control);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const Sample& sample() const { return *problem_.sample; }
  [[nodiscard]] const Blueprint& blueprint() const { return blueprint_; }
  /// How far limits on the sizes of grids and critics are raised; at least 1.
  [[nodiscard]] double growth() const { return std::max(problem_.settings.network_size, 1.0); }
  /// Null for an open equation.
  [[nodiscard]] const Mechanism* mechanism(std::size_t equation) const {
    return mechanisms_[equation].get();
  }
  [[nodiscard]] const std::vector<std::unique_ptr<Comparer>>& comparers() const {
    return comparers_;
  }
  /// Whether there is anything for a critic to check.
  [[nodiscard]] bool has_constraints() const;
  /// Whether a fitted equation needs a larger network than was allowed.
  [[nodiscard]] bool is_cramped() const;
  /// The part of each row's weight in each fold; empty without constraints.
  [[nodiscard]] const Eigen::MatrixXd& folds() const { return folds_; }
  /// For the variables that the generator reads.
  [[nodiscard]] const Spread& spread(int variable) const { return spreads_.at(variable); }
  [[nodiscard]] const std::vector<Guide>& guides() const { return guides_; }
  /// The variables whose observed values the generator reads: those that decide which responses
  /// a unit may have, and the covariates.
  [[nodiscard]] const VariableSet& anchored() const { return anchored_; }
  [[nodiscard]] const VariableSet& covariates() const { return covariates_; }

  /// A variable's limits, with a far finite stand-in for an infinite end.
  [[nodiscard]] Interval reach(int variable) const;
  /// Whether an effect of this size can come only from a stand-in.
  [[nodiscard]] bool is_unbounded(double effect) const;

  /// Each row's influence, through the fitted equations, on a quantity with this gradient.
  [[nodiscard]] Influence influence(const Gradient& gradient, Control& control) const;
  /// Does ahead of time what all calls of `influence` share.
  void prepare_influence(Control& control) const;
  /// The weakest first-stage F statistic of the shared equations.
  [[nodiscard]] double strength() const { return strength_; }
  /// The least favourable test of a shared equation against its instruments.
  [[nodiscard]] const FitTest& shared_fit() const { return shared_fit_; }

 private:
  bool fit_mechanisms(VariableSet& unpinned, Control& control);
  void test_shared_equations(Control& control);
  void list_observed(Control& control);

  Problem problem_;
  Blueprint blueprint_;
  std::vector<std::shared_ptr<const Mechanism>> mechanisms_;
  std::vector<std::unique_ptr<Comparer>> comparers_;
  Eigen::MatrixXd folds_;
  std::map<int, Spread> spreads_;
  std::vector<Guide> guides_;
  VariableSet anchored_;
  VariableSet covariates_;
  double strength_ = infinity;
  FitTest shared_fit_;
};

}  // namespace acebound::adversarial
