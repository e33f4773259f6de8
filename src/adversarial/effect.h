#pragma once

#include <array>

#include "adversarial/search.h"
#include "problem/query.h"

namespace acebound::adversarial {

/// The variables that select a query's population.
[[nodiscard]] VariableSet conditioned_variables(const Problem& problem, const Query& query);

/// A query's bounds at one treatment value, with the objective that attains each.
struct Searched {
  Bounds bounds;
  std::array<Objective, 2> objectives;
};

[[nodiscard]] Searched search_effect(const Model& model, const Query& query, double to,
                                     Control& control);

/// With `unaided`, the bounds that need no critic.
[[nodiscard]] Effect to_effect(const Model& model, const Query& query, const Searched& searched,
                               bool unaided);

}  // namespace acebound::adversarial
