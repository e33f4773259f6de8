#pragma once

#include <algorithm>
#include <vector>

#include "data/sample.h"

namespace acebound {

/// Ascending numbers, with an index that finds a value's place among them in about one step.
class Marks {
 public:
  Marks() = default;
  /// Sorts the values, at least one, and drops repeats.
  explicit Marks(std::vector<double> values);

  [[nodiscard]] int size() const { return static_cast<int>(values_.size()); }
  [[nodiscard]] double operator[](int index) const { return values_[index]; }
  /// The last mark that is not above the value, or else the first.
  [[nodiscard]] int place_of(double value) const {
    const int slot = slot_of(value);
    int place = starts_[slot];
    // This search has no branch on the data for the processor to mispredict.
    for (int left = std::max(starts_[slot + 1] - place + 1, 2); left > 1; left -= left / 2) {
      const int next = std::min(place + (left / 2), size() - 1);
      place = values_[next] <= value ? next : place;
    }
    return place;
  }

 private:
  [[nodiscard]] int slot_of(double value) const {
    return static_cast<int>(std::clamp((value - values_.front()) * rate_, 0.0, last_slot_));
  }

  std::vector<double> values_;
  double rate_ = 0;  ///< slots for each unit
  double last_slot_ = 0;
  std::vector<int> starts_;  ///< for each slot, the last mark in an earlier one, or else 0
};

/// 1 or -1: the direction in which an ordered variable first moves along `rows`. The order of the
/// rows ignores their coding, so the variable times this is the same if a user reverses it.
[[nodiscard]] double direction_of(const Variable& variable, const std::vector<int>& rows);

/// The variable's levels, or its values at a few thousand of `rows` and its extremes, times
/// `direction` and in ascending order.
[[nodiscard]] std::vector<double> sorted_draw(const Variable& variable,
                                              const std::vector<int>& rows, double direction);

}  // namespace acebound
