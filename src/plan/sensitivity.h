#pragma once

#include <optional>
#include <string>
#include <vector>

#include "problem/answer.h"
#include "problem/problem.h"
#include "problem/query.h"
#include "support/control.h"

namespace acebound {

struct SensitivityPoint {
  double value = 0;
  Answer answer;
};

/// The assumption's number at which one effect's sign is lost: empty if it is never settled, and
/// infinite if it holds however large the number is.
struct TippingPoint {
  double to = 0;
  std::optional<double> bounds;      ///< where the bounds reach no effect
  std::optional<double> confidence;  ///< where the confidence interval does
};

/// How far one observed parent moves the odds of treatment, given the others.
struct Yardstick {
  std::string covariate;
  double factor = 1;  ///< not exceeded by 95% of the population
};

struct SensitivityCurve {
  std::string assumption;                ///< without its number
  std::vector<SensitivityPoint> points;  ///< by ascending value
  std::vector<TippingPoint> tipping;     ///< one for each `Query::to`; none for a `mean`
  std::vector<Yardstick> yardsticks;     ///< for `confounding`, largest first
  std::string conclusion;
};

/// The answer as the number in `confounding(X)` or `slope(X -> Y)` varies. It replaces any number
/// that the text or the problem already has. Empty `values` asks for a default grid.
[[nodiscard]] SensitivityCurve sensitivity_curve(const Problem& problem, const Query& query,
                                                 const std::string& assumption,
                                                 std::vector<double> values, Control& control);

}  // namespace acebound
