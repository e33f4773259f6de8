#include "graph/formula.h"

#include <algorithm>
#include <utility>

namespace acebound {
namespace {

Formula single(FormulaNode node) {
  return {.above = {std::make_shared<const FormulaNode>(std::move(node))}, .below = {}};
}

void insert_or_cancel(const FormulaPart& part, std::vector<FormulaPart>& side,
                      std::vector<FormulaPart>& opposite) {
  if (const auto twin = std::ranges::find(opposite, part); twin != opposite.end()) {
    opposite.erase(twin);
  } else {
    side.push_back(part);
  }
}

class Printer {
 public:
  Printer(const Diagram& diagram, int treatment, int outcome)
      : diagram_(diagram), outcome_(outcome), bindings_(diagram.size()) {
    bindings_[treatment] = 1;
  }

  std::string print(const Formula& formula) {
    if (formula.below.empty()) {
      return product(formula.above, formula.above.size() > 1);
    }
    const std::string above = product(formula.above, false);
    return "(" + above + ") / (" + product(formula.below, false) + ")";
  }

 private:
  /// A variable that is summed again inside its own scope gets a prime.
  [[nodiscard]] std::string names(const VariableSet& variables) const {
    std::string text;
    for (const int variable : variables) {
      text += (text.empty() ? "" : ", ") + diagram_.names[variable];
      text.append(std::max(bindings_[variable] - 1, 0), '\'');
    }
    return text;
  }

  std::string product(const std::vector<FormulaPart>& parts, bool brackets) {
    std::string text;
    for (auto part = parts.begin(); part != parts.end(); ++part) {
      text += text.empty() ? "" : " ";
      if ((*part)->head < 0) {
        text += brackets || parts.size() > 1 ? "(" + sum(**part) + ")" : sum(**part);
        continue;
      }
      VariableSet heads = {(*part)->head};
      for (; part + 1 != parts.end() && continues(**part, *part[1]); ++part) {
        heads = unite(heads, {part[1]->head});
      }
      text += law(heads, subtract((*part)->scope, heads));
    }
    return text.empty() ? "1" : text;
  }

  /// Whether the two laws make one joint law by the chain rule.
  [[nodiscard]] bool continues(const FormulaNode& first, const FormulaNode& second) const {
    return second.head >= 0 && second.head != outcome_ && first.head != outcome_ &&
           subtract(second.scope, {second.head}) == first.scope;
  }

  [[nodiscard]] std::string law(const VariableSet& heads, const VariableSet& given) const {
    const std::string inside = names(heads) + (given.empty() ? "" : " | " + names(given));
    return heads.front() == outcome_ ? "E[" + inside + "]" : "P(" + inside + ")";
  }

  std::string sum(const FormulaNode& node) {
    for (const int variable : node.summed) {
      ++bindings_[variable];
    }
    std::string text = "sum_{" + names(node.summed) + "} ";
    text += print(node.body);
    for (const int variable : node.summed) {
      --bindings_[variable];
    }
    return text;
  }

  const Diagram& diagram_;
  int outcome_;
  std::vector<int> bindings_;
};

}  // namespace

VariableSet Formula::scope() const {
  VariableSet variables;
  for (const auto* side : {&above, &below}) {
    for (const FormulaPart& part : *side) {
      variables = unite(variables, part->scope);
    }
  }
  return variables;
}

Formula Formula::times(const Formula& other) const {
  Formula product = *this;
  for (const FormulaPart& part : other.above) {
    insert_or_cancel(part, product.above, product.below);
  }
  for (const FormulaPart& part : other.below) {
    insert_or_cancel(part, product.below, product.above);
  }
  return product;
}

Formula Formula::over(const Formula& other) const {
  return times({.above = other.below, .below = other.above});
}

Formula Formula::summed_over(int variable) const {
  Formula inside = *this;
  const auto is_free = [&](const FormulaPart& part) { return !contains(part->scope, variable); };
  std::erase_if(inside.above, is_free);
  std::erase_if(inside.below, is_free);
  Formula outside = over(inside);
  if (inside.above.size() != 1 || !inside.below.empty()) {
    return outside.times(sum_of({variable}, inside));
  }
  const FormulaNode& only = *inside.above.front();
  if (only.head >= 0) {
    return only.head == variable ? outside : outside.times(sum_of({variable}, inside));
  }
  // Sums commute, and the inner one may collapse.
  const Formula inner = only.body.summed_over(variable);
  const bool collapsed = std::ranges::all_of(
      inner.above, [&](const FormulaPart& part) { return !contains(part->summed, variable); });
  return outside.times(collapsed ? sum_of(only.summed, inner)
                                 : sum_of(unite(only.summed, {variable}), only.body));
}

Formula sum_of(const VariableSet& summed, const Formula& body) {
  if (summed.empty()) {
    return body;
  }
  return single({.scope = subtract(body.scope(), summed), .summed = summed, .body = body});
}

Formula conditional_law(int head, const VariableSet& given) {
  return single({.head = head, .scope = unite(given, {head}), .summed = {}, .body = {}});
}

std::string formula_text(const Formula& formula, const Diagram& diagram, int treatment,
                         int outcome) {
  return "E[" + diagram.names[outcome] + " | do(" + diagram.names[treatment] +
         ")] = " + Printer(diagram, treatment, outcome).print(formula);
}

}  // namespace acebound
