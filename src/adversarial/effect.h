#pragma once

#include <array>
#include <functional>
#include <vector>

#include "adversarial/search.h"
#include "problem/query.h"

namespace acebound::adversarial {

/// The variables that select a query's population.
[[nodiscard]] VariableSet conditioned_variables(const Problem& problem, const Query& query);

/// A query's bounds at one treatment value, with the objective that attains each.
struct Searched {
  Bounds bounds;
  std::array<Objective, 2> objectives;
  Estimate least_denominator;  ///< of a ratio
};

/// One for each of the query's values. `progress` is told the share that is done.
[[nodiscard]] std::vector<Searched> search_effects(const Model& model, const Query& query,
                                                   const std::function<void(double)>& progress,
                                                   Control& control);

/// The values that the query's quantity could have with no data at all.
[[nodiscard]] Interval possible_values(const Model& model, const Query& query, double to);

/// With `unaided`, the bounds that need no critic.
[[nodiscard]] Effect to_effect(const Model& model, const Query& query, const Searched& searched,
                               bool unaided);

}  // namespace acebound::adversarial
