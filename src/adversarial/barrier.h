#pragma once

#include <Eigen/Core>
#include <utility>
#include <vector>

#include "adversarial/algebra.h"

namespace acebound::adversarial {

/// Keeps the multipliers of one-sided moments positive, by a logarithmic barrier. It costs the
/// bound no more than its strength.
class Barrier {
 public:
  Barrier() = default;
  explicit Barrier(std::vector<int> places) : places_(std::move(places)), slacks_(places_.size()) {}

  void set_strength(double strength) { weight_ = strength / static_cast<double>(places_.size()); }

  /// Infinite unless the multipliers are positive.
  [[nodiscard]] double value(const Eigen::VectorXd& multipliers) const;
  void add_derivatives(const Eigen::VectorXd& multipliers, Eigen::VectorXd& gradient,
                       Banded& curvature);
  /// How much of Newton's step may be taken. Also updates the slacks by it.
  double follow(const Eigen::VectorXd& multipliers, const Eigen::VectorXd& step);
  /// Takes the moments' surpluses, which are no misfit, out of `imbalance`, and returns their
  /// price.
  double remove_surplus(const Eigen::VectorXd& multipliers, Eigen::VectorXd& imbalance) const;

 private:
  std::vector<int> places_;
  /// Carried between steps, as in a primal-dual method, so that a fall in strength takes few.
  std::vector<double> slacks_;
  double weight_ = 0;
};

}  // namespace acebound::adversarial
