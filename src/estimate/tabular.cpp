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
  for (const Table& table : tables_) {
    entries += size_of(unite(table.scope, table.summed));
  }
  is_usable_ = entries <= most_entries && tables_.size() <= most_tables;
  for (Table& table : tables_) {
    if (is_usable_ && table.head >= 0 && table.head != problem.outcome) {
      fill_law(table);
    }
  }
  is_usable_ = is_usable_ && !(has_ratio && has_empty_cell_);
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

Cells TabularFormula::rows_by(const VariableSet& variables) const {
  Cells cells{.of_row = std::vector<int>(problem_.sample->rows())};
  for (const int index : variables) {
    const Variable& variable = problem_.variable(index);
    for (std::size_t row = 0; row < cells.of_row.size(); ++row) {
      cells.of_row[row] += cells.count * variable.level_index(variable.values[row]);
    }
    cells.count *= static_cast<int>(variable.levels.size());
  }
  return cells;
}

void TabularFormula::fill_law(Table& table) {
  const Values weights = view(problem_.sample->weights);
  const Cells joint = rows_by(table.scope);
  const Cells given = rows_by(subtract(table.scope, {table.head}));
  const Values margins = given.totals(weights);
  table.values = joint.totals(weights / given.spread(margins));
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

Estimate TabularFormula::evaluate(const Values& target, double value) {
  const Values weights = view(problem_.sample->weights);
  for (Table& table : tables_) {
    table.adjoints = Values::Zero(static_cast<Eigen::Index>(size_of(table.scope)));
    if (table.head == problem_.outcome) {
      const Cells given = rows_by(table.scope);
      table.values = given.totals(weights * target / given.spread(given.totals(weights)));
    } else if (table.head < 0) {
      table.values = table.adjoints;
      sweep(table, false);
    }
  }
  const int level = problem_.variable(problem_.treatment).level_index(value);
  tables_.back().adjoints[level] = 1;
  Values scores = Values::Zero(weights.size());
  double unseen = 0;
  for (Table& table : std::views::reverse(tables_)) {
    if (table.head < 0) {
      sweep(table, true);
      continue;
    }
    const Cells given = rows_by(subtract(table.scope, {table.head}));
    const Values margins = given.spread(given.totals(weights));
    Values rates = rows_by(table.scope).spread(table.adjoints) / margins;
    if (table.head == problem_.outcome) {
      unseen = std::hypot(unseen, unseen_error(problem_, given, std::cref(rates)));
      rates *= target;
    }
    scores += rates - given.spread(given.totals(weights * rates)) / margins;
  }
  Estimate estimate =
      with_scores(*problem_.sample, tables_.back().values[level], std::cref(scores));
  estimate.unseen = unseen;
  return estimate;
}

Bracket TabularFormula::mean(double value) {
  const Interval limits = finite_limits(problem_);
  const auto outcome = view(problem_.variable(problem_.outcome).values);
  const double failed = 1 - evaluate(Values::Ones(outcome.size()), value).value;
  const Estimate low =
      exactly(limits.low) + evaluate(outcome.isNaN().select(0, outcome - limits.low), value);
  if (failed < 1e-9 && !problem_.variable(problem_.outcome).has_missing()) {
    return point(low);
  }
  failed_share_ = std::max(failed_share_, failed < 1e-9 ? 0 : failed);
  const Estimate shortfall = evaluate(outcome.isNaN().select(0, limits.high - outcome), value);
  return reopened(problem_, {.low = low, .high = exactly(limits.high) - shortfall});
}

}  // namespace acebound::estimate
