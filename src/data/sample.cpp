#include "data/sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace acebound {

int Variable::level_index(double value) const {
  return static_cast<int>(std::ranges::lower_bound(levels, value) - levels.begin());
}

bool Variable::has_missing() const {
  return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
}

Interval Variable::observed_range() const {
  Interval seen{.low = infinity, .high = -infinity};
  for (const double value : values) {
    // A NaN as the second argument loses both comparisons.
    seen.low = std::min(seen.low, value);
    seen.high = std::max(seen.high, value);
  }
  return seen;
}

double Sample::observations() const { return std::accumulate(counts.begin(), counts.end(), 0.0); }

double Sample::effective_size() const {
  double squares = 0;
  for (std::size_t row = 0; row < rows(); ++row) {
    squares += weights[row] * weights[row] / counts[row];
  }
  return 1 / squares;
}

}  // namespace acebound
