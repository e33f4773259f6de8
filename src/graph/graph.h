#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "graph/diagram.h"

namespace acebound {

enum class NodeRole : std::uint8_t { none, exposure, outcome };

/// A causal graph as the user states it, latent nodes included. Every failure is a `graph` or a
/// `limit` error. Nodes keep the order in which they were first named.
class Graph {
 public:
  struct Node {
    std::string name;
    bool latent = false;
    NodeRole role = NodeRole::none;
    std::set<int> parents;
    std::set<int> spouses;  ///< the other ends of its bidirected edges
  };

  /// Returns the node's index; naming a node again changes nothing.
  int add_node(std::string_view name);
  /// These four add any node that they name. A cycle is found by `diagram`.
  void add_edge(std::string_view from, std::string_view to);
  void add_bidirected(std::string_view one, std::string_view other);
  void set_latent(std::string_view name, bool latent = true);
  void set_role(std::string_view name, NodeRole role);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] std::optional<int> find(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> observed_names() const;
  [[nodiscard]] std::vector<std::string> names_with(NodeRole role) const;

  /// The latent projection, whose `components` are the c-components. A latent node is one hidden
  /// cause, and so is each maximal clique of bidirected edges. Ties in the causal order go by name,
  /// so the order of the calls does not matter. Throws an error that shows a cycle.
  [[nodiscard]] Diagram diagram() const;

 private:
  std::vector<Node> nodes_;
  std::map<std::string, int, std::less<>> index_;
};

/// Reads dagitty or DOT text, and checks that the graph is acyclic.
[[nodiscard]] Graph parse_graph(std::string_view text);

}  // namespace acebound
