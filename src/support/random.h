#pragma once

#include <cstdint>
#include <random>

namespace acebound {

/// Folds are dealt the same way whatever the user's seed, so that trying seeds cannot buy narrower
/// bounds.
inline constexpr std::uint64_t fold_seed = 1;
inline constexpr int fold_count = 5;

/// A draw from [0, 1). The standard's own distributions differ between its implementations.
[[nodiscard]] inline double uniform_draw(std::mt19937_64& random) {
  return static_cast<double>(random() >> 11U) * 0x1p-53;
}

}  // namespace acebound
