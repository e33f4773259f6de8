#include "data/sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "support/vectorised.h"

namespace acebound {
namespace {

ACEBOUND_VECTORISED Interval range_of(std::span<const double> values) noexcept {
  std::array<double, lanes<double>> lows;
  std::array<double, lanes<double>> highs;
  lows.fill(infinity);
  highs.fill(-infinity);
  const auto widen = [&](std::size_t lane, double value) {
    // A NaN loses both comparisons.
    lows[lane] = value < lows[lane] ? value : lows[lane];
    highs[lane] = value > highs[lane] ? value : highs[lane];
  };
  for (; values.size() >= lows.size(); values = values.subspan(lows.size())) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < lows.size(); ++lane) {
      widen(lane, values[lane]);
    }
  }
  for (const double value : values) {
    widen(0, value);
  }
  return {.low = std::ranges::min(lows), .high = std::ranges::max(highs)};
}

}  // namespace

bool Variable::has_missing() const {
  return std::ranges::any_of(values, [](double value) { return std::isnan(value); });
}

Interval Variable::observed_range() const { return range_of(values); }

double Sample::observations() const { return std::accumulate(counts.begin(), counts.end(), 0.0); }

double Sample::effective_size(std::span<const double> shares) const {
  double squares = 0;
  for (std::size_t row = 0; row < rows(); ++row) {
    squares += shares[row] * shares[row] / counts[row];
  }
  return 1 / squares;
}

}  // namespace acebound
