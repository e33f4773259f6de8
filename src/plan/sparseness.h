#pragma once

#include <optional>
#include <string>

#include "problem/problem.h"
#include "problem/query.h"

namespace acebound::plan {

/// A note for the result if the exact program would condition on many settings that hold few
/// observations each. Its bounds would then follow the noise inwards, or lose the instruments
/// altogether, so a route that pools settings does better.
[[nodiscard]] std::optional<std::string> sparseness_note(const Problem& problem,
                                                         const Query& query);

}  // namespace acebound::plan
