#include "estimate/cells.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "estimate/arms.h"

namespace acebound::estimate {
namespace {

/// Replaces each key by its place among the distinct ones, and returns their number.
template <typename Key>
int renumber(std::vector<Key>& keys) {
  if (const Key largest = std::ranges::max(keys); largest < std::ssize(keys)) {
    std::vector<int> seen_up_to(largest + 1);
    for (const Key key : keys) {
      seen_up_to[key] = 1;
    }
    std::partial_sum(seen_up_to.begin(), seen_up_to.end(), seen_up_to.begin());
    std::ranges::transform(keys, keys.begin(), [&](Key key) { return seen_up_to[key] - 1; });
    return seen_up_to.back();
  }
  std::vector<Key> distinct = keys;
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::ranges::transform(keys, keys.begin(), [&](Key key) {
    return static_cast<Key>(std::ranges::lower_bound(distinct, key) - distinct.begin());
  });
  return static_cast<int>(distinct.size());
}

template <typename RowAt>
Cells combinations(const Sample& sample, const VariableSet& variables, std::size_t count,
                   const RowAt& row_at) {
  Cells cells{.of_row = std::vector<int>(count)};
  std::int64_t span = 1;
  for (const int index : variables) {
    const Variable& variable = sample.variables[index];
    const auto levels = static_cast<int>(variable.levels.size());
    const auto extend = [&](auto& keys) {
      for (std::size_t at = 0; at < count; ++at) {
        keys[at] = (keys[at] * levels) + variable.level_index(variable.values[row_at(at)]);
      }
    };
    span *= levels;
    if (span <= INT32_MAX) {
      extend(cells.of_row);
      continue;
    }
    std::vector<std::int64_t> wide(cells.of_row.begin(), cells.of_row.end());
    extend(wide);
    span = renumber(wide);
    cells.of_row.assign(wide.begin(), wide.end());
  }
  cells.count = variables.empty() ? 1 : renumber(cells.of_row);
  return cells;
}

/// For each cell, the clusters in which `values` are not all 0, and the sum of the squares of their
/// weighted totals.
std::pair<Values, Values> by_cluster(const Sample& sample, const Cells& cells,
                                     const ByRow& values) {
  std::unordered_map<std::int64_t, double> totals;
  for (Eigen::Index row = 0; row < std::ssize(sample.clusters); ++row) {
    if (const double value = values(row); value != 0) {
      totals[(std::int64_t{sample.clusters[row]} * cells.count) + cells.of(row)] +=
          sample.weights[row] * value;
    }
  }
  Values clusters = Values::Zero(cells.count);
  Values squares = clusters;
  for (const auto& [key, total] : totals) {
    clusters[key % cells.count] += 1;
    squares[key % cells.count] += total * total;
  }
  return {clusters, squares};
}

}  // namespace

Values Cells::totals(const ValuesRef& values) const {
  Values sums = Values::Zero(count);
  for (Eigen::Index row = 0; row < values.size(); ++row) {
    sums[of(row)] += values[row];
  }
  return sums;
}

Values Cells::weighted_totals(const Sample& sample, const ByRow& values) const {
  Values sums = Values::Zero(count);
  for (Eigen::Index row = 0; row < std::ssize(sample.weights); ++row) {
    sums[of(row)] += sample.weights[row] * values(row);
  }
  return sums;
}

Values Cells::spread(const Values& by_cell) const {
  Values values(of_row.size());
  std::ranges::transform(of_row, values.begin(), [&](int cell) { return by_cell[cell]; });
  return values;
}

Flags Cells::rows(int cell) const {
  return Eigen::Map<const Eigen::ArrayXi>(of_row.data(), std::ssize(of_row)) == cell;
}

std::vector<int> Cells::examples() const {
  std::vector<int> rows(count);
  for (int row = 0; row < std::ssize(of_row); ++row) {
    rows[of_row[row]] = row;
  }
  return rows;
}

bool are_discrete(const Sample& sample, const VariableSet& variables) {
  return std::ranges::all_of(variables,
                             [&](int index) { return sample.variables[index].is_discrete(); });
}

Cells cells_of(const Sample& sample, const VariableSet& variables) {
  return combinations(sample, variables, sample.rows(), std::identity());
}

Cells cells_of(const Sample& sample, const VariableSet& variables, std::span<const int> rows) {
  return combinations(sample, variables, rows.size(), [&](std::size_t at) { return rows[at]; });
}

Cells ordered_cells(const Sample& sample, int variable, int bins) {
  const Variable& column = sample.variables[variable];
  if (column.is_discrete()) {
    return cells_of(sample, {variable});
  }
  const Tally tally = tally_of(sample, view(column.values));
  std::vector<double> tops;
  for (int bin = 1; bin < bins; ++bin) {
    const double top = quantile(tally, static_cast<double>(bin) / bins);
    if ((tops.empty() || top > tops.back()) && top < tally.back().first) {
      tops.push_back(top);
    }
  }
  Cells cells{.of_row = std::vector<int>(sample.rows()),
              .count = static_cast<int>(tops.size()) + 1};
  std::ranges::transform(column.values, cells.of_row.begin(),
                         [&](double value) { return count_below(tops, value); });
  return cells;
}

Values cell_errors(const Sample& sample, const Cells& cells, const ByRow& values) {
  if (!sample.clusters.empty()) {
    const double clusters = independent_units(sample);
    return (by_cluster(sample, cells, values).second * clusters / std::max(clusters - 1, 1.0))
        .sqrt();
  }
  const ByRow square = [&](Eigen::Index row) {
    const double value = values(row);
    return value * value * sample.weights[row] / sample.counts[row];
  };
  return cells.weighted_totals(sample, square).sqrt();
}

Values unseen_errors(const Problem& problem, const Cells& cells, const ByRow& leverage) {
  const Sample& sample = *problem.sample;
  Values sizes = Values::Zero(cells.count);
  Values totals = sizes;
  Values squares = sizes;
  for (Eigen::Index row = 0; row < std::ssize(sample.weights); ++row) {
    if (const double weight = sample.weights[row] * leverage(row); weight != 0) {
      sizes[cells.of(row)] += sample.counts[row];
      totals[cells.of(row)] += weight;
      squares[cells.of(row)] += weight * weight / sample.counts[row];
    }
  }
  // As if each cell had a few more observations: at the two limits if the outcome is discrete,
  // which for no events in n trials gives about the rule of three.
  const double spread = outcome_spread(problem);
  const auto outcome = view(problem.variable(problem.outcome).values);
  const bool is_discrete =
      problem.variable(problem.outcome).is_discrete() || (outcome == outcome[0]).all();
  const double extra = is_discrete ? 8 : 2;
  Values errors = (is_discrete ? finite_limits(problem).width() / 2 : spread) *
                  (squares * extra / sizes.max(extra)).sqrt();
  if (!sample.clusters.empty()) {
    const Values clusters = by_cluster(sample, cells, leverage).first.max(1);
    errors = errors.binaryExpr(spread * totals / clusters.cube().sqrt(),
                               [](double left, double right) { return std::hypot(left, right); });
  }
  return errors;
}

double unseen_error(const Problem& problem, const Cells& cells, const ByRow& leverage) {
  return unseen_errors(problem, cells, leverage).matrix().stableNorm();
}

double unseen_error_among(const Problem& problem, const Flags& rows) {
  const double rate = 1 / share(*problem.sample, rows);
  return unseen_errors(problem, {}, [&](Eigen::Index row) { return rows[row] ? rate : 0; })[0];
}

}  // namespace acebound::estimate
