#pragma once

#include <optional>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "problem/witness.h"
#include "support/control.h"

namespace acebound::plan {

/// Whether the treatment is an ancestor of the outcome.
[[nodiscard]] bool has_effect(const Problem& problem);

/// Where it is not, the data's own units are the witness.
[[nodiscard]] Witness no_effect_witness(const Problem& problem, const Query& query, Side side,
                                        std::size_t rows);
[[nodiscard]] Answer no_effect_answer(const Problem& problem, const Query& query, Control& control);

/// The answer by adjustment, by the front door or by the identification algorithm's formula; empty
/// if the graph does not identify the effect, or none of these suits the variables' types.
[[nodiscard]] std::optional<Answer> identified_answer(const Problem& problem, const Query& query,
                                                      Control& control);

}  // namespace acebound::plan
