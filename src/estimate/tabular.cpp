#include "estimate/tabular.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace acebound::estimate {
namespace {

constexpr double most_entries = 1 << 22;
constexpr std::size_t most_tables = 256;

/// Walks through every combination of some variables' levels, keeping its place in several tables.
class Odometer {
 public:
  Odometer(const Problem& problem, const VariableSet& variables,
           const std::vector<const VariableSet*>& scopes)
      : digits_(variables.size()), places_(scopes.size()) {
    for (const int variable : variables) {
      sizes_.push_back(std::ssize(problem.variable(variable).levels));
    }
    for (const VariableSet* scope : scopes) {
      std::vector<Eigen::Index>& strides = strides_.emplace_back(variables.size());
      Eigen::Index stride = 1;
      for (std::size_t digit = 0; digit < variables.size(); ++digit) {
        if (contains(*scope, variables[digit])) {
          strides[digit] = std::exchange(stride, stride * sizes_[digit]);
        }
      }
    }
  }

  [[nodiscard]] Eigen::Index place(std::size_t table) const { return places_[table]; }

  /// False after the last combination.
  bool advance() {
    for (std::size_t digit = 0; digit < digits_.size(); ++digit) {
      const Eigen::Index step = digits_[digit] + 1 < sizes_[digit] ? 1 : -digits_[digit];
      digits_[digit] += step;
      for (std::size_t table = 0; table < places_.size(); ++table) {
        places_[table] += step * strides_[table][digit];
      }
      if (step == 1) {
        return true;
      }
    }
    return false;
  }

 private:
  std::vector<Eigen::Index> sizes_;
  std::vector<Eigen::Index> digits_;
  std::vector<Eigen::Index> places_;
  std::vector<std::vector<Eigen::Index>> strides_;
};

}  // namespace

TabularFormula::TabularFormula(const Problem& problem, const Formula& formula) : problem_(problem) {
  add({.scope = {problem.treatment}, .summed = {}, .body = formula});
  const bool has_ratio =
      std::ranges::any_of(tables_, [](const Table& table) { return !table.below.empty(); });
  double entries = 0;
  VariableSet variables;
  for (const Table& table : tables_) {
    entries += size_of(unite(table.scope, table.summed));
    variables = unite(variables, table.scope);
  }
  is_usable_ = entries <= most_entries && tables_.size() <= most_tables;
  if (!is_usable_) {
    return;
  }
  cells_ = cells_of(*problem.sample, variables);
  examples_ = cells_.examples();
  weights_ = cells_.totals(view(problem.sample->weights));
  for (Table& table : tables_) {
    if (table.head >= 0 && table.head != problem.outcome) {
      fill_law(table);
    }
  }
  is_usable_ = !(has_ratio && has_empty_cell_);
}

int TabularFormula::add(const FormulaNode& node) {
  if (const auto known = positions_.find(&node); known != positions_.end()) {
    return known->second;
  }
  Table table;
  table.head = node.head;
  table.scope = subtract(node.scope, {problem_.outcome});
  table.summed = node.summed;
  for (const FormulaPart& part : node.body.above) {
    table.above.push_back(add(*part));
  }
  for (const FormulaPart& part : node.body.below) {
    table.below.push_back(add(*part));
  }
  tables_.push_back(std::move(table));
  return positions_[&node] = static_cast<int>(tables_.size()) - 1;
}

double TabularFormula::size_of(const VariableSet& variables) const {
  double size = 1;
  for (const int variable : variables) {
    size *= static_cast<double>(problem_.variable(variable).levels.size());
  }
  return size;
}

Cells TabularFormula::places(const VariableSet& variables) const {
  Cells cells{.of_row = std::vector<int>(examples_.size())};
  for (const int index : variables) {
    const Variable& variable = problem_.variable(index);
    for (std::size_t cell = 0; cell < examples_.size(); ++cell) {
      cells.of_row[cell] += cells.count * variable.level_index(variable.values[examples_[cell]]);
    }
    cells.count *= static_cast<int>(variable.levels.size());
  }
  return cells;
}

void TabularFormula::fill_law(Table& table) {
  const Cells given = places(subtract(table.scope, {table.head}));
  const Values margins = given.totals(weights_);
  table.values = places(table.scope).totals(weights_ / given.spread(margins));
  has_empty_cell_ = has_empty_cell_ || (margins == 0).any();
}

void TabularFormula::sweep(Table& table, bool backward) {
  std::vector<int> parts = table.above;
  parts.insert(parts.end(), table.below.begin(), table.below.end());
  std::vector<const VariableSet*> scopes;
  scopes.reserve(parts.size() + 1);
  for (const int part : parts) {
    scopes.push_back(&tables_[part].scope);
  }
  scopes.push_back(&table.scope);
  Odometer odometer(problem_, unite(table.scope, table.summed), scopes);
  std::vector<double> factors(parts.size());
  std::vector<double> leading(parts.size() + 1, 1);
  do {
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const double value = tables_[parts[part]].values[odometer.place(part)];
      factors[part] = part < table.above.size() || value == 0 ? value : 1 / value;
      leading[part + 1] = leading[part] * factors[part];
    }
    if (!backward) {
      table.values[odometer.place(parts.size())] += leading.back();
      continue;
    }
    double trailing = table.adjoints[odometer.place(parts.size())];
    for (std::size_t part = parts.size(); part-- > 0;) {
      const double rate = part < table.above.size() ? 1 : -factors[part] * factors[part];
      tables_[parts[part]].adjoints[odometer.place(part)] += trailing * leading[part] * rate;
      trailing *= factors[part];
    }
  } while (odometer.advance());
}

double TabularFormula::evaluate(const Values& totals, double value) {
  for (Table& table : tables_) {
    table.adjoints = Values::Zero(static_cast<Eigen::Index>(size_of(table.scope)));
    if (table.head == problem_.outcome) {
      const Cells given = places(table.scope);
      table.values = given.totals(totals / given.spread(given.totals(weights_)));
    } else if (table.head < 0) {
      table.values = table.adjoints;
      sweep(table, false);
    }
  }
  const int level = problem_.variable(problem_.treatment).level_index(value);
  tables_.back().adjoints[level] = 1;
  return tables_.back().values[level];
}

Estimate TabularFormula::estimate(const ByRow& target, double value) {
  const Values totals = cells_.weighted_totals(*problem_.sample, target);
  const double result = evaluate(totals, value);
  // Within a cell, a row's score is linear in its target.
  Values intercepts = Values::Zero(cells_.count);
  Values slopes = intercepts;
  double unseen = 0;
  for (Table& table : std::views::reverse(tables_)) {
    if (table.head < 0) {
      sweep(table, true);
      continue;
    }
    const bool is_outcome = table.head == problem_.outcome;
    const Cells given = places(subtract(table.scope, {table.head}));
    const Values margins = given.spread(given.totals(weights_));
    const Values rates = places(table.scope).spread(table.adjoints) / margins;
    (is_outcome ? slopes : intercepts) += rates;
    intercepts -= given.spread(given.totals((is_outcome ? totals : weights_) * rates)) / margins;
    if (is_outcome) {
      Cells by_row{.of_row = cells_.of_row, .count = given.count};
      for (int& cell : by_row.of_row) {
        cell = given.of_row[cell];
      }
      unseen = std::hypot(unseen, unseen_error(problem_, by_row, [&](Eigen::Index row) {
                            return rates[cells_.of(row)];
                          }));
    }
  }
  Estimate estimate = with_scores(*problem_.sample, result, [&](Eigen::Index row) {
    return intercepts[cells_.of(row)] + (slopes[cells_.of(row)] * target(row));
  });
  estimate.unseen = unseen;
  return estimate;
}

Bracket TabularFormula::mean(double value) {
  const Interval limits = finite_limits(problem_);
  const std::vector<double>& outcome = problem_.variable(problem_.outcome).values;
  const auto distance_from = [&](double limit) {
    return estimate(
        [&](Eigen::Index row) {
          return std::isnan(outcome[row]) ? 0 : std::abs(outcome[row] - limit);
        },
        value);
  };
  const double failed = 1 - evaluate(weights_, value);
  const Estimate low = exactly(limits.low) + distance_from(limits.low);
  if (failed < 1e-9 && !problem_.variable(problem_.outcome).has_missing()) {
    return point(low);
  }
  failed_share_ = std::max(failed_share_, failed < 1e-9 ? 0 : failed);
  return reopened(problem_,
                  {.low = low, .high = exactly(limits.high) - distance_from(limits.high)});
}

}  // namespace acebound::estimate
