#pragma once

#include <string>
#include <vector>

namespace acebound {

/// Indices of variables, ascending and without repeats.
using VariableSet = std::vector<int>;

[[nodiscard]] bool contains(const VariableSet& set, int variable);
[[nodiscard]] VariableSet unite(const VariableSet& left, const VariableSet& right);
[[nodiscard]] VariableSet intersect(const VariableSet& left, const VariableSet& right);
[[nodiscard]] VariableSet subtract(const VariableSet& left, const VariableSet& right);

/// Drops each hidden cause that has fewer than two children or lies within another, and sorts.
[[nodiscard]] std::vector<VariableSet> maximal_causes(std::vector<VariableSet> causes);

/// A causal graph over observed variables, with each independent hidden cause listed by its
/// children. Every parent has a lower index than its child.
struct Diagram {
  std::vector<std::string> names;
  std::vector<VariableSet> parents;
  /// Each has at least two children, and none lies within another.
  std::vector<VariableSet> hidden_causes;

  [[nodiscard]] int size() const { return static_cast<int>(names.size()); }
  [[nodiscard]] VariableSet variables() const;
  [[nodiscard]] VariableSet children(int variable) const;
  /// Includes `of` itself, as does `descendants`.
  [[nodiscard]] VariableSet ancestors(const VariableSet& of) const;
  [[nodiscard]] VariableSet descendants(const VariableSet& of) const;
  /// The c-components of the subgraph on `within`, ordered by their first member.
  [[nodiscard]] std::vector<VariableSet> components(const VariableSet& within) const;
  /// The c-component of `variable` in the subgraph on `within`.
  [[nodiscard]] VariableSet component(int variable, const VariableSet& within) const;
  /// The variables of `before` that shield `variable` from the rest of them (Tian and Pearl 2002):
  /// its c-component among them, and that component's parents. `before` holds its own ancestors.
  [[nodiscard]] VariableSet markov_pillow(int variable, const VariableSet& before) const;

  /// Whether `left`, together with the response functions of `responses`, is d-separated from
  /// `right` given `given`. A response function is the variable's own noise and hidden causes.
  [[nodiscard]] bool separated(const VariableSet& left, const VariableSet& right,
                               const VariableSet& given, const VariableSet& responses = {}) const;

  /// The latent projection that hides `variable`. Indices stay: it remains as an isolated node.
  [[nodiscard]] Diagram projected_out(int variable) const;
  /// The same graph with one hidden cause for each c-component.
  [[nodiscard]] Diagram with_merged_causes() const;
  /// "A", "A and B" or "A, B and C".
  [[nodiscard]] std::string list(const VariableSet& set) const;
};

}  // namespace acebound
