#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "data/sample.h"

namespace acebound::testing {

/// Seeded noise for simulated designs.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  double normal() { return normal_(engine_); }
  double uniform() { return std::uniform_real_distribution<double>()(engine_); }
  double coin(double chance) { return uniform() < chance ? 1 : 0; }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

inline double logistic(double value) { return 1 / (1 + std::exp(-value)); }

using Row = std::vector<double>;
using DrawRow = std::function<Row(Dice&)>;

/// Draws rows and merges equal ones. A column with at most 10 values is ordinal.
inline Sample simulate(int rows, std::uint64_t seed, const DrawRow& draw) {
  Dice dice(seed);
  std::map<Row, double> merged;
  for (int row = 0; row < rows; ++row) {
    merged[draw(dice)] += 1;
  }
  Sample sample;
  sample.variables.resize(merged.begin()->first.size());
  for (const auto& [row, count] : merged) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      sample.variables[column].values.push_back(row[column]);
    }
    sample.counts.push_back(count);
    sample.weights.push_back(count / rows);
  }
  for (Variable& variable : sample.variables) {
    const std::set<double> levels(variable.values.begin(), variable.values.end());
    if (levels.size() <= 10) {
      variable.type = VariableType::ordinal;
      variable.levels.assign(levels.begin(), levels.end());
    }
  }
  return sample;
}

}  // namespace acebound::testing
