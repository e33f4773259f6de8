#pragma once

#include <memory>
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
  /// A target that was fitted on the rows where it is not NaN.
  struct Fitted {
    Values weights;  ///< of those rows, by cell
    Values totals;
    std::shared_ptr<const FoldModels> models;
  };

  /// The problem and the control must outlive it.
  Regressor(const Problem& problem, VariableSet inputs, Control& control);

  [[nodiscard]] bool uses_cells() const { return !learner_; }
  /// One cell for all the rows, unless `uses_cells`.
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] Fitted fit(const ByRow& target) const;
  /// Predicts a row when asked; this regressor and the loan must outlive it. The mean of an empty
  /// cell is an arbitrary value in the target's span. Cells take no `loan`.
  [[nodiscard]] ByRow predictor(const Fitted& fitted, std::optional<Setting> setting = {},
                                const Loan* loan = nullptr) const;
  [[nodiscard]] Values predict(const Fitted& fitted, std::optional<Setting> setting = {}) const;
  [[nodiscard]] Values operator()(const ByRow& target) const { return predict(fit(target)); }
  /// In single precision, for a target of a size near 1.
  [[nodiscard]] Eigen::ArrayXf unit_means(const ByRow& target) const;
  /// The mean size of such residuals, kept well above 0.
  [[nodiscard]] Eigen::ArrayXf spreads(const ByRow& residuals) const;
  /// As `Learner::is_explained`; never with cells, whose own means cost nothing.
  [[nodiscard]] bool is_explained(const ByRow& target, const ByRow& guess,
                                  const ByRow& variance) const;

 private:
  [[nodiscard]] Values cell_means(const Fitted& fitted, std::optional<Setting> setting) const;

  const Sample* sample_;
  Control* control_;
  std::shared_ptr<FitMemo> memo_;
  VariableSet inputs_;
  Cells cells_;
  std::vector<int> examples_;  ///< a row of each cell
  std::optional<Learner> learner_;
};

/// Fits of the outcome with its gaps at its lower limit, and at its upper one if it has gaps.
[[nodiscard]] std::vector<Regressor::Fitted> fit_outcome(const Problem& problem,
                                                         const Regressor& regressor);

}  // namespace acebound::estimate
