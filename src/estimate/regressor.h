#pragma once

#include <optional>

#include "estimate/cells.h"
#include "estimate/estimate.h"
#include "estimate/learner.h"
#include "problem/problem.h"

namespace acebound::estimate {

/// A unit whose fitted propensity is lower could not have had the treatment value.
inline constexpr double least_propensity = 0.005;

/// Conditional means given one set of inputs. They are cell means where the inputs are discrete and
/// the cells are well filled or the whole table is discrete; otherwise they are cross-fitted.
class Regressor {
 public:
  /// A fitted target; NaN marks the rows that it was not fitted on.
  struct Fitted {
    Values target;
    FoldModels models;
  };

  /// The problem and the control must outlive it.
  Regressor(const Problem& problem, VariableSet inputs, Control& control);

  [[nodiscard]] bool uses_cells() const { return !learner_; }
  /// One cell for all the rows, unless `uses_cells`.
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] Fitted fit(const Values& target) const;
  /// The mean of an empty cell is an arbitrary value in the target's span. Cells take no `loan`.
  [[nodiscard]] Values predict(const Fitted& fitted, std::optional<Setting> setting = {},
                               const Loan& loan = {}) const;
  [[nodiscard]] Values operator()(const Values& target) const { return predict(fit(target)); }
  /// Where a probability from this regressor is too small to learn from.
  [[nodiscard]] Flags is_negligible(const Values& probability,
                                    double least = least_propensity) const;

 private:
  const Sample* sample_;
  Control* control_;
  VariableSet inputs_;
  Cells cells_;
  std::optional<Learner> learner_;
};

/// The rows that count as having had one treatment value: for a continuous treatment, those in a
/// window around it that narrows as the sample grows, and never mixes a spike with other values.
/// Empty where the data are too thin.
struct Exposure {
  Flags rows;
  double least_propensity = 0;
};
[[nodiscard]] Exposure exposure_at(const Problem& problem, double value);

/// How far a fitted curve's value lies from the line through its window; `drift` is the fit at each
/// row's own treatment less that at `value`. The window's residuals cannot check this part of the
/// fit, so it counts as error.
[[nodiscard]] double unchecked_bend(const Problem& problem, double value, const Values& leverage,
                                    const Values& drift);

/// How well the data cover the arms estimated so far.
struct Overlap {
  double failed_share = 0;  ///< the largest over the arms
  double smallest_propensity = 1;
  bool has_strays = false;

  /// Records a share without overlap, and says whether the bounds must open for it. A few stray
  /// rows in the tail of a fitted curve widen only the confidence interval, by their worst case.
  bool opens(const Problem& problem, double share, bool is_fitted);
};

}  // namespace acebound::estimate
