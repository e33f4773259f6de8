#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "exact/block.h"
#include "exact/population.h"

namespace acebound::exact {

/// A variable outside the block and a setting of its pillow at which the data leave its law open,
/// because the setting never occurs or some values are missing.
using Gap = std::pair<int, int>;
/// The level that takes each gap's open share. Some such choice attains each bound.
using Choices = std::map<Gap, int>;

/// The gaps at which units arrive. Those that are not fixed get their worst level wherever they are
/// met, which is a true model unless there is a conflict or units are lost.
struct GapLog {
  VariableSet met;
  Choices made;
  std::optional<Gap> conflict;
  bool lost_units = false;
};

/// What one pass over an expectation reads and collects.
struct Pass {
  double factor = 0;  ///< the piece's weight in a sum that is minimised
  double centre = 0;  ///< subtracted from the outcome
  const Choices* fixed = nullptr;
  /// Either gathers the cost of each event...
  std::vector<double>* costs = nullptr;
  /// ...or takes their masses, and may gather derivatives by variable and cell.
  const std::vector<double>* masses = nullptr;
  std::vector<std::vector<double>>* gradient = nullptr;
  GapLog* log = nullptr;
};

/// One piece as a tree for each root, which draws the variables in order. It is linear in the
/// masses of the block's events.
class Expectation {
 public:
  /// `block` is null if the layout has none. Adds its branches to `paths`, which has a limit.
  Expectation(const Problem& problem, const Layout& layout, const Piece& piece, int instrument,
              Population& population, Block* block, std::size_t& paths);

  [[nodiscard]] double weight_of(const Root& root) const {
    return piece_.in_subgroup ? root.subgroup_weight : root.weight;
  }
  /// The mean of the centred outcome, times the indicator of the conditions, given one root.
  double walk_root(int root, const Pass& pass) const;
  /// The variables that have gaps.
  [[nodiscard]] const VariableSet& gaps() const { return gaps_; }

 private:
  struct Node {
    int variable = -1;  ///< -1 at a leaf
    int setting = -1;   ///< of the pillow; -1 where the children's masses simply add up
    int event = 0;      ///< the responses met so far
    int first_child = 0;
    int children = 0;
    bool responses_below = false;
    /// Whether it is a gap that could change which units are kept. Keeping them all, at the worst
    /// outcome, is then the worst case.
    bool loses_units = false;
    double outcome = 0;
  };
  struct Growth;

  int grow(Growth& growth, std::size_t step, Event event);
  [[nodiscard]] bool intervene(Growth& growth, Event& event) const;
  [[nodiscard]] double open_share(const Node& node) const;
  [[nodiscard]] double share(const Node& node, int level, int chosen) const;
  [[nodiscard]] int choose(const Node& node, const Pass& pass) const;
  static void record(const Node& node, int level, const Pass& pass);
  [[nodiscard]] double settle(int index, const Pass& pass) const;
  double walk(int index, double reach, const Pass& pass) const;

  Piece piece_;
  const Population* population_;
  std::vector<Node> nodes_;
  std::vector<int> links_;  ///< children by level; -1 where the conditions fail
  std::vector<int> roots_;
  VariableSet gaps_;
};

}  // namespace acebound::exact
