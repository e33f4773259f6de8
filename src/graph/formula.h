#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graph/diagram.h"

namespace acebound {

struct FormulaNode;
using FormulaPart = std::shared_ptr<const FormulaNode>;

/// A product of parts, divided by another. Equal parts share one node, so that they can cancel.
struct Formula {
  std::vector<FormulaPart> above;
  std::vector<FormulaPart> below;

  /// The variables that it depends on.
  [[nodiscard]] VariableSet scope() const;
  [[nodiscard]] Formula times(const Formula& other) const;
  [[nodiscard]] Formula over(const Formula& other) const;
  [[nodiscard]] Formula summed_over(int variable) const;
};

/// The conditional law of `head` given the rest of `scope`; or, with no head, the sum of `body`
/// over `summed`.
struct FormulaNode {
  int head = -1;
  VariableSet scope;
  VariableSet summed;
  Formula body;
};

[[nodiscard]] Formula conditional_law(int head, const VariableSet& given);
/// The sum as written, with nothing simplified.
[[nodiscard]] Formula sum_of(const VariableSet& summed, const Formula& body);

/// The formula for E[outcome | do(treatment)], in which the outcome's law stands for its mean.
[[nodiscard]] std::string formula_text(const Formula& formula, const Diagram& diagram,
                                       int treatment, int outcome);

}  // namespace acebound
