#include "data/row_picker.h"

#include <algorithm>
#include <numeric>

namespace acebound {
namespace {

/// A block of doubles fits in a core's own cache.
constexpr std::uint32_t block_rows = 1U << 15U;
/// The processor does not foresee hundreds of streams, so each is fetched this far ahead.
constexpr std::size_t lookahead = 16;

}  // namespace

RowPicker::RowPicker(const Rows& rows)
    : rows_(rows),
      starts_((std::ranges::max(rows) / block_rows) + 2),
      offsets_(rows.size()),
      staged_(rows.size() + lookahead) {
  for (const std::uint32_t row : rows) {
    ++starts_[(row / block_rows) + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::uint32_t> next = starts_;
  for (const std::uint32_t row : rows) {
    offsets_[next[row / block_rows]++] = static_cast<std::uint16_t>(row % block_rows);
  }
}

std::vector<double> RowPicker::operator()(const CodedColumn& column) {
  for (std::size_t block = 0; block + 1 < starts_.size(); ++block) {
    const std::size_t first = block * block_rows;
    for (std::size_t at = starts_[block]; at < starts_[block + 1]; ++at) {
      // The next block arrives in order while this one is read out of order.
      column.prefetch(first + block_rows + (at - starts_[block]));
      staged_[at] = column[first + offsets_[at]];
    }
  }
  std::vector<std::uint32_t> next = starts_;
  std::vector<double> values;
  values.reserve(rows_.size());
  for (const std::uint32_t row : rows_) {
    const std::size_t at = next[row / block_rows]++;
    __builtin_prefetch(&staged_[at + lookahead]);
    values.push_back(staged_[at]);
  }
  return values;
}

}  // namespace acebound
