#include "estimate/cells.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "estimate/arms.h"

namespace acebound::estimate {
namespace {

/// Numbers the distinct keys in ascending order.
Cells numbered(const std::vector<std::int64_t>& keys) {
  std::vector<std::int64_t> distinct;
  if (const std::int64_t largest = std::ranges::max(keys); largest < std::ssize(keys)) {
    std::vector<bool> is_seen(largest + 1);
    for (const std::int64_t key : keys) {
      if (!is_seen[key]) {
        is_seen[key] = true;
        distinct.push_back(key);
      }
    }
  } else {
    distinct = keys;
  }
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  Cells cells{.of_row = std::vector<int>(keys.size()), .count = static_cast<int>(distinct.size())};
  std::ranges::transform(keys, cells.of_row.begin(), [&](std::int64_t key) {
    return static_cast<int>(std::ranges::lower_bound(distinct, key) - distinct.begin());
  });
  return cells;
}

Values clusters_in(const Sample& sample, const Cells& cells, const Values& leverage) {
  std::vector<std::pair<int, int>> pairs;
  for (Eigen::Index row = 0; row < leverage.size(); ++row) {
    if (leverage[row] != 0) {
      pairs.emplace_back(cells.of_row[row], sample.clusters[row]);
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  Values clusters = Values::Zero(cells.count);
  for (const auto& pair : pairs) {
    clusters[pair.first] += 1;
  }
  return clusters;
}

}  // namespace

Values Cells::totals(const Values& values) const {
  Values sums = Values::Zero(count);
  for (Eigen::Index row = 0; row < values.size(); ++row) {
    sums[of_row[row]] += values[row];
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

bool are_discrete(const Sample& sample, const VariableSet& variables) {
  return std::ranges::all_of(variables,
                             [&](int index) { return sample.variables[index].is_discrete(); });
}

Cells cells_of(const Sample& sample, const VariableSet& variables) {
  if (variables.empty()) {
    return {.of_row = std::vector<int>(sample.rows())};
  }
  std::vector<std::int64_t> keys(sample.rows());
  std::int64_t span = 1;
  for (const int index : variables) {
    const Variable& variable = sample.variables[index];
    if (span > INT32_MAX) {
      const Cells cells = numbered(keys);
      keys.assign(cells.of_row.begin(), cells.of_row.end());
      span = cells.count;
    }
    span *= std::ssize(variable.levels);
    for (std::size_t row = 0; row < keys.size(); ++row) {
      keys[row] =
          (keys[row] * std::ssize(variable.levels)) + variable.level_index(variable.values[row]);
    }
  }
  return numbered(keys);
}

Cells ordered_cells(const Sample& sample, int variable, int bins) {
  const Variable& column = sample.variables[variable];
  if (column.is_discrete()) {
    return cells_of(sample, {variable});
  }
  std::vector<std::pair<double, int>> sorted;
  sorted.reserve(sample.rows());
  for (int row = 0; row < std::ssize(column.values); ++row) {
    sorted.emplace_back(column.values[row], row);
  }
  std::ranges::sort(sorted);
  std::vector<std::int64_t> keys(sample.rows());
  double below = 0;
  std::int64_t bin = 0;
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    if (rank > 0 && sorted[rank].first > sorted[rank - 1].first) {
      bin = std::min<std::int64_t>(static_cast<std::int64_t>(below * bins), bins - 1);
    }
    keys[sorted[rank].second] = bin;
    below += sample.weights[sorted[rank].second];
  }
  return numbered(keys);
}

double unseen_error(const Problem& problem, const Cells& cells, const Values& leverage) {
  const Sample& sample = *problem.sample;
  const Interval limits = finite_limits(problem);
  const double spread = deviation(sample, filled_outcome(problem, limits.low));
  const Values weights = view(sample.weights) * leverage;
  const Values sizes = cells.totals((leverage != 0).select(view(sample.counts), 0));
  const Values squares = cells.totals(weights.square() / view(sample.counts));
  // As if each cell had a few more observations: at the two limits if the outcome is discrete,
  // which for no events in n trials gives about the rule of three.
  const auto outcome = view(problem.variable(problem.outcome).values);
  const bool is_discrete =
      problem.variable(problem.outcome).is_discrete() || (outcome == outcome[0]).all();
  const double extra = is_discrete ? 8 : 2;
  double error = (is_discrete ? limits.width() / 2 : spread) *
                 std::sqrt((squares * extra / sizes.max(extra)).sum());
  if (!sample.clusters.empty()) {
    const Values clusters = clusters_in(sample, cells, leverage).max(1);
    error = std::hypot(
        error, spread * std::sqrt((cells.totals(weights).square() / clusters.cube()).sum()));
  }
  return error;
}

}  // namespace acebound::estimate
