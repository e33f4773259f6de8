#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <optional>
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

/// Cross-fitted regressions on one set of inputs. The sample must outlive it.
class Learner {
 public:
  Learner(const Sample& sample, VariableSet inputs, std::uint64_t seed);

  /// Learns from the rows whose target is not NaN. A target with two values gets a logistic link.
  [[nodiscard]] FoldModels fit(const Eigen::VectorXd& target, Control& control) const;
  /// One prediction for each row of the sample, from the models that did not see it.
  [[nodiscard]] Eigen::VectorXd predict(const FoldModels& models, Control& control,
                                        std::optional<Setting> setting = {},
                                        const Loan& loan = {}) const;

 private:
  void assign_folds(const Sample& training, std::uint64_t seed);
  [[nodiscard]] double predict_at(const FoldModels& models, int fold,
                                  const std::vector<Position>& positions) const;

  const Sample* sample_;
  VariableSet inputs_;
  std::vector<int> rows_;  ///< those that the models learn from, ascending
  Eigen::ArrayXf weights_;
  Eigen::ArrayXf counts_;
  Eigen::ArrayXXf held_out_;  ///< the share of each of `rows_` that each fold does not see
  std::vector<int> fold_of_cluster_;
  Design design_;
};

/// Flexible estimates of E[targets | inputs], one row for each row of the sample. No observation's
/// own target, nor any of its cluster's, has a part in its estimate. A row that stands for several
/// observations gets the mean of theirs.
[[nodiscard]] Eigen::MatrixXd held_out_means(const Sample& sample, const VariableSet& inputs,
                                             const Eigen::MatrixXd& targets, std::uint64_t seed,
                                             Control& control);

/// The same for P(class | inputs): one positive column for each class, summing to 1 in each row.
[[nodiscard]] Eigen::MatrixXd held_out_probabilities(const Sample& sample,
                                                     const VariableSet& inputs,
                                                     const std::vector<int>& classes,
                                                     int class_count, std::uint64_t seed,
                                                     Control& control);

}  // namespace acebound
