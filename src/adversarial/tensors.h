#pragma once

#include <ATen/ATen.h>

#include <Eigen/Core>
#include <map>
#include <span>

#include "data/sample.h"
#include "graph/diagram.h"

namespace acebound::adversarial {

/// Values by variable, in shapes that broadcast together.
using Values = std::map<int, at::Tensor>;

/// While it lives, LibTorch runs on this thread alone. The host's setting returns afterwards.
class SingleThreaded {
 public:
  SingleThreaded();
  ~SingleThreaded();
  SingleThreaded(const SingleThreaded&) = delete;
  SingleThreaded(SingleThreaded&&) = delete;
  SingleThreaded& operator=(const SingleThreaded&) = delete;
  SingleThreaded& operator=(SingleThreaded&&) = delete;

 private:
  int host_threads_;
};

[[nodiscard]] at::Tensor to_tensor(std::span<const double> values);
[[nodiscard]] at::Tensor to_tensor(const Eigen::MatrixXd& matrix);
[[nodiscard]] Eigen::MatrixXd to_matrix(const at::Tensor& tensor);
[[nodiscard]] at::Tensor gather(std::span<const double> column, std::span<const int> rows);
/// The observed values of `variables` at `rows`, each of shape [rows].
[[nodiscard]] Values observe(const Sample& sample, const VariableSet& variables,
                             std::span<const int> rows);

}  // namespace acebound::adversarial
