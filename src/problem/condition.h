#pragma once

#include <optional>
#include <string>

#include "problem/problem.h"
#include "problem/query.h"

namespace acebound {

/// The rows that meet a condition such as `age >= 50 and sex == "f"`; none for blank text. Throws
/// an `argument` error if it names a variable that the treatment can change, or selects nobody.
[[nodiscard]] std::optional<Subgroup> select_subgroup(const Problem& problem,
                                                      const std::string& condition);

/// The coded value of the level that the user means by `typed`. With two labels that are words, 0
/// and 1 name them too.
[[nodiscard]] std::optional<double> find_level(const Variable& variable, const std::string& typed);

}  // namespace acebound
