#pragma once

#include <vector>

#include "adversarial/game.h"
#include "adversarial/generator.h"

namespace acebound::adversarial {

using Features = std::vector<SparseRows::Entry>;

/// What a critic reads off a unit: hat functions on each site's knots, multiplied out within each
/// group of sites and side by side between groups. Each group's features sum to 1.
class Reading {
 public:
  Reading() = default;
  /// The sites of `variables`, as one group if `joint`, and otherwise each alone.
  Reading(const std::vector<Site>& sites, const VariableSet& variables, bool joint);

  /// The number of features, which may be too large to use.
  [[nodiscard]] double size() const;
  [[nodiscard]] int group_count() const { return static_cast<int>(groups_.size()); }
  /// Replaces `features` by the unit's nonzero ones.
  void read(const Units& units, int unit, Features& features) const;

 private:
  const std::vector<Site>* sites_ = nullptr;
  std::vector<std::vector<int>> groups_;
};

}  // namespace acebound::adversarial
