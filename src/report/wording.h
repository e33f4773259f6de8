#pragma once

#include <string>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "support/interval.h"

namespace acebound {

[[nodiscard]] std::string name_of(Status status);
[[nodiscard]] std::string name_of(Method method);
[[nodiscard]] std::string name_of(MethodChoice choice);
[[nodiscard]] std::string name_of(Guarantee guarantee);
[[nodiscard]] std::string name_of(QueryKind kind);
[[nodiscard]] std::string name_of(VariableType type);

/// Four significant digits, and more where `span` is so narrow that its ends would look alike.
[[nodiscard]] std::string rounded(double number, const Interval& span = {});

/// The quantity that a query bounds, such as "the average effect on Y of setting X to 1, not 0".
[[nodiscard]] std::string describe_question(const Problem& problem, const Query& query);

/// What the answer says about that quantity, in plain words.
[[nodiscard]] std::string conclude(const Problem& problem, const Query& query,
                                   const Answer& answer);

}  // namespace acebound
