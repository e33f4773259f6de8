#pragma once

#include <array>
#include <optional>

#include "adversarial/arena.h"

namespace acebound::adversarial {

/// Where one climb ended.
struct Summit {
  Tangent tangent;
  Equilibrium equilibrium;
  double value = -infinity;  ///< the Lagrangian
};

/// For each side, the most extreme generator whose separate hidden causes are
/// independent. That problem is not convex, so it is climbed from many starts. A side is empty if
/// no such generator was found to fit, or if the starts did not agree on the extreme. `relaxed` is
/// a fitted arena without a tangent.
[[nodiscard]] std::array<std::optional<Summit>, 2> find_summits(const Arena& relaxed,
                                                                Control& control);

}  // namespace acebound::adversarial
