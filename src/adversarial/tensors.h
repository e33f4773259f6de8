#pragma once

#include <ATen/ATen.h>

#include <Eigen/Core>
#include <map>
#include <span>

#include "problem/problem.h"

namespace acebound::adversarial {

/// Values by variable, in shapes that broadcast together.
using Values = std::map<int, at::Tensor>;

/// While it lives, tensors are made on `device` and LibTorch runs on this thread alone. The host's
/// setting returns afterwards.
class TensorScope {
 public:
  explicit TensorScope(Device device);
  ~TensorScope();
  TensorScope(const TensorScope&) = delete;
  TensorScope(TensorScope&&) = delete;
  TensorScope& operator=(const TensorScope&) = delete;
  TensorScope& operator=(TensorScope&&) = delete;

 private:
  int host_threads_;
  Device outer_device_;
};

/// A tensor in main memory, moved to the device of the scope.
[[nodiscard]] at::Tensor on_device(const at::Tensor& tensor);
[[nodiscard]] at::Tensor to_tensor(std::span<const double> values);
[[nodiscard]] at::Tensor to_tensor(const Eigen::MatrixXd& matrix);
[[nodiscard]] Eigen::MatrixXd to_matrix(const at::Tensor& tensor);
[[nodiscard]] at::Tensor gather(std::span<const double> column, std::span<const int> rows);
/// The observed values of `variables` at `rows`, each of shape [rows].
[[nodiscard]] Values observe(const Sample& sample, const VariableSet& variables,
                             std::span<const int> rows);

}  // namespace acebound::adversarial
