#pragma once

#include <vector>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound::plan {

[[nodiscard]] bool is_for_population(const Assumption& assumption);

/// The stated assumptions that could bear on the effect and that the closed forms do not use in
/// full.
[[nodiscard]] std::vector<Assumption> beyond_closed_form(const Problem& problem,
                                                         const Query& query);

/// Whether `closed_form_answer` is proved sharp.
[[nodiscard]] bool is_closed_form_sharp(const Problem& problem, const Query& query);

/// Bounds that are valid in every graph: Manski's, cut down by each instrument and by each
/// assumption on the population. Not for `late`.
[[nodiscard]] Answer closed_form_answer(const Problem& problem, const Query& query,
                                        Control& control);

/// The factor's covariates in `confounding`: the treatment's parents, and those other causes of the
/// outcome that tell no more about the treatment.
[[nodiscard]] VariableSet confounding_covariates(const Problem& problem);

/// Whether the graph says something of the outcome that could narrow the worst case of its missing
/// values, such as that it is independent of another variable given its parents.
[[nodiscard]] bool may_reveal_gaps(const Problem& problem);

}  // namespace acebound::plan
