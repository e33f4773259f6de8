#pragma once

#include <array>
#include <memory>
#include <optional>

#include "adversarial/tangent_search.h"

namespace acebound::adversarial {

/// The arenas that a query goes on with.
struct Ladder {
  struct Rung {
    std::shared_ptr<const Arena> arena;
    std::optional<Summit> summit;  ///< where the arena is linearised, if it is
    Arena::HeldOut held_out;       ///< empty if the critic checks only identified laws
  };
  /// By side: the critic that gave the tightest bound on rows it had not seen.
  std::array<Rung, 2> best;
  /// The arena whose best fit was worst for its size.
  std::shared_ptr<const Arena> most_strained;
};

/// Refines the critic, one aspect at a time, for as long as that tightens a held-out bound.
[[nodiscard]] Ladder climb(const Model& model, const Objective& objective, Control& control);

}  // namespace acebound::adversarial
