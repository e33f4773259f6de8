#pragma once

#include <span>
#include <vector>

#include "adversarial/anchors.h"
#include "adversarial/game.h"

namespace acebound::adversarial {

/// Multipliers that come stratum by stratum, `length` for each, from `first` on.
struct Run {
  const Groups* strata = nullptr;  ///< null for a single stratum
  int first = 0;
  int length = 0;
  /// A row joins only neighbouring tiles of this length; `length` if it may join any.
  int tile = 0;
};

/// Splits the critic into blocks that share no row, so that each can be solved alone.
class Layout {
 public:
  Layout() = default;
  Layout(const std::vector<Run>& runs, std::size_t rows);

  /// Multiplications, roughly, in the linear algebra of one Newton step on every block.
  [[nodiscard]] double cost() const;
  [[nodiscard]] std::vector<Game::Block> blocks(std::span<const int> rows) const;

 private:
  std::vector<Game::Block> blocks_;  ///< without anchors
  std::vector<int> block_of_row_;
};

}  // namespace acebound::adversarial
