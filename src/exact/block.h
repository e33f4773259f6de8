#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "exact/conditional.h"
#include "exact/layout.h"
#include "exact/responses.h"

namespace acebound::exact {

/// What the data say of one event: its mass is at least `target`. A complete set of such rows
/// sums to 1, which makes each an equality.
struct Cell {
  int node = 0;
  int event = 0;
  double target = 0;
  double share = 0;      ///< of the stratum's observations
  bool partial = false;  ///< whether missing outcomes may add to it
};

/// A stratum's weights at each node, and of missing values at each branch.
struct Frequencies {
  std::vector<double> nodes;
  std::vector<double> missing;
};

/// The response functions of the block in one stratum, and the tree of what can be observed of
/// them. Each step down the tree sets one member's outside pillow (a branch) and then the member
/// (a node). Node 0 is the root, and parents precede their children.
class Block {
 public:
  struct Branch {
    int parent = 0;
    int member = 0;
    int first_node = 0;
    Values values;
    VariableSet inputs;  ///< the outside parents set so far
    /// Whether it can be unobserved although its parent node is observed.
    bool is_entry = false;
  };

  Block(const Problem& problem, const CodedSample& data, const Layout& layout);

  [[nodiscard]] ResponseSpace& space() { return space_; }
  [[nodiscard]] const ResponseSpace& space() const { return space_; }
  [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }
  [[nodiscard]] std::size_t nodes() const { return events_.size(); }
  [[nodiscard]] const Event& event(int node) const { return space_.events()[events_[node]]; }
  [[nodiscard]] int size_of(const Branch& branch) const { return data_->sizes[branch.member]; }
  /// A member's parents that vary within a stratum.
  [[nodiscard]] const VariableSet& inputs_of(int member) const { return inputs_[member]; }
  [[nodiscard]] int member_of(int entry) const { return member_of_[entry]; }
  /// The entry of a member's response function at its parents' `values`.
  [[nodiscard]] int entry(int member, const Values& values) const;

  [[nodiscard]] double total(const Frequencies& frequencies, std::size_t branch) const;
  /// The probability of each node given its branches; 0 below an unobserved branch.
  [[nodiscard]] std::vector<double> reach(const Frequencies& frequencies) const;
  [[nodiscard]] std::vector<Cell> cells(const Frequencies& frequencies) const;
  /// "P(X = 0, Y = 1 | Z = 0)".
  [[nodiscard]] std::string describe(int node) const;

 private:
  void add_entries(const Problem& problem, int member);
  void restrict_entries(int member, int parent, const Interval& slope);
  void grow_tree();

  const CodedSample* data_;
  const Layout* layout_;
  ResponseSpace space_;
  std::vector<VariableSet> inputs_;
  std::vector<int> first_entry_;
  std::vector<int> member_of_;  ///< by entry
  std::vector<Branch> branches_;
  std::vector<int> events_{0};     ///< by node
  std::vector<int> branch_of_{0};  ///< by node
};

}  // namespace acebound::exact
