#pragma once

#include <string>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"

namespace acebound::plan {

/// 1 if the interval lies wholly above no effect, -1 if wholly below, and otherwise 0.
[[nodiscard]] int sign_of(const Interval& interval, const Query& query);
/// The sign that every effect's bounds, or every confidence interval, share; otherwise 0.
[[nodiscard]] int common_sign(const Answer& answer, const Query& query,
                              Interval Effect::* interval);
/// The same where bounds may also end at no effect, though not at both ends.
[[nodiscard]] int weak_sign(const Answer& answer, const Query& query);
/// "raises Y" or "lowers Y".
[[nodiscard]] std::string direction_text(const Problem& problem, int sign);
/// Such as "moving X from 0 to 1".
[[nodiscard]] std::string change_text(const Problem& problem, const Query& query);

/// What the answer says of the effect's sign; if that is open, the assumptions that could apply.
[[nodiscard]] std::string conclusion(const Problem& problem, const Query& query,
                                     const Answer& answer);

}  // namespace acebound::plan
