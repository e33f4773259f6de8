#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "adversarial/scoring.h"
#include "adversarial/tangent_search.h"

namespace acebound::adversarial {

/// The arenas that a query goes on with.
struct Ladder {
  struct Rung {
    std::shared_ptr<const Arena> arena;
    std::optional<Summit> summit;  ///< where the arena is linearised, if it is
    /// For each fold, the critic trained without it; empty if it checks only identified laws.
    std::vector<Eigen::VectorXd> held_out;
    Score screened;  ///< their rough score
  };
  /// By side: the critic that gave the tightest bound on rows it had not seen.
  std::array<Rung, 2> best;
  /// The arena whose best fit was worst for its size; null if the ladder was not climbed.
  std::shared_ptr<const Arena> most_strained;
  /// Whether the network size kept out a critic that might have done better.
  bool is_cramped = false;
};

/// Refines the critic, one aspect at a time, for as long as that tightens a held-out bound.
/// Only the `wanted` sides' rungs are of use.
[[nodiscard]] Ladder climb(const Model& model, const Objective& objective,
                           std::span<const Side> wanted, Control& control);

/// Trains only the critic of each wanted side's given resolution.
[[nodiscard]] Ladder stand_on(const std::array<Resolution, 2>& resolutions, const Model& model,
                              const Objective& objective, std::span<const Side> wanted,
                              Control& control);

}  // namespace acebound::adversarial
