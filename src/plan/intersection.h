#pragma once

#include <string>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"

namespace acebound::plan {

/// Keeps the test that speaks more against the model, and falsifies the answer if it is decisive.
void record_test(Answer& answer, const FitTest& test);

/// Cuts `answer` down to what `outer` allows; both are valid for the same query. Returns the test
/// that the two meet, under the name `constraint`.
FitTest intersect_answers(Answer& answer, const Answer& outer, const Sample& sample, double level,
                          const std::string& constraint);

/// Whether the query is a ratio of means that the outcome's range does not keep from being
/// negative.
[[nodiscard]] bool may_divide_by_negative(const Problem& problem, const Query& query);

/// Cuts each effect down to what the assumptions allow whatever the data.
void keep_possible(Answer& answer, const Problem& problem, const Query& query);

/// Whether every effect is a single number.
[[nodiscard]] bool is_point(const Answer& answer);

}  // namespace acebound::plan
