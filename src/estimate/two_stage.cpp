#include "estimate/two_stage.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "estimate/algebra.h"
#include "inference/sampling.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound::estimate {
namespace {

constexpr std::size_t most_columns = 1000;
constexpr std::size_t most_instruments = 200;
/// With several causes there is no simple robust interval; under this strength none is given.
constexpr double least_joint_strength = 10;
constexpr int search_angles = 200;

/// A column that the controls explain is left with rounding error alone.
void clear_vanished(const Sample& sample, Eigen::MatrixXd& columns) {
  for (auto column : columns.colwise()) {
    if (deviation(sample, column) < 1e-7) {
      column.setZero();
    }
  }
}

/// The Anderson-Rubin statistic for one cause, as its coefficient moves from the estimate by the
/// tangent of an angle. Angles reach the infinite coefficients too.
class RobustStatistic {
 public:
  RobustStatistic(const Sample& sample, const Eigen::MatrixXd& instruments,
                  const Eigen::VectorXd& residual, const Eigen::VectorXd& cause, double inflation)
      : size_(instruments.cols()) {
    Eigen::MatrixXd scores(instruments.rows(), 2 * size_);
    scores.leftCols(size_) = residual.asDiagonal() * instruments;
    scores.rightCols(size_) = cause.asDiagonal() * instruments;
    means_ = scores.transpose() * view(sample.weights).matrix();
    covariance_ = inflation * covariance_of_means(sample, scores);
  }

  [[nodiscard]] double operator()(double angle) const {
    const double stay = std::cos(angle);
    const double move = -std::sin(angle);
    const Eigen::VectorXd mean = stay * means_.head(size_) + move * means_.tail(size_);
    const Eigen::MatrixXd rows =
        stay * covariance_.topRows(size_) + move * covariance_.bottomRows(size_);
    return mean.dot(inverse(stay * rows.leftCols(size_) + move * rows.rightCols(size_)) * mean);
  }

 private:
  Eigen::Index size_;
  Eigen::VectorXd means_;
  Eigen::MatrixXd covariance_;
};

double angle_at(int step) { return std::numbers::pi / 2 * step / search_angles; }

/// The farthest accepted move in one direction.
double farthest(const RobustStatistic& statistic, double direction, double critical) {
  int step = search_angles;
  while (step > 0 && statistic(direction * angle_at(step)) > critical) {
    --step;
  }
  if (step == search_angles) {
    return direction * infinity;
  }
  Interval edge{.low = angle_at(step), .high = angle_at(step + 1)};
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (edge.low + edge.high) / 2;
    (statistic(direction * middle) > critical ? edge.high : edge.low) = middle;
  }
  return direction * std::tan(edge.high);
}

}  // namespace

Coding::Coding(const Sample& sample, int variable, int degree, bool by_level)
    : variable_(&sample.variables[variable]), degree_(degree) {
  if (variable_->is_discrete() && (by_level || variable_->type == VariableType::categorical)) {
    levels_.assign(variable_->levels.begin() + (variable_->levels.size() > 1 ? 1 : 0),
                   variable_->levels.end());
    return;
  }
  const auto values = view(variable_->values);
  centre_ = average(sample, values);
  scale_ = values.minCoeff() < values.maxCoeff() ? deviation(sample, values) : 1;
}

Eigen::Index Coding::size() const { return levels_.empty() ? degree_ : std::ssize(levels_); }

double Coding::entry(double value, Eigen::Index column) const {
  if (!levels_.empty()) {
    return value == levels_[column] ? 1 : 0;
  }
  const double standard = (value - centre_) / scale_;
  return column == 0 ? standard : std::pow(standard, column + 1);
}

Eigen::RowVectorXd Coding::at(double value) const {
  return Eigen::RowVectorXd::NullaryExpr(size(),
                                         [&](Eigen::Index column) { return entry(value, column); });
}

Eigen::MatrixXd Coding::columns() const {
  return Eigen::MatrixXd::NullaryExpr(
      std::ssize(variable_->values), size(),
      [&](Eigen::Index row, Eigen::Index column) { return entry(variable_->values[row], column); });
}

Eigen::MatrixXd columns_of(const Sample& sample, const std::vector<Coding>& codings) {
  Eigen::Index count = 0;
  for (const Coding& coding : codings) {
    count += coding.size();
  }
  check_limit(count, most_columns, "columns in a linear model");
  check_limit(count * sample.rows(), std::size_t{1} << 29U, "entries in a linear model");
  Eigen::MatrixXd columns(sample.rows(), count);
  count = 0;
  for (const Coding& coding : codings) {
    columns.middleCols(std::exchange(count, count + coding.size()), coding.size()) =
        coding.columns();
  }
  return columns;
}

Eigen::MatrixXd design_of(const Sample& sample, const std::vector<int>& variables) {
  std::vector<Coding> codings;
  codings.reserve(variables.size());
  for (const int variable : variables) {
    codings.emplace_back(sample, variable);
  }
  const Eigen::MatrixXd columns = columns_of(sample, codings);
  Eigen::MatrixXd design = Eigen::MatrixXd::Ones(columns.rows(), columns.cols() + 1);
  design.rightCols(columns.cols()) = columns;
  return design;
}

Eigen::MatrixXd moments(const Sample& sample, const Eigen::MatrixXd& left,
                        const Eigen::MatrixXd& right) {
  const Eigen::MatrixXd weighted = view(sample.weights).matrix().asDiagonal() * right;
  return left.transpose() * weighted;
}

Eigen::MatrixXd residuals(const Sample& sample, const Eigen::MatrixXd& design,
                          const Eigen::MatrixXd& columns) {
  const Eigen::MatrixXd slopes =
      inverse(moments(sample, design, design)) * moments(sample, design, columns);
  return columns - design * slopes;
}

TwoStage::TwoStage(const Sample& sample, PartialledEquation equation)
    : sample_(&sample), equation_(std::move(equation)) {
  auto& [outcome, causes, instruments, checks, controls] = equation_;
  check_limit(instruments.cols() + checks.cols(), most_instruments, "instrument columns");
  for (Eigen::MatrixXd* columns : {&causes, &instruments, &checks}) {
    clear_vanished(sample, *columns);
  }
  const Eigen::MatrixXd unexplained = residuals(sample, instruments, causes);
  Eigen::MatrixXd explained = causes - unexplained;
  clear_vanished(sample, explained);
  const Eigen::MatrixXd precision = inverse(moments(sample, explained, explained));
  const double size = sample.observations();
  const double degrees = size - static_cast<double>(controls + instruments.cols());
  if (rank_of_inverse(precision) < causes.cols() || degrees < 1) {
    return;
  }
  inflation_ = size / (size - static_cast<double>(controls + causes.cols()));
  const Eigen::MatrixXd leverage = explained * precision;
  const Eigen::VectorXd slopes = moments(sample, leverage, outcome);
  const double spread = deviation(sample, outcome);
  outcome -= causes * slopes;
  noise_ = deviation(sample, outcome);
  if (noise_ <= 1e-9 * spread) {
    noise_ = 0;
    outcome.setZero();
  }
  const double excluded = rank_of_inverse(inverse(moments(sample, instruments, instruments)));
  strength_ = infinity;
  for (Eigen::Index cause = 0; cause < causes.cols(); ++cause) {
    const Values influence = std::sqrt(inflation_) * leverage.col(cause).array();
    coefficients_.push_back({.value = slopes[cause], .scores = influence * outcome.array()});
    if (deviation(sample, unexplained.col(cause)) > 1e-7) {
      // The first stage's noise, in units of what the instruments move: the effective F.
      const double blur = standard_error(
          sample, {.value = 0, .scores = influence * unexplained.col(cause).array()});
      strength_ = std::min(strength_,
                           1 / (blur * blur * (excluded - static_cast<double>(causes.cols()) + 1)));
    }
  }
  if (noise_ > 0) {
    outcome /= noise_;
  }
}

Interval TwoStage::anderson_rubin(double level) const {
  const Eigen::MatrixXd& instruments = equation_.instruments;
  const double unit = standard_error(*sample_, coefficients_[0]);
  const RobustStatistic statistic(*sample_, instruments, equation_.outcome,
                                  equation_.causes * (unit / noise_), inflation_);
  const double critical = critical_square(
      *sample_, rank_of_inverse(inverse(moments(*sample_, instruments, instruments))), level);
  const double estimate = coefficients_[0].value;
  return {.low = estimate + (unit * farthest(statistic, -1, critical)),
          .high = estimate + (unit * farthest(statistic, 1, critical))};
}

Interval TwoStage::confidence(std::size_t cause, double level) const {
  const Interval usual = effect_of(*sample_, point(coefficients_[cause]), level).confidence;
  if (std::isinf(strength_) || usual.width() == 0 || !usual.is_finite()) {
    return usual;
  }
  if (coefficients_.size() > 1) {
    return strength_ < least_joint_strength ? Interval{} : usual;
  }
  const Interval robust = anderson_rubin(level);
  // Instruments that disagree by chance shrink the robust interval, even to nothing.
  return equation_.instruments.cols() == 1 ? robust
                                           : Interval{.low = std::min(robust.low, usual.low),
                                                      .high = std::max(robust.high, usual.high)};
}

FitTest TwoStage::test(const std::string& constraint) const {
  const auto& [residual, causes, instruments, checks, controls] = equation_;
  Eigen::MatrixXd all(residual.size(), instruments.cols() + checks.cols());
  all.leftCols(instruments.cols()) = instruments;
  all.rightCols(checks.cols()) = checks;
  const Eigen::MatrixXd weight =
      inverse(inflation_ * covariance_of_means(*sample_, residual.asDiagonal() * all));
  const auto degrees = static_cast<double>(rank_of_inverse(weight) - causes.cols());
  if (degrees < 1 || independent_units(*sample_) < 3 * static_cast<double>(all.cols())) {
    return {};
  }
  const Eigen::VectorXd misfit = moments(*sample_, all, residual);
  const Eigen::MatrixXd rates = moments(*sample_, all, causes);
  const Eigen::MatrixXd weighted = weight * rates;
  const Eigen::VectorXd pull = weighted.transpose() * misfit;
  double statistic =
      misfit.dot(weight * misfit) - pull.dot(inverse(rates.transpose() * weighted) * pull);
  if (causes.cols() == 1 && std::isfinite(strength_)) {
    // The least robust statistic keeps its level when the instruments are weak.
    const double unit = standard_error(*sample_, coefficients_[0]) / noise_;
    const RobustStatistic robust(*sample_, all, residual, causes * unit, inflation_);
    statistic = infinity;
    for (int step = -search_angles; step < search_angles; ++step) {
      statistic = std::min(statistic, robust(angle_at(step)));
    }
  } else if (strength_ < least_joint_strength) {
    return {};
  }
  // Scaling by the uncentred covariance guards the level against heavy tails and few clusters.
  statistic =
      std::max(statistic, 0.0) / (1 + (std::max(statistic, 0.0) / independent_units(*sample_)));
  return {.statistic = statistic,
          .p_value = chi_square_upper_tail(statistic, degrees),
          .constraint = constraint};
}

}  // namespace acebound::estimate
