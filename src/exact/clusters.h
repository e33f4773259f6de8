#pragma once

#include <map>
#include <vector>

#include "exact/block.h"

namespace acebound::exact {

/// Entries of one member's response function that a restriction or an event ties together. Given
/// its hidden causes, the member draws them from some mixture of the corners.
struct Cluster {
  /// Where each level's interval starts and ends. One uniform draw picks every entry's level.
  using Cuts = std::vector<double>;
  using Corner = std::vector<Cuts>;  ///< by position in `entries`

  int member = 0;
  VariableSet entries;
  std::vector<Corner> corners;

  /// The probability at one corner of those of the event's literals that are on these entries.
  [[nodiscard]] double chance(const Corner& corner, const Event& event) const;
};

/// The clusters that `events` read. `chances` limits the probability of level 1 at some binary
/// entries. Throws a `limit` error if a cluster has too many corners, or none.
[[nodiscard]] std::vector<Cluster> make_clusters(const Block& block, const std::vector<int>& events,
                                                 const std::map<int, Interval>& chances);

}  // namespace acebound::exact
