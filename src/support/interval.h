#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace acebound {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A closed interval, by default the whole line.
struct Interval {
  double low = -infinity;
  double high = infinity;

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] bool is_finite() const { return std::isfinite(low) && std::isfinite(high); }
  [[nodiscard]] bool is_whole_line() const { return low == -infinity && high == infinity; }
  /// The intersection, which is crossed if the two do not meet.
  [[nodiscard]] Interval within(const Interval& other) const {
    return {.low = std::max(low, other.low), .high = std::min(high, other.high)};
  }
  /// The least interval that holds both.
  [[nodiscard]] Interval joined(const Interval& other) const {
    return {.low = std::min(low, other.low), .high = std::max(high, other.high)};
  }
};

}  // namespace acebound
