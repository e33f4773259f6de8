#pragma once

#include <span>
#include <vector>

#include "adversarial/tensors.h"
#include "problem/problem.h"
#include "support/control.h"

namespace acebound::adversarial {

/// The values of one input that rows with each row's covariates are seen to take. A regression
/// carried beyond them would extrapolate, however certain it looked.
class Overlap {
 public:
  Overlap(const Problem& problem, int input, const VariableSet& context, Control& control);

  [[nodiscard]] int input() const { return input_; }
  /// `value` has `rows` along its first dimension, or is the same for all of them.
  [[nodiscard]] at::Tensor covers(const at::Tensor& value, std::span<const int> rows) const;

 private:
  int input_;
  std::vector<double> levels_;
  /// For each level of a discrete input, 1 in the rows that have no counterpart at it.
  std::vector<std::vector<double>> lacking_;
  Interval range_;
  std::vector<double> centres_;  ///< of a continuous input, by row
  Interval residuals_;
};

}  // namespace acebound::adversarial
