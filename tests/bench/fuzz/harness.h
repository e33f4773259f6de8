#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "problem/problem.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound::fuzzing {

inline void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

/// Any input may be refused, but only with an `Error` whose message is UTF-8.
template <typename Target>
int run(const std::uint8_t* data, std::size_t size, const Target& target) {
  try {
    target(std::string(data, data + size));
  } catch (const Error& error) {
    require(valid_utf8(error.what()) == error.what());
  }
  return 0;
}

/// What the routes rely on.
inline void check_problem(const Problem& problem) {
  const Sample& sample = *problem.sample;
  require(std::ranges::all_of(sample.weights, [](double weight) { return weight > 0; }));
  for (const int index : problem.diagram.variables()) {
    const Variable& variable = problem.variable(index);
    require(variable.values.size() == sample.rows());
    require(variable.levels.size() == variable.labels.size());
    for (const double value : variable.values) {
      const bool is_level = std::ranges::binary_search(variable.levels, value);
      require(std::isnan(value) ? index == problem.outcome
                                : std::isfinite(value) && is_level == variable.is_discrete());
    }
  }
  require(problem.limits(problem.outcome).width() > 0);
  for (const Assumption& assumption : problem.assumptions.all) {
    require(!std::isnan(assumption.number));
  }
}

}  // namespace acebound::fuzzing
