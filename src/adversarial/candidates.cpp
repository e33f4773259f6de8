#include "adversarial/candidates.h"

#include <span>

namespace acebound::adversarial {

Candidates::Candidates(const at::Tensor& allowed) : shape_(allowed.sizes().vec()), line_first_{0} {
  while (shape_.size() > 1 && shape_.back() == 1) {
    shape_.pop_back();
  }
  const at::Tensor dense = allowed.contiguous().cpu();
  const std::span flags(dense.data_ptr<bool>(), dense.numel());
  const auto length = static_cast<std::size_t>(shape_.size() > 1 ? shape_.back() : 1);
  shape_.resize(shape_.size() > 1 ? shape_.size() : 2, 1);
  places_.resize(flags.size() + 1);
  int count = 0;
  for (std::size_t start = 0; start < flags.size(); start += length) {
    for (std::size_t place = 0; place < length; ++place) {
      places_[count] = static_cast<int>(place);
      count += flags[start + place] ? 1 : 0;
    }
    line_first_.push_back(count);
  }
  places_.resize(count);
  const std::size_t lines_per_row = flags.size() / length / shape_.front();
  for (std::size_t line = 0; line < line_first_.size(); line += lines_per_row) {
    first_.push_back(line_first_[line]);
  }
}

/// Calls `visit` with each candidate and its offset in a contiguous tensor.
template <typename Visit>
void Candidates::for_each(const at::Tensor& tensor, const Visit& visit) const {
  const auto stride = [&](std::size_t index) {
    const auto dimension = static_cast<std::int64_t>(index);
    return dimension < tensor.dim() && tensor.size(dimension) > 1 ? tensor.stride(dimension) : 0;
  };
  std::vector<std::int64_t> starts = {0};
  for (std::size_t dimension = 0; dimension + 1 < shape_.size(); ++dimension) {
    std::vector<std::int64_t> finer;
    finer.reserve(starts.size() * shape_[dimension]);
    const std::int64_t step = stride(dimension);
    for (const std::int64_t start : starts) {
      for (std::int64_t index = 0; index < shape_[dimension]; ++index) {
        finer.push_back(start + (index * step));
      }
    }
    starts = std::move(finer);
  }
  const std::int64_t step = stride(shape_.size() - 1);
  for (std::size_t line = 0; line < starts.size(); ++line) {
    for (int unit = line_first_[line]; unit < line_first_[line + 1]; ++unit) {
      visit(unit, starts[line] + (places_[unit] * step));
    }
  }
}

void Candidates::read(const at::Tensor& tensor, Eigen::Ref<Eigen::VectorXd> entries) const {
  const at::Tensor dense = tensor.detach().contiguous().cpu();
  const double* values = dense.data_ptr<double>();
  for_each(dense, [&](int unit, std::int64_t offset) { entries[unit] = values[offset]; });
}

at::Tensor Candidates::sum_into(const at::Tensor& like,
                                const Eigen::Ref<const Eigen::VectorXd>& entries) const {
  const at::Tensor sums = at::zeros(like.sizes(), at::kDouble);
  auto* values = sums.data_ptr<double>();
  for_each(sums, [&](int unit, std::int64_t offset) { values[offset] += entries[unit]; });
  return on_device(sums);
}

}  // namespace acebound::adversarial
