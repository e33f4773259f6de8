#pragma once

#include <cstddef>
#include <memory>

#include "problem/problem.h"
#include "problem/route.h"
#include "problem/witness.h"

namespace acebound {

/// A problem with its routes planned. Serves any number of queries, from any number of threads.
class Fit {
 public:
  Fit(Problem problem, Control& control);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Answer answer(const Query& query, Control& control) const;
  /// `query` has a single `to` value.
  [[nodiscard]] Witness witness(const Query& query, Side side, std::size_t rows,
                                Control& control) const;

 private:
  Problem problem_;
  std::shared_ptr<const Route> planner_;
};

}  // namespace acebound
