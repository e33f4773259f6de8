#pragma once

#include <optional>
#include <vector>

#include "estimate/islands.h"

namespace acebound::estimate {

/// The bins from `first` to `last`.
struct Span {
  int first = 0;
  int last = 0;

  [[nodiscard]] bool holds(int bin) const { return bin >= first && bin <= last; }
  bool operator==(const Span&) const = default;
};

/// A span on each axis. On an unordered axis it is one level or all of them.
using Box = std::vector<Span>;

/// The log likelihood ratio for two groups' own rates of exposure, against one rate for both.
[[nodiscard]] double evidence(double units, double takers, double other_units, double other_takers);

[[nodiscard]] Box whole_box(const std::vector<Axis>& axes);
/// For each row searched, the number of axes on which it lies outside.
[[nodiscard]] Eigen::ArrayXi misses_of(const std::vector<Axis>& axes, const Box& box);

/// The exposed observations in each row searched, and the number that a model expects.
struct Takers {
  Values seen;
  Values expected;
};

/// A coarse grid over each pair of axes, which shows where to look for an empty box.
class PairGrids {
 public:
  /// The arguments must outlive it.
  PairGrids(const std::vector<Axis>& axes, const Takers& takers);

  /// The rectangle that falls the most standard errors short of its expected rows, if by enough.
  [[nodiscard]] std::optional<Box> deepest() const;
  /// Takes rows out of the grids.
  void remove(const Flags& rows);

 private:
  struct Grid {
    int across = 0;
    int up = 0;
    Eigen::ArrayXXd shortfalls;
    Eigen::ArrayXXd expected;
  };

  void tabulate(const std::vector<int>& rows, double sign);
  [[nodiscard]] std::vector<Span> windows(int axis) const;

  const std::vector<Axis>& axes_;
  const Takers& takers_;
  std::vector<std::vector<int>> coarse_;  ///< by axis, each bin's place in the grid
  std::vector<Grid> grids_;
  Flags is_removed_;
};

/// Grows a tree that splits the rows by their rate of exposure, and returns the few nodes whose
/// rate falls most clearly to a small part of their sibling's. It finds boxes with many sides.
[[nodiscard]] std::vector<Box> starved_nodes(const std::vector<Axis>& axes, const Values& seen,
                                             const ValuesRef& counts);

/// Moves the box's sides, one axis at a time, to hold many expected rows and ever fewer exposed
/// ones. The result holds none.
[[nodiscard]] std::optional<Box> emptied(const std::vector<Axis>& axes, const Takers& takers,
                                         Box box);

}  // namespace acebound::estimate
