#pragma once

#include <span>

#include "estimate/estimate.h"
#include "problem/problem.h"
#include "problem/query.h"

namespace acebound::estimate {

/// These rows, at least one and perhaps repeated, with weights that sum to 1 again.
[[nodiscard]] Sample pick_rows(const Sample& whole, std::span<const int> rows);

/// The problem on some of its rows, at least one. Levels and assumptions stay.
[[nodiscard]] Problem on_rows(Problem problem, const Flags& rows);

/// The problem within the query's subgroup, if it has one. Selection ties together all the noise
/// behind the subgroup's variables, so that noise becomes one hidden cause.
[[nodiscard]] Problem in_subgroup(const Problem& problem, const Query& query);

}  // namespace acebound::estimate
