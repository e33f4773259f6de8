#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "support/interval.h"

namespace acebound::adversarial {

/// About how many values a continuous mediator is tried at, since the outcome may peak anywhere.
inline constexpr int mediator_grid_size = 21;

/// The weighted distribution of one column, summarised in time linear in its rows.
class Spread {
 public:
  /// Keeps at most about `most_kept` of the values, and the two ends.
  Spread(std::span<const double> values, std::span<const double> weights,
         std::size_t most_kept = 20000);

  [[nodiscard]] Interval range() const { return {.low = points_.front(), .high = points_.back()}; }
  [[nodiscard]] double quantile(double share) const;
  /// Up to `count` distinct points across the range, placed halfway between equal mass and equal
  /// spacing, so that both the bulk and the tails are resolved.
  [[nodiscard]] std::vector<double> knots(int count) const;
  /// The values that each hold a twentieth of the weight or more, as zero often does.
  [[nodiscard]] std::vector<double> atoms() const;
  /// `knots` with each atom and its two neighbours in the data, which set it apart from the rest.
  [[nodiscard]] std::vector<double> with_atoms(std::vector<double> knots) const;

 private:
  std::vector<double> points_;  ///< ascending
  std::vector<double> shares_;  ///< the weight up to each point
};

/// A value as a mean-preserving mixture of the knots on either side of it.
struct KnotMix {
  int left = 0;
  double right_share = 0;
};

/// Values beyond the knots go to the nearest end. With one knot, `right_share` is 0.
[[nodiscard]] inline KnotMix mix_between(std::span<const double> knots, double value) {
  if (knots.size() < 2) {
    return {};
  }
  // Bisection without branches, which the processor could not predict.
  std::size_t left = 0;
  for (std::size_t gaps = knots.size() - 1; gaps > 1; gaps -= gaps / 2) {
    left += knots[left + (gaps / 2)] <= value ? gaps / 2 : 0;
  }
  const double gap = knots[left + 1] - knots[left];
  return {.left = static_cast<int>(left),
          .right_share = gap > 0 ? std::clamp((value - knots[left]) / gap, 0.0, 1.0) : 0};
}

/// The values or their negatives, whichever first rise along the rows. Since the rows' order does
/// not depend on a column's direction, neither do bins of these.
[[nodiscard]] std::vector<double> oriented(std::vector<double> values);

/// The knots with each gap cut into `parts` equal pieces.
[[nodiscard]] std::vector<double> subdivide(std::span<const double> knots, int parts);

}  // namespace acebound::adversarial
