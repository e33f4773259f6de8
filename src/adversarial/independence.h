#pragma once

#include <vector>

#include "graph/diagram.h"

namespace acebound::adversarial {

/// The graph says that the responses of some variables do not depend on `instruments`, given
/// `given`.
struct Independence {
  VariableSet responses;
  VariableSet instruments;
  VariableSet given;

  bool operator==(const Independence&) const = default;
};

/// A diagram with extra nodes for what the generator makes up, so that d-separation can tell which
/// observed variables those are independent of (the twin network of Balke and Pearl 1994).
class TwinDiagram {
 public:
  /// `affected` are the variables that the treatment can change.
  TwinDiagram(const Diagram& diagram, int treatment, const VariableSet& affected);

  /// The node for an affected variable's value under an intervention on the treatment.
  [[nodiscard]] int counterfactual(int variable) const { return counterfactuals_[variable]; }
  /// Adds a node for a variable's response to `varied`, with its other parents as observed.
  int add_response(int variable, const VariableSet& varied);

  [[nodiscard]] bool separated(const VariableSet& left, const VariableSet& right,
                               const VariableSet& given) const {
    return twin_.separated(left, right, given);
  }
  /// Whether a node depends on the noise that is the variable's own.
  [[nodiscard]] bool has_noise_of(int node, int variable) const;
  [[nodiscard]] VariableSet observed_ancestors(const VariableSet& nodes) const;

  /// Groups of observed variables that `node` is independent of, each with its conditioning set.
  /// Only those count that bear on `varied`, the parents that the node responds to.
  [[nodiscard]] std::vector<Independence> instruments_for(int node,
                                                          const VariableSet& varied) const;

 private:
  int add_copy(int variable, VariableSet parents);
  void drop_idle_instruments(Independence& group, const VariableSet& varied) const;
  void add_free_covariates(Independence& group, int node) const;

  Diagram twin_;
  VariableSet observed_;
  VariableSet pretreatment_;
  std::vector<int> counterfactuals_;
  std::vector<int> originals_;  ///< the variable that each node is, or is a copy of
};

}  // namespace acebound::adversarial
