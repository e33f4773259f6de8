#pragma once

#include <optional>
#include <vector>

#include "problem/problem.h"
#include "problem/query.h"

namespace acebound::adversarial {

/// A problem cut down to the rows that a search reads. Beyond some size, more rows would cost time
/// and move the bounds by less than the search's own precision. Each row lies in one fold.
class Subsample {
 public:
  /// Rare treatment levels, and a small subgroup, keep more than their share of rows.
  Subsample(Problem problem, const std::optional<Subgroup>& subgroup);

  /// Whether a problem has more rows than a search reads.
  [[nodiscard]] static bool is_needed(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// The same query on the rows that are kept.
  [[nodiscard]] Query restrict(Query query) const;

 private:
  void thin_rows(const std::optional<Subgroup>& subgroup);
  void deal_folds();

  Problem problem_;
  std::vector<int> rows_;  ///< where each row came from
};

}  // namespace acebound::adversarial
