#pragma once

#include <map>
#include <vector>

#include "estimate/arms.h"
#include "estimate/cells.h"
#include "graph/formula.h"

namespace acebound::estimate {

/// The plug-in estimate of any identifying formula whose variables, but for the outcome, are
/// discrete. The influence function comes from differentiating the formula in reverse.
class TabularFormula {
 public:
  /// The problem must outlive it.
  TabularFormula(const Problem& problem, const Formula& formula);

  /// False if the tables are too large, or if a ratio meets an empty cell and cannot be bounded.
  [[nodiscard]] bool is_usable() const { return is_usable_; }
  /// The share of the population that falls in empty cells gets the outcome's limits.
  [[nodiscard]] Bracket mean(double value);
  [[nodiscard]] double failed_share() const { return failed_share_; }

 private:
  /// A node's values over its scope, the first variable running fastest.
  struct Table {
    int head = -1;
    VariableSet scope;
    VariableSet summed;
    std::vector<int> above;
    std::vector<int> below;
    Values values;
    Values adjoints;
  };

  int add(const FormulaNode& node);
  [[nodiscard]] double size_of(const VariableSet& variables) const;
  /// Each of `cells_`' place in a table over `variables`.
  [[nodiscard]] Cells places(const VariableSet& variables) const;
  void fill_law(Table& table);
  /// Sums a node's body, or passes its adjoints down to its parts.
  void sweep(Table& table, bool backward);
  /// The formula with `target` as the outcome and 0 in empty cells, from its totals by cell.
  [[nodiscard]] double evaluate(const Values& totals, double value);
  [[nodiscard]] Estimate estimate(const ByRow& target, double value);

  const Problem& problem_;
  std::map<const FormulaNode*, int> positions_;
  std::vector<Table> tables_;  ///< parts before what uses them
  Cells cells_;                ///< of all the formula's variables but the outcome
  std::vector<int> examples_;  ///< a row of each
  Values weights_;
  bool is_usable_ = true;
  bool has_empty_cell_ = false;
  double failed_share_ = 0;
};

}  // namespace acebound::estimate
