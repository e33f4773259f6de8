// From the graph that the user states to the diagram over its observed nodes.

#include <algorithm>
#include <bitset>
#include <ranges>
#include <utility>

#include "graph/graph.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/scanner.h"
#include "support/text.h"

namespace acebound {
namespace {

using NodeSet = std::bitset<limits::nodes>;
using Nodes = std::vector<Graph::Node>;

NodeSet as_set(const std::set<int>& members) {
  NodeSet set;
  for (const int member : members) {
    set.set(member);
  }
  return set;
}

std::vector<int> members_of(const NodeSet& set, std::size_t nodes) {
  std::vector<int> members;
  for (std::size_t node = 0; node < nodes; ++node) {
    if (set[node]) {
      members.push_back(static_cast<int>(node));
    }
  }
  return members;
}

/// Every node of `stuck` has a parent in it, so walking up from any of them meets a cycle.
[[noreturn]] void fail_on_cycle(const Nodes& nodes, const NodeSet& stuck) {
  std::vector<int> walk;
  int node = members_of(stuck, nodes.size()).front();
  while (!std::ranges::contains(walk, node)) {
    walk.push_back(node);
    node = *std::ranges::find_if(nodes[node].parents, [&](int parent) { return stuck[parent]; });
  }
  std::string cycle = typed_name(nodes[node].name);
  do {
    cycle += " -> " + typed_name(nodes[walk.back()].name);
    walk.pop_back();
  } while (std::ranges::contains(walk, node));
  throw Error(ErrorKind::graph, "the graph has the cycle " + cycle +
                                    "; remove an edge, or write <-> for a hidden common cause");
}

/// Parents before children. Latent nodes go as early as they can and ties go by name, so that the
/// order of the observed nodes depends on the projection alone.
std::vector<int> causal_order(const Nodes& nodes) {
  std::vector<NodeSet> parents;
  NodeSet unplaced;
  for (const Graph::Node& node : nodes) {
    unplaced.set(parents.size());
    parents.push_back(as_set(node.parents));
  }
  std::vector<int> waiting = members_of(unplaced, nodes.size());
  std::ranges::sort(waiting, {}, [&](int node) {
    return std::pair(!nodes[node].latent, std::string_view(nodes[node].name));
  });
  std::vector<int> order;
  while (!waiting.empty()) {
    const auto next =
        std::ranges::find_if(waiting, [&](int node) { return (parents[node] & unplaced).none(); });
    if (next == waiting.end()) {
      fail_on_cycle(nodes, unplaced);
    }
    unplaced.reset(*next);
    order.push_back(*next);
    waiting.erase(next);
  }
  return order;
}

/// The maximal cliques of bidirected edges: Bron and Kerbosch's search, with a pivot.
std::vector<NodeSet> bidirected_cliques(const Nodes& nodes) {
  struct Branch {
    NodeSet clique;
    NodeSet candidates;
    NodeSet excluded;
  };
  std::vector<NodeSet> spouses;
  std::vector<Branch> branches(1);
  for (const Graph::Node& node : nodes) {
    branches.front().candidates[spouses.size()] = !node.spouses.empty();
    spouses.push_back(as_set(node.spouses));
  }
  constexpr std::size_t most_steps = 4'000'000;
  std::size_t steps = 0;
  std::vector<NodeSet> cliques;
  while (!branches.empty()) {
    auto [clique, candidates, excluded] = branches.back();
    branches.pop_back();
    const std::vector<int> pivots = members_of(candidates | excluded, nodes.size());
    if (pivots.empty()) {
      cliques.push_back(clique);
      check_limit(cliques.size(), limits::cliques, "maximal cliques of bidirected edges");
      continue;
    }
    steps += pivots.size() + (nodes.size() / 16);
    check_limit(steps, most_steps, "steps to list the cliques of bidirected edges");
    const int pivot = std::ranges::max(
        pivots, {}, [&, &open = candidates](int node) { return (open & spouses[node]).count(); });
    for (const int node : members_of(candidates & ~spouses[pivot], nodes.size())) {
      branches.push_back({.clique = NodeSet(clique).set(node),
                          .candidates = candidates & spouses[node],
                          .excluded = excluded & spouses[node]});
      candidates.reset(node);
      excluded.set(node);
    }
  }
  return cliques;
}

}  // namespace

Diagram Graph::diagram() const {
  const std::vector<int> order = causal_order(nodes_);
  Diagram projected;
  std::vector<int> observed;
  // The variables that each node stands for: itself, or those it reaches through latent nodes.
  std::vector<NodeSet> reach(nodes_.size());
  for (const int node : order) {
    if (!nodes_[node].latent) {
      reach[node].set(observed.size());
      observed.push_back(node);
      projected.names.push_back(nodes_[node].name);
    }
  }
  std::vector<NodeSet> children(nodes_.size());
  std::vector<VariableSet> causes;
  for (const int node : std::views::reverse(order)) {
    if (nodes_[node].latent) {
      reach[node] = children[node];
      causes.push_back(members_of(reach[node], observed.size()));
    }
    for (const int parent : nodes_[node].parents) {
      children[parent] |= reach[node];
    }
  }
  projected.parents.resize(observed.size());
  for (int parent = 0; parent < projected.size(); ++parent) {
    for (const int child : members_of(children[observed[parent]], observed.size())) {
      projected.parents[child].push_back(parent);
    }
  }
  for (const NodeSet& clique : bidirected_cliques(nodes_)) {
    NodeSet reached;
    for (const int member : members_of(clique, nodes_.size())) {
      reached |= reach[member];
    }
    causes.push_back(members_of(reached, observed.size()));
  }
  projected.hidden_causes = maximal_causes(std::move(causes));
  return projected;
}

}  // namespace acebound
