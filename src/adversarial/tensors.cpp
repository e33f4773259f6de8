#include "adversarial/tensors.h"

#include <ATen/Parallel.h>
#include <omp.h>

#include <algorithm>
#include <utility>

#include "adversarial/adversarial.h"
#include "support/error.h"

namespace acebound::adversarial {

namespace {

Device& scope_device() {
  thread_local Device device = Device::cpu;
  return device;
}

}  // namespace

TensorScope::TensorScope(Device device)
    : host_threads_(omp_get_max_threads()), outer_device_(std::exchange(scope_device(), device)) {
  // LibTorch resets the thread's OpenMP count on first use, so that must happen before ours is set.
  at::internal::lazy_init_num_threads();
  omp_set_num_threads(1);
}

TensorScope::~TensorScope() {
  omp_set_num_threads(host_threads_);
  scope_device() = outer_device_;
}

at::Tensor on_device(const at::Tensor& tensor) {
  return scope_device() == Device::cuda ? tensor.to(at::kCUDA) : tensor;
}

at::Tensor to_tensor(std::span<const double> values) {
  at::Tensor tensor = at::empty({std::ssize(values)}, at::kDouble);
  std::ranges::copy(values, tensor.data_ptr<double>());
  return on_device(tensor);
}

at::Tensor to_tensor(const Eigen::MatrixXd& matrix) {
  return to_tensor(std::span(matrix.data(), matrix.size()))
      .view({matrix.cols(), matrix.rows()})
      .t();
}

Eigen::MatrixXd to_matrix(const at::Tensor& tensor) {
  const at::Tensor by_column = tensor.detach().t().contiguous().cpu();
  return Eigen::Map<const Eigen::MatrixXd>(by_column.data_ptr<double>(), tensor.size(0),
                                           tensor.dim() == 1 ? 1 : tensor.size(1));
}

at::Tensor gather(std::span<const double> column, std::span<const int> rows) {
  at::Tensor tensor = at::empty({std::ssize(rows)}, at::kDouble);
  std::ranges::transform(rows, tensor.data_ptr<double>(), [&](int row) { return column[row]; });
  return on_device(tensor);
}

Values observe(const Sample& sample, const VariableSet& variables, std::span<const int> rows) {
  Values values;
  for (const int variable : variables) {
    values[variable] = gather(sample.variables[variable].values, rows);
  }
  return values;
}

}  // namespace acebound::adversarial

void acebound::require_device(Device device) {
  if (device == Device::cuda && !at::detail::getCUDAHooks().hasCUDA()) {
    throw Error(ErrorKind::unsupported,
                "the device 'cuda' is not available: it needs an NVIDIA GPU with its driver, and "
                "acebound built against a LibTorch with CUDA; use the device 'cpu'");
  }
}
