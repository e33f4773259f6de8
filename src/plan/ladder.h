#pragma once

#include <string>
#include <vector>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound {

struct Rung {
  std::string added;  ///< empty on the first rung
  Answer answer;
};

struct Ladder {
  std::vector<Rung> rungs;  ///< the problem as it is, and then one for each step
  std::string conclusion;   ///< one sentence
};

/// The answer as each step's assumptions are added to those before it.
[[nodiscard]] Ladder climb_ladder(const Problem& problem, const Query& query,
                                  const std::vector<std::string>& steps, Control& control);

}  // namespace acebound
