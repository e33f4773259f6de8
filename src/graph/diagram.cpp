#include "graph/diagram.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

namespace acebound {
namespace {

using Adjacency = std::vector<std::vector<int>>;

/// Marks every node that `starts` can reach without entering a node already marked.
void flood(const Adjacency& neighbours, std::vector<int> starts, std::vector<bool>& marked) {
  while (!starts.empty()) {
    const int node = starts.back();
    starts.pop_back();
    if (!marked[node]) {
      marked[node] = true;
      starts.insert(starts.end(), neighbours[node].begin(), neighbours[node].end());
    }
  }
}

VariableSet reachable(const Adjacency& neighbours, const VariableSet& starts) {
  std::vector<bool> marked(neighbours.size());
  flood(neighbours, starts, marked);
  VariableSet found;
  for (int node = 0; node < std::ssize(marked); ++node) {
    if (marked[node]) {
      found.push_back(node);
    }
  }
  return found;
}

}  // namespace

bool contains(const VariableSet& set, int variable) {
  return std::ranges::binary_search(set, variable);
}

VariableSet unite(const VariableSet& left, const VariableSet& right) {
  VariableSet result;
  std::ranges::set_union(left, right, std::back_inserter(result));
  return result;
}

VariableSet intersect(const VariableSet& left, const VariableSet& right) {
  VariableSet result;
  std::ranges::set_intersection(left, right, std::back_inserter(result));
  return result;
}

VariableSet subtract(const VariableSet& left, const VariableSet& right) {
  VariableSet result;
  std::ranges::set_difference(left, right, std::back_inserter(result));
  return result;
}

std::vector<VariableSet> maximal_causes(std::vector<VariableSet> causes) {
  std::ranges::sort(causes);
  causes.erase(std::unique(causes.begin(), causes.end()), causes.end());
  std::vector<VariableSet> kept;
  for (const VariableSet& cause : causes) {
    const auto covers = [&](const VariableSet& other) {
      return other.size() > cause.size() && std::ranges::includes(other, cause);
    };
    if (cause.size() > 1 && std::ranges::none_of(causes, covers)) {
      kept.push_back(cause);
    }
  }
  return kept;
}

VariableSet Diagram::variables() const {
  VariableSet all(names.size());
  std::ranges::iota(all, 0);
  return all;
}

VariableSet Diagram::children(int variable) const {
  VariableSet found;
  for (int child = variable + 1; child < size(); ++child) {
    if (contains(parents[child], variable)) {
      found.push_back(child);
    }
  }
  return found;
}

VariableSet Diagram::ancestors(const VariableSet& of) const { return reachable(parents, of); }

VariableSet Diagram::descendants(const VariableSet& of) const {
  Adjacency children_of(names.size());
  for (int child = 0; child < size(); ++child) {
    for (const int parent : parents[child]) {
      children_of[parent].push_back(child);
    }
  }
  return reachable(children_of, of);
}

VariableSet Diagram::component(int variable, const VariableSet& within) const {
  Adjacency partners(names.size());
  for (const VariableSet& cause : hidden_causes) {
    const VariableSet members = intersect(cause, within);
    for (const int member : members) {
      partners[member].push_back(members.front());
      partners[members.front()].push_back(member);
    }
  }
  return reachable(partners, {variable});
}

std::vector<VariableSet> Diagram::components(const VariableSet& within) const {
  std::vector<VariableSet> found;
  for (VariableSet rest = within; !rest.empty(); rest = subtract(rest, found.back())) {
    found.push_back(component(rest.front(), within));
  }
  return found;
}

VariableSet Diagram::markov_pillow(int variable, const VariableSet& before) const {
  const VariableSet members = component(variable, unite(before, {variable}));
  VariableSet pillow = members;
  for (const int member : members) {
    pillow = unite(pillow, parents[member]);
  }
  return subtract(pillow, {variable});
}

bool Diagram::separated(const VariableSet& left, const VariableSet& right, const VariableSet& given,
                        const VariableSet& responses) const {
  // Nodes: the variables, then each one's response function, then the hidden causes.
  const int count = size();
  Adjacency causes_of = parents;
  causes_of.resize((2 * names.size()) + hidden_causes.size());
  for (int variable = 0; variable < count; ++variable) {
    causes_of[variable].push_back(count + variable);
  }
  for (int cause = 0; cause < std::ssize(hidden_causes); ++cause) {
    for (const int child : hidden_causes[cause]) {
      causes_of[count + child].push_back((2 * count) + cause);
    }
  }
  VariableSet sources = left;
  for (const int variable : responses) {
    sources.push_back(count + variable);
  }

  // Separation in the moral graph of the ancestors, with one hub for each family.
  const int nodes = static_cast<int>(causes_of.size());
  Adjacency moral(2 * causes_of.size());
  for (const int node : reachable(causes_of, unite(sources, unite(right, given)))) {
    moral[nodes + node] = causes_of[node];
    moral[nodes + node].push_back(node);
    for (const int member : moral[nodes + node]) {
      moral[member].push_back(nodes + node);
    }
  }
  std::vector<bool> marked(moral.size());
  for (const int variable : given) {
    marked[variable] = true;
  }
  flood(moral, sources, marked);
  return std::ranges::none_of(subtract(right, given), [&](int node) { return marked[node]; });
}

Diagram Diagram::projected_out(int variable) const {
  Diagram projected = *this;
  const VariableSet heirs = children(variable);
  for (const int heir : heirs) {
    projected.parents[heir] = unite(subtract(parents[heir], {variable}), parents[variable]);
  }
  projected.parents[variable].clear();
  for (VariableSet& cause : projected.hidden_causes) {
    if (contains(cause, variable)) {
      cause = unite(subtract(cause, {variable}), heirs);
    }
  }
  projected.hidden_causes.push_back(heirs);
  projected.hidden_causes = maximal_causes(std::move(projected.hidden_causes));
  return projected;
}

Diagram Diagram::with_merged_causes() const {
  Diagram merged = *this;
  merged.hidden_causes = maximal_causes(components(variables()));
  return merged;
}

std::string Diagram::list(const VariableSet& set) const {
  std::string text;
  for (std::size_t position = 0; position < set.size(); ++position) {
    if (position > 0) {
      text += position + 1 == set.size() ? " and " : ", ";
    }
    text += names[set[position]];
  }
  return text;
}

}  // namespace acebound
