#pragma once

#include <optional>
#include <vector>

#include "adversarial/comparison.h"
#include "adversarial/grid.h"

namespace acebound::adversarial {

/// A value for each row, from which one constraint measures its last response.
struct Guide {
  const Constraint* constraint = nullptr;
  std::optional<double> treatment;  ///< the only value whose responses it is for
  std::vector<double> centres;
  Spread residuals;
  Interval reach;  ///< of the residuals

  [[nodiscard]] int variable() const { return constraint->independence.responses.back(); }
};

/// A limit on a direct edge is measured from the instrument times that limit. A limit on
/// confounding is measured from each treatment's fitted mean, so that one critic suits all
/// covariates. `reach` is that of the last response.
void add_guides(const Problem& problem, const Comparer& comparer, const Interval& reach,
                std::vector<Guide>& guides, Control& control);

}  // namespace acebound::adversarial
