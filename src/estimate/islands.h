#pragma once

#include <vector>

#include "estimate/estimate.h"
#include "estimate/marks.h"
#include "graph/diagram.h"
#include "support/control.h"

namespace acebound::estimate {

/// One covariate, cut into fine bins.
struct Axis {
  const Variable* variable = nullptr;
  bool is_ordered = true;
  double direction = 1;   ///< in which the bins run
  Marks bottoms;          ///< each bin's least value; the first bin has no end
  std::vector<int> bins;  ///< of each row searched
  Values below;           ///< the share of those rows under each bin, and then 1

  [[nodiscard]] int size() const { return bottoms.size(); }
};

/// Finds where one arm is absent, which a smooth fit of the propensity passes over.
class Islands {
 public:
  /// The sample must outlive it.
  Islands(const Sample& sample, const VariableSet& covariates);

  /// The rows in boxes of the covariates that hold no exposed row, although many of the rows just
  /// outside are exposed.
  struct Found {
    Flags clear;    ///< chance cannot explain it
    Flags suspect;  ///< it seldom would
  };

  /// The fitted `chances` guide the search. `odd` may flag rows whose outcome is far from its fit:
  /// a box that gathers them needs fewer rows to be suspect.
  [[nodiscard]] Found without(const Flags& exposed, const ByRow& chances, const Flags& odd,
                              Control& control) const;
  /// The rows with a continuous covariate far beyond those of the exposed.
  [[nodiscard]] Flags remote_from(const Flags& exposed) const;

 private:
  std::vector<int> rows_;  ///< those searched
  Sample searched_;        ///< their counts and clusters
  std::vector<Axis> axes_;
};

}  // namespace acebound::estimate
