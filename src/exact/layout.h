#pragma once

#include <vector>

#include "problem/problem.h"

namespace acebound::exact {

/// What a query needs of the graph besides the outcome's ancestors.
struct Demands {
  VariableSet conditions;  ///< variables whose natural values select units
  int instrument = -1;     ///< for the complier effect
};

/// A problem's variables in three parts. Covariates are taken from the data as they are. One
/// c-component, the block, gets response functions. Each other variable is drawn from its law given
/// its Markov pillow, which is the same under intervention (Tian and Pearl 2002).
struct Layout {
  Diagram diagram;  ///< after lossless projections
  VariableSet covariates;
  /// The other variables that are kept: parents first, and the treatment's effects last.
  std::vector<int> order;
  std::vector<VariableSet> pillows;  ///< by variable
  std::vector<int> block;            ///< in the same order; empty if the effect needs none
  /// Covariates at each of whose settings the block has a program of its own.
  VariableSet strata;
  VariableSet interventions;  ///< the treatment, and the instrument that defines compliers
  /// Whether the variables left out could not have narrowed the bounds.
  bool lossless = true;

  [[nodiscard]] bool in_block(int variable) const;
  /// The variables that must be known to draw `wanted`, these included. The treatment is set, so
  /// it is drawn only if wanted.
  [[nodiscard]] VariableSet needed_for(const VariableSet& wanted, int treatment) const;
};

[[nodiscard]] VariableSet sorted(std::vector<int> variables);

/// The hidden causes that members of the block share.
[[nodiscard]] std::vector<VariableSet> shared_causes(const Layout& layout);

/// Whether `child` is restricted in how it responds to `parent`, or to any parent if that is -1.
[[nodiscard]] bool is_restricted(const Problem& problem, int child, int parent = -1);

/// The tightest stated `confounding` factor on a variable; infinite if there is none.
[[nodiscard]] double confounding_limit(const Problem& problem, int variable);

/// The ancestors of the outcome and of the conditions.
[[nodiscard]] VariableSet essential_variables(const Problem& problem, const Demands& demands);

/// Whether the effect depends on response functions in the treatment's c-component.
[[nodiscard]] bool needs_treatment_block(const Problem& problem, const Demands& demands);

/// The layout whose block is the c-component of `anchor`, or that has none if `anchor` is -1. With
/// `whole`, the block keeps its discrete members that are not essential, which can act as
/// instruments do.
[[nodiscard]] Layout make_layout(const Problem& problem, const Demands& demands, int anchor,
                                 bool whole);

/// The layout whose block is the whole c-component of each anchor, with nothing projected out. A
/// missing outcome, which must have no child, joins the block and is tabulated given all else. With
/// `one_stratum`, the block has a single program.
[[nodiscard]] Layout make_full_layout(const Problem& problem, const Demands& demands,
                                      VariableSet anchors, bool one_stratum);

}  // namespace acebound::exact
