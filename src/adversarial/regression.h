#pragma once

#include <Eigen/Core>
#include <functional>
#include <mutex>
#include <optional>
#include <span>

#include "adversarial/model.h"
#include "adversarial/network.h"
#include "problem/answer.h"
#include "support/control.h"

namespace acebound::adversarial {

/// What a regression predicts at the given rows: a tensor of shape [rows, targets].
using Targets = std::function<at::Tensor(std::span<const int>)>;

/// A network's output weights, fitted so that its residuals are uncorrelated with the hidden units
/// of a second network of instruments. Without one, that is least squares.
class Regression {
 public:
  /// `weights` has one entry for each row of the sample and sums to 1; rows at 0 are not visited.
  Regression(const Problem& problem, VariableSet variables, Network network,
             std::optional<Network> instruments, Targets targets, std::span<const double> weights,
             Control& control);

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] const at::Tensor& output_weights() const { return output_weights_; }
  /// The variance of the prediction at these hidden units, as a share of one observation's.
  [[nodiscard]] at::Tensor leverage(const at::Tensor& hidden) const;
  [[nodiscard]] double mean_squared_error() const { return mean_squared_error_; }
  /// The first-stage F statistic in the weakest direction; infinite for least squares.
  [[nodiscard]] double strength() const { return strength_; }

  /// The first target less its fitted value, for each row of the sample.
  [[nodiscard]] std::vector<double> residuals(Control& control) const;
  /// Each row's influence, through the output weights, on a quantity with this gradient in them.
  [[nodiscard]] Influence influence(const Eigen::MatrixXd& gradient, Control& control) const;
  /// Works out the part of that which no gradient changes. False if it is too large to keep.
  bool keep_errors(Control& control) const;
  /// Hansen's test of the instruments beyond those that the weights use up.
  [[nodiscard]] FitTest overidentification(Control& control) const;

 private:
  struct Batch {
    std::span<const int> rows;
    at::Tensor hidden;
    at::Tensor probes;  ///< the instruments' hidden units
    at::Tensor targets;
  };
  /// What `influence` needs of some rows, whatever the gradient.
  struct Errors {
    std::vector<int> rows;
    Eigen::MatrixXf probes;
    Eigen::MatrixXf errors;
    Eigen::VectorXf absorbed;  ///< each row's leverage
    Eigen::MatrixXd pooled;    ///< their weighted products
  };
  void find_errors(Control& control, const std::function<void(Errors)>& take) const;
  void for_each_batch(std::span<const double> weights, Control& control,
                      const std::function<void(const Batch&)>& visit) const;
  [[nodiscard]] at::Tensor residuals(const Batch& batch) const;

  std::shared_ptr<const Sample> sample_;
  VariableSet variables_;
  Network network_;
  std::optional<Network> instruments_;
  Targets targets_;
  at::Tensor output_weights_;
  at::Tensor whitening_;
  Eigen::MatrixXd sensitivity_;  ///< from the gradient to the weights on the instruments' units
  mutable std::mutex errors_mutex_;
  mutable std::vector<Errors> errors_;  ///< of all rows once they are asked for, unless too many
  double error_scale_ = 1;
  double mean_squared_error_ = 0;
  double strength_ = infinity;
};

}  // namespace acebound::adversarial
