#pragma once

#include <functional>

#include "problem/answer.h"
#include "problem/problem.h"

namespace acebound::plan {

/// A problem with its answer.
struct Answered {
  Problem problem;
  Answer answer;
};

/// Whether the data could contradict one of the defaults.
[[nodiscard]] bool can_loosen_defaults(Problem problem);

/// If looser defaults lift the falsification in `first`, the answer under the least loosening that
/// does, with a note; otherwise `first`.
[[nodiscard]] Answered with_loosened_defaults(Answered first,
                                              const std::function<Answer(const Problem&)>& answer);

}  // namespace acebound::plan
