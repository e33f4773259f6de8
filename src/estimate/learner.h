#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "data/sample.h"
#include "estimate/series.h"
#include "graph/diagram.h"
#include "support/control.h"
#include "support/interval.h"

namespace acebound {

/// An input held at one value in every row.
struct Setting {
  int variable = 0;
  double value = 0;
};

/// Inputs that each row takes from another row.
struct Loan {
  VariableSet variables;
  std::vector<int> lenders;  ///< one for each row
};

/// One target's regression, fitted once for each fold.
struct FoldModels {
  std::vector<Series> folds;
  bool logistic = false;
  Interval span;  ///< of the target; predictions stay inside it
  double centre = 0;
  double scale = 0;
};

/// Caps the cost of learning: each row is kept with a probability that follows its weight, and goes
/// to `rows`. The result has their weights, counts, clusters and folds, and no variables.
[[nodiscard]] Sample draw_training_rows(const Sample& sample, std::size_t inputs,
                                        std::uint64_t seed, std::vector<int>& rows);

/// `values` at each row, worked out on all threads.
template <typename Scalar>
[[nodiscard]] Eigen::ArrayX<Scalar> tabulated(std::size_t rows,
                                              const std::function<double(Eigen::Index)>& values,
                                              Control& control) {
  constexpr std::size_t rows_per_task = 16384;
  Eigen::ArrayX<Scalar> result(rows);
  control.for_each((rows + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
    const auto end = static_cast<Eigen::Index>(std::min(rows, (task + 1) * rows_per_task));
    for (auto row = static_cast<Eigen::Index>(task * rows_per_task); row < end; ++row) {
      result[row] = static_cast<Scalar>(values(row));
    }
  });
  return result;
}

/// Cross-fitted regressions on one set of inputs. The sample must outlive it.
class Learner {
 public:
  Learner(const Sample& sample, VariableSet inputs, std::uint64_t seed);

  [[nodiscard]] const std::vector<int>& training_rows() const { return rows_; }
  /// `values` at the rows that the models learn from, which is how targets are given.
  [[nodiscard]] Eigen::ArrayXd in_training(const std::function<double(Eigen::Index)>& values) const;
  /// Learns from the rows whose target is not NaN. A target with two values gets a logistic link.
  /// It has one column, or one for each fold's model.
  [[nodiscard]] FoldModels fit(const Eigen::ArrayXXd& target, Control& control) const;
  /// A hash of all that `fit` depends on.
  [[nodiscard]] std::size_t key(const Eigen::ArrayXd& target) const;
  /// Predicts any row of the sample from the models that did not see it. This learner and the loan
  /// must outlive the result.
  [[nodiscard]] std::function<double(Eigen::Index)> predictor(
      std::shared_ptr<const FoldModels> models, std::optional<Setting> setting = {},
      const Loan* loan = nullptr) const;
  /// Whether the target's departures from a guess at its mean, whose variances are in proportion to
  /// `variance`, show no pattern in any input or in the guess. It costs far less than a fit.
  [[nodiscard]] bool is_explained(const Eigen::ArrayXd& target, const Eigen::ArrayXd& guess,
                                  const Eigen::ArrayXd& variance) const;

 private:
  void assign_folds(const Sample& training, std::uint64_t seed);
  [[nodiscard]] double predict_at(const FoldModels& models, int fold,
                                  std::span<const Position> positions) const;
  [[nodiscard]] double predict_row(const FoldModels& models, int row,
                                   std::span<const Position> positions) const;

  const Sample* sample_;
  VariableSet inputs_;
  std::vector<int> rows_;  ///< those that the models learn from, ascending
  Eigen::ArrayXf weights_;
  Eigen::ArrayXf counts_;
  Eigen::ArrayXXf held_out_;  ///< the share of each of `rows_` that each fold does not see
  /// For each row of the sample, the fold that does not see it, or else the number of folds.
  std::vector<std::uint8_t> fold_of_row_;
  Design design_;
  std::size_t key_ = 0;
};

/// Flexible estimates of E[targets | inputs], one row for each row of the sample. No observation's
/// own target, nor any of its cluster's, has a part in its estimate. A row that stands for several
/// observations gets the mean of theirs.
[[nodiscard]] Eigen::MatrixXd held_out_means(const Sample& sample, const VariableSet& inputs,
                                             const Eigen::MatrixXd& targets, std::uint64_t seed,
                                             Control& control);

/// The same for P(class | inputs): one positive column for each class, summing to 1 in each row.
/// If each fold has its own classes, `classes` goes through all the rows once for each fold.
[[nodiscard]] Eigen::MatrixXd held_out_probabilities(const Sample& sample,
                                                     const VariableSet& inputs,
                                                     const std::vector<int>& classes,
                                                     int class_count, std::uint64_t seed,
                                                     Control& control);

}  // namespace acebound
