#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/interval.h"

namespace acebound {

enum class VariableType : std::uint8_t { categorical, ordinal, continuous };

/// How many of the ascending `levels` are less than `value`.
[[nodiscard]] inline int count_below(const std::vector<double>& levels, double value) {
  constexpr std::size_t few = 8;
  if (levels.size() > few) {
    return static_cast<int>(std::ranges::lower_bound(levels, value) - levels.begin());
  }
  // Counting has no branch to mispredict.
  int count = 0;
  for (const double level : levels) {
    count += static_cast<int>(level < value);
  }
  return count;
}

/// One typed column of a sample.
struct Variable {
  std::string name;
  VariableType type = VariableType::continuous;
  /// One number a row: the level's index if categorical, else the value. NaN marks a missing
  /// outcome; no other variable has gaps.
  std::vector<double> values;
  /// The distinct values, ascending; empty if continuous.
  std::vector<double> levels;
  /// The user's spelling of each level.
  std::vector<std::string> labels;

  [[nodiscard]] bool is_discrete() const { return type != VariableType::continuous; }
  /// The position in `levels` of a value that is one of them.
  [[nodiscard]] int level_index(double value) const { return count_below(levels, value); }
  [[nodiscard]] bool has_missing() const;
  /// From the smallest value in the data to the largest.
  [[nodiscard]] Interval observed_range() const;
};

/// The data that a problem uses. Equal rows are merged and rows are sorted, so no result depends on
/// their order or on whether they came as counts. Variables are indexed as in the diagram.
struct Sample {
  std::vector<Variable> variables;
  /// How many observations each row stands for; positive.
  std::vector<double> counts;
  /// Each row's share of the population: count times sampling weight, scaled to sum to 1.
  std::vector<double> weights;
  /// Each row's cluster, numbered from 0; empty when observations are independent.
  std::vector<int> clusters;
  /// Each row's fold, if its observations have been dealt so that no row spans two; else empty.
  std::vector<std::uint8_t> folds;

  [[nodiscard]] std::size_t rows() const { return counts.size(); }
  /// The sum of the counts.
  [[nodiscard]] double observations() const;
  /// Kish's effective number of observations; equal to `observations` without sampling weights.
  [[nodiscard]] double effective_size() const { return effective_size(weights); }
  /// The same if the rows had these shares of the population.
  [[nodiscard]] double effective_size(std::span<const double> shares) const;
};

}  // namespace acebound
