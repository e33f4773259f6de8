#include "graph/graph.h"

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {

int Graph::add_node(std::string_view name) {
  if (const std::optional<int> known = find(name)) {
    return *known;
  }
  if (name.empty()) {
    throw Error(ErrorKind::graph, "a node's name cannot be empty");
  }
  check_limit(name.size(), limits::name_bytes, "bytes in a node's name");
  check_limit(nodes_.size() + 1, limits::nodes, "nodes in the graph");
  if (valid_utf8(name) != name) {
    throw Error(ErrorKind::graph, "the node's name " + in_quotes(name) + " is not UTF-8 text");
  }
  Node node;
  node.name = name;
  // Reserving first keeps the two containers in step if memory runs out.
  nodes_.reserve(nodes_.size() + 1);
  const int index = static_cast<int>(nodes_.size());
  index_.emplace(name, index);
  nodes_.push_back(std::move(node));
  return index;
}

void Graph::add_edge(std::string_view from, std::string_view to) {
  const int parent = add_node(from);
  const int child = add_node(to);
  nodes_[child].parents.insert(parent);
}

void Graph::add_bidirected(std::string_view one, std::string_view other) {
  if (one == other) {
    throw Error(ErrorKind::graph, "a bidirected edge joins " + in_quotes(one) + " to itself");
  }
  const int first = add_node(one);
  const int second = add_node(other);
  nodes_[first].spouses.insert(second);
  nodes_[second].spouses.insert(first);
}

void Graph::set_latent(std::string_view name, bool latent) {
  const int index = add_node(name);
  nodes_[index].latent = latent;
}

void Graph::set_role(std::string_view name, NodeRole role) {
  const int index = add_node(name);
  nodes_[index].role = role;
}

std::optional<int> Graph::find(std::string_view name) const {
  const auto found = index_.find(name);
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Graph::observed_names() const {
  std::vector<std::string> names;
  for (const Node& node : nodes_) {
    if (!node.latent) {
      names.push_back(node.name);
    }
  }
  return names;
}

std::vector<std::string> Graph::names_with(NodeRole role) const {
  std::vector<std::string> names;
  for (const Node& node : nodes_) {
    if (node.role == role) {
      names.push_back(node.name);
    }
  }
  return names;
}

}  // namespace acebound
