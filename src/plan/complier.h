#pragma once

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound::plan {

/// The effect among the compliers of a binary instrument, for any outcome and covariates: the Wald
/// ratio with no defiers, and otherwise bounds over their possible share. Throws an `unsupported`
/// error that says what the graph lacks.
[[nodiscard]] Answer complier_answer(const Problem& problem, const Query& query, Control& control);

}  // namespace acebound::plan
