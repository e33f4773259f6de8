#include "estimate/marks.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace acebound {

Marks::Marks(std::vector<double> values) : values_(std::move(values)) {
  std::ranges::sort(values_);
  values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
  const int slots = 4 * size();
  const double rate = slots / (values_.back() - values_.front());
  rate_ = std::isfinite(rate) ? rate : 0;
  last_slot_ = slots - 1;
  starts_.resize(slots + 1);
  for (int mark = 0; mark < size(); ++mark) {
    starts_[slot_of(values_[mark]) + 1] = mark;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin(),
                   [](int earlier, int own) { return std::max(earlier, own); });
}

double direction_of(const Variable& variable, const std::vector<int>& rows) {
  const double first = variable.values[rows.front()];
  const auto other =
      std::ranges::find_if(rows, [&](int row) { return variable.values[row] != first; });
  const bool is_ordered = variable.type != VariableType::categorical || variable.levels.size() == 2;
  return is_ordered && other != rows.end() && variable.values[*other] < first ? -1 : 1;
}

std::vector<double> sorted_draw(const Variable& variable, const std::vector<int>& rows,
                                double direction) {
  constexpr std::size_t most_drawn = 4096;
  std::vector<double> drawn = variable.levels;
  for (std::size_t index = 0; !variable.is_discrete() && index < rows.size();
       index += 1 + (rows.size() / most_drawn)) {
    drawn.push_back(variable.values[rows[index]]);
  }
  for (double& value : drawn) {
    value *= direction;
  }
  std::ranges::sort(drawn);
  for (const int row : rows) {
    drawn.front() = std::min(drawn.front(), direction * variable.values[row]);
    drawn.back() = std::max(drawn.back(), direction * variable.values[row]);
  }
  return drawn;
}

}  // namespace acebound
