#include "exact/block.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "exact/limits.h"

namespace acebound::exact {

Block::Block(const Problem& problem, const CodedSample& data, const Layout& layout)
    : data_(&data), layout_(&layout), inputs_(data.sizes.size()), first_entry_(data.sizes.size()) {
  VariableSet involved = sorted(layout.block);
  for (const int member : layout.block) {
    inputs_[member] = subtract(layout.diagram.parents[member], layout.strata);
    involved = unite(involved, subtract(layout.pillows[member], layout.strata));
  }
  double cells = 1;
  for (const int variable : involved) {
    cells *= data.sizes[variable];
  }
  check_size(cells, max_cells, "joint values of " + layout.diagram.list(involved));
  for (const int member : layout.block) {
    add_entries(problem, member);
  }
  grow_tree();
}

int Block::entry(int member, const Values& values) const {
  int offset = 0;
  for (const int parent : inputs_[member]) {
    offset = (offset * data_->sizes[parent]) + values[parent];
  }
  return first_entry_[member] + offset;
}

void Block::add_entries(const Problem& problem, int member) {
  first_entry_[member] = static_cast<int>(space_.sizes.size());
  Values values(data_->sizes.size());
  do {
    space_.sizes.push_back(data_->sizes[member]);
    member_of_.push_back(member);
  } while (next_setting(values, inputs_[member], data_->sizes));
  for (const int parent : inputs_[member]) {
    if (const Interval slope = problem.assumptions.slope(parent, member); !slope.is_whole_line()) {
      restrict_entries(member, parent, slope);
    }
  }
}

/// Limits on the slope between neighbouring levels imply them between all levels.
void Block::restrict_entries(int member, int parent, const Interval& slope) {
  const std::vector<double>& levels = data_->levels(member);
  const double rounding = 1e-9 * (levels.back() - levels.front());
  Values values(data_->sizes.size());
  do {
    if (values[parent] == 0) {
      continue;
    }
    Values below = values;
    --below[parent];
    const double run = data_->levels(parent)[values[parent]] - data_->levels(parent)[below[parent]];
    Restriction restriction{
        .first = entry(member, below), .second = entry(member, values), .forbidden = {}};
    for (int first = 0; first < std::ssize(levels); ++first) {
      for (int second = 0; second < std::ssize(levels); ++second) {
        const double rise = levels[second] - levels[first];
        if (rise < (slope.low * run) - rounding || rise > (slope.high * run) + rounding) {
          restriction.forbidden.emplace_back(first, second);
        }
      }
    }
    space_.restrictions.push_back(std::move(restriction));
  } while (next_setting(values, inputs_[member], data_->sizes));
}

void Block::grow_tree() {
  std::vector<Values> values_at{Values(data_->sizes.size())};
  VariableSet inputs;
  VariableSet known;  // the previous member and its pillow
  int first_parent = 0;
  for (const int member : layout_->block) {
    const VariableSet fresh = subtract(subtract(layout_->pillows[member], layout_->strata),
                                       unite(sorted(layout_->block), inputs));
    inputs = unite(inputs, fresh);
    const bool is_entry =
        first_parent == 0 || !std::ranges::includes(known, layout_->pillows[member]);
    const int last_parent = static_cast<int>(nodes());
    for (int parent = first_parent; parent < last_parent; ++parent) {
      Values values = values_at[parent];
      do {
        branches_.push_back({.parent = parent,
                             .member = member,
                             .first_node = static_cast<int>(nodes()),
                             .values = values,
                             .inputs = inputs,
                             .is_entry = is_entry});
        for (int level = 0; level < data_->sizes[member]; ++level) {
          const Literal literal{.entry = entry(member, values), .level = level};
          events_.push_back(space_.number(*conjoin(space_.events()[events_[parent]], {literal})));
          branch_of_.push_back(static_cast<int>(branches_.size()) - 1);
          values_at.push_back(values);
          values_at.back()[member] = level;
        }
      } while (next_setting(values, fresh, data_->sizes));
    }
    first_parent = last_parent;
    known = unite(layout_->pillows[member], {member});
  }
}

double Block::total(const Frequencies& frequencies, std::size_t branch) const {
  const auto first = frequencies.nodes.begin() + branches_[branch].first_node;
  return std::accumulate(first, first + size_of(branches_[branch]), frequencies.missing[branch]);
}

std::vector<double> Block::reach(const Frequencies& frequencies) const {
  std::vector<double> reached(nodes());
  reached.front() = 1;
  for (std::size_t node = 1; node < nodes(); ++node) {
    if (frequencies.nodes[node] > 0) {
      reached[node] = reached[branches_[branch_of_[node]].parent] * frequencies.nodes[node] /
                      total(frequencies, branch_of_[node]);
    }
  }
  return reached;
}

std::vector<Cell> Block::cells(const Frequencies& frequencies) const {
  std::vector<double> below(nodes());     // the weight of a node's branches
  std::vector<double> complete(nodes());  // of those without missing values
  for (std::size_t branch = 0; branch < branches_.size(); ++branch) {
    const double weight = total(frequencies, branch);
    below[branches_[branch].parent] += weight;
    complete[branches_[branch].parent] += frequencies.missing[branch] > 0 ? 0 : weight;
  }
  const std::vector<double> reached = reach(frequencies);
  std::vector<double> shares(nodes(), -1);  // negative below an unobserved branch
  shares.front() = 1;
  std::vector<Cell> found;
  for (int node = 1; node < std::ssize(shares); ++node) {
    const int branch = branch_of_[node];
    const int parent = branches_[branch].parent;
    if (shares[parent] < 0 || total(frequencies, branch) == 0) {
      continue;
    }
    shares[node] = shares[parent] * frequencies.nodes[node] / below[parent];
    if (below[node] == 0 || complete[node] < below[node]) {
      found.push_back(
          {.node = node,
           .event = events_[node],
           .target = reached[node],
           .share = shares[node] * (below[node] > 0 ? 1 - (complete[node] / below[node]) : 1),
           .partial = frequencies.missing[branch] > 0});
    }
  }
  return found;
}

std::string Block::describe(int node) const {
  const Branch& branch = branches_[branch_of_[node]];
  Values values = branch.values;
  values[branch.member] = node - branch.first_node;
  const std::vector<int> members(layout_->block.begin(),
                                 std::ranges::find(layout_->block, branch.member) + 1);
  std::string given = data_->describe(branch.inputs, values);
  if (!intersect(branch.inputs, layout_->diagram.descendants(sorted(members))).empty()) {
    given = "do(" + given + ")";
  }
  return "P(" + data_->describe(members, values) + (given.empty() ? "" : " | " + given) + ")";
}

}  // namespace acebound::exact
