#include "adversarial/tensors.h"

#include <ATen/Parallel.h>
#include <omp.h>

#include <algorithm>

namespace acebound::adversarial {

SingleThreaded::SingleThreaded() : host_threads_(omp_get_max_threads()) {
  // LibTorch resets the thread's OpenMP count on first use, so that must happen before ours is set.
  at::internal::lazy_init_num_threads();
  omp_set_num_threads(1);
}

SingleThreaded::~SingleThreaded() { omp_set_num_threads(host_threads_); }

at::Tensor to_tensor(std::span<const double> values) {
  at::Tensor tensor = at::empty({std::ssize(values)}, at::kDouble);
  std::ranges::copy(values, tensor.data_ptr<double>());
  return tensor;
}

at::Tensor to_tensor(const Eigen::MatrixXd& matrix) {
  return to_tensor(std::span(matrix.data(), matrix.size()))
      .view({matrix.cols(), matrix.rows()})
      .t();
}

Eigen::MatrixXd to_matrix(const at::Tensor& tensor) {
  const at::Tensor by_column = tensor.detach().t().contiguous();
  return Eigen::Map<const Eigen::MatrixXd>(by_column.data_ptr<double>(), tensor.size(0),
                                           tensor.dim() == 1 ? 1 : tensor.size(1));
}

at::Tensor gather(std::span<const double> column, std::span<const int> rows) {
  at::Tensor tensor = at::empty({std::ssize(rows)}, at::kDouble);
  std::ranges::transform(rows, tensor.data_ptr<double>(), [&](int row) { return column[row]; });
  return tensor;
}

Values observe(const Sample& sample, const VariableSet& variables, std::span<const int> rows) {
  Values values;
  for (const int variable : variables) {
    values[variable] = gather(sample.variables[variable].values, rows);
  }
  return values;
}

}  // namespace acebound::adversarial
