#pragma once

#include <string>
#include <vector>

#include "adversarial/model.h"
#include "problem/query.h"

namespace acebound::adversarial {

/// Throws an `unsupported` error that names a query that the search cannot take.
void require_supported(const Query& query);

/// What was searched, frozen and checked, in a sentence.
[[nodiscard]] std::string explain(const Model& model);

/// One note for each stated assumption that could narrow the bounds and that the generator lacks.
[[nodiscard]] std::vector<std::string> unused_assumptions(const Model& model);

}  // namespace acebound::adversarial
