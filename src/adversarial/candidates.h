#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "adversarial/tensors.h"

namespace acebound::adversarial {

/// The allowed combinations of a batch's sites, row by row. They are read out of tensors that span
/// only the dimensions they depend on.
class Candidates {
 public:
  /// `allowed` has the rows along its first dimension.
  explicit Candidates(const at::Tensor& allowed);

  /// Each row's first candidate, and then their total number.
  [[nodiscard]] const std::vector<int>& first() const { return first_; }
  /// Writes each candidate's entry of a tensor that broadcasts to the allowed ones' shape.
  void read(const at::Tensor& tensor, Eigen::Ref<Eigen::VectorXd> entries) const;
  /// The transpose of `read`: a tensor shaped as `like`, with the entries summed into it.
  [[nodiscard]] at::Tensor sum_into(const at::Tensor& like,
                                    const Eigen::Ref<const Eigen::VectorXd>& entries) const;

 private:
  template <typename Visit>
  void for_each(const at::Tensor& tensor, const Visit& visit) const;

  std::vector<std::int64_t> shape_;  ///< without its trailing ones
  std::vector<int> first_;
  /// A line runs along the last dimension. It has its candidates from `line_first_` on.
  std::vector<int> line_first_;
  std::vector<int> places_;  ///< each candidate's place in its line
};

}  // namespace acebound::adversarial
