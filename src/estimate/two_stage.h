#pragma once

#include <Eigen/Core>
#include <vector>

#include "estimate/estimate.h"

namespace acebound::estimate {

/// How one variable enters a linear model: a contrast for each category after the first, or powers
/// of its standardised value.
class Coding {
 public:
  Coding(const Sample& sample, int variable, int degree = 1, bool by_level = false);

  [[nodiscard]] Eigen::Index size() const;
  [[nodiscard]] Eigen::RowVectorXd at(double value) const;
  [[nodiscard]] Eigen::MatrixXd columns() const;
  [[nodiscard]] double entry(Eigen::Index row, Eigen::Index column) const {
    return entry_at(variable_->values[row], column);
  }
  /// The rise of the first column for each unit of the variable.
  [[nodiscard]] double rate() const { return levels_.empty() ? 1 / scale_ : 1; }

 private:
  [[nodiscard]] double entry_at(double value, Eigen::Index column) const;

  const Variable* variable_;
  int degree_;
  std::vector<double> levels_;
  double centre_ = 0;
  double scale_ = 1;
};

/// The codings' columns side by side. Throws a `limit` error if there are too many.
[[nodiscard]] Eigen::MatrixXd columns_of(const Sample& sample, const std::vector<Coding>& codings);
/// An intercept, and then each variable's default coding.
[[nodiscard]] Eigen::MatrixXd design_of(const Sample& sample, const std::vector<int>& variables);
/// The weighted mean of each product of two columns.
[[nodiscard]] Eigen::MatrixXd moments(const Sample& sample,
                                      const Eigen::Ref<const Eigen::MatrixXd>& left,
                                      const Eigen::Ref<const Eigen::MatrixXd>& right);

/// An intercept and some variables, to be taken out of other columns. Their own columns are made a
/// block at a time. The sample must outlive it.
class Controls {
 public:
  Controls(const Sample& sample, const std::vector<int>& variables);

  [[nodiscard]] Eigen::Index size() const { return size_; }
  /// What least squares on the controls leaves of each column.
  [[nodiscard]] Eigen::MatrixXd residuals(Eigen::MatrixXd columns) const;

 private:
  [[nodiscard]] Eigen::MatrixXd block(Eigen::Index first, Eigen::Index count) const;

  const Sample* sample_;
  std::vector<Coding> codings_;
  Eigen::Index size_;
  Eigen::MatrixXd precision_;
};

/// One linear equation, with its controls already taken out of every column.
struct PartialledEquation {
  Eigen::VectorXd outcome;
  Eigen::MatrixXd causes;  ///< on a scale near 1, as are the instruments
  Eigen::MatrixXd instruments;
  Eigen::MatrixXd checks;  ///< further instruments, used only to test the equation
  Eigen::Index controls = 1;
};

/// Two-stage least squares, robust to unequal variance and to clusters. The sample must outlive it.
class TwoStage {
 public:
  TwoStage(const Sample& sample, PartialledEquation equation);

  /// False if the instruments leave some combination of the causes unmoved.
  [[nodiscard]] bool is_identified() const { return !coefficients_.empty(); }
  [[nodiscard]] const std::vector<Estimate>& coefficients() const { return coefficients_; }
  /// How a combination of the coefficients moves with each row's outcome, for each unit of weight.
  [[nodiscard]] Values outcome_weights(const Eigen::VectorXd& combination) const;
  /// The first-stage F statistic of the weakest cause; infinite if the instruments fix the causes.
  [[nodiscard]] double strength() const { return strength_; }
  /// An interval for one coefficient that holds however weak the instruments are: Anderson and
  /// Rubin's (1949) for a single cause.
  [[nodiscard]] Interval confidence(std::size_t cause, double level) const;
  /// Hansen's test that the instruments and the checks agree; with no constraint if they must.
  [[nodiscard]] FitTest test(const std::string& constraint) const;

 private:
  [[nodiscard]] ByRow residual_factors() const;
  [[nodiscard]] Interval anderson_rubin(double level) const;

  const Sample* sample_;
  PartialledEquation equation_;  ///< its outcome becomes the residual, divided by `noise_`
  Eigen::MatrixXd reach_;  ///< from the instruments to each coefficient's weights on the outcomes
  double noise_ = 0;
  double inflation_ = 1;  ///< of the residuals' variance, for the coefficients fitted
  double strength_ = 0;
  std::vector<Estimate> coefficients_;
};

}  // namespace acebound::estimate
