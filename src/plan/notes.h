#pragma once

#include <string>
#include <vector>

#include "estimate/propensity.h"
#include "problem/answer.h"
#include "problem/problem.h"

namespace acebound::plan {

/// Says how well the covariates cover each treatment value, and what was done where they do not.
/// If only the confidence interval rests on the defaults, it lists them.
void note_overlap(Answer& answer, const Problem& problem, const estimate::Overlap& overlap);
/// Says how many outcomes are missing, if any are.
void note_missing(Answer& answer, const Problem& problem);
/// The assumptions as a result lists them.
[[nodiscard]] std::vector<std::string> assumption_list(const Problem& problem, bool with_defaults);
/// The assumptions' texts in a list.
[[nodiscard]] std::string texts_of(const std::vector<Assumption>& assumptions);

}  // namespace acebound::plan
