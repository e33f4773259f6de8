#include "estimate/two_stage.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "estimate/algebra.h"
#include "estimate/cells.h"
#include "inference/sampling.h"
#include "support/dense.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound::estimate {
namespace {

constexpr std::size_t most_columns = 1000;
constexpr std::size_t most_instruments = 200;
/// With several causes there is no simple robust interval; under this strength none is given.
constexpr double least_joint_strength = 10;
constexpr int search_angles = 200;
constexpr double vanished = 1e-7;

/// A column that the controls explain is left with rounding error alone.
void clear_vanished(const Sample& sample, Eigen::MatrixXd& columns) {
  for (auto column : columns.colwise()) {
    if (deviation(sample, column) < vanished) {
      column.setZero();
    }
  }
}

/// The Anderson-Rubin statistic for one cause, as its coefficient moves from the estimate by the
/// tangent of an angle. Angles reach the infinite coefficients too.
class RobustStatistic {
 public:
  /// `products` gives the instruments times the residual, and then times the cause.
  RobustStatistic(const Sample& sample, Eigen::Index instruments, const ScoreBlock& products,
                  double inflation)
      : size_(instruments) {
    Means found = means_of(sample, 2 * size_, products);
    means_ = std::move(found.values);
    covariance_ = inflation * found.covariance;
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

/// A block of the instruments and, if asked for, the checks.
Eigen::MatrixXd instrument_block(const PartialledEquation& equation, bool with_checks,
                                 Eigen::Index first, Eigen::Index count) {
  const Eigen::Index checks = with_checks ? equation.checks.cols() : 0;
  Eigen::MatrixXd block(count, equation.instruments.cols() + checks);
  block.leftCols(equation.instruments.cols()) = equation.instruments.middleRows(first, count);
  block.rightCols(checks) = equation.checks.block(first, 0, count, checks);
  return block;
}

/// The cause is measured in `unit`s.
RobustStatistic robust_statistic(const Sample& sample, const PartialledEquation& equation,
                                 bool with_checks, double unit, double inflation) {
  const ScoreBlock products = [&](Eigen::Index first, Eigen::Index count) {
    const Eigen::MatrixXd block = instrument_block(equation, with_checks, first, count);
    Eigen::MatrixXd both(count, 2 * block.cols());
    both.leftCols(block.cols()) = equation.outcome.segment(first, count).asDiagonal() * block;
    both.rightCols(block.cols()) =
        (unit * equation.causes.col(0).segment(first, count)).asDiagonal() * block;
    return both;
  };
  return {sample, instrument_block(equation, with_checks, 0, 0).cols(), products, inflation};
}

std::vector<Coding> default_codings(const Sample& sample, const std::vector<int>& variables) {
  std::vector<Coding> codings;
  codings.reserve(variables.size());
  for (const int variable : variables) {
    codings.emplace_back(sample, variable);
  }
  return codings;
}

Eigen::Index checked_columns(const Sample& sample, const std::vector<Coding>& codings) {
  Eigen::Index count = 0;
  for (const Coding& coding : codings) {
    count += coding.size();
  }
  check_limit(count, most_columns, "columns in a linear model");
  check_limit(count * sample.rows(), std::size_t{1} << 29U, "entries in a linear model");
  return count;
}

void fill_columns(const std::vector<Coding>& codings, Eigen::Index first,
                  Eigen::Ref<Eigen::MatrixXd> block) {
  Eigen::Index filled = 0;
  for (const Coding& coding : codings) {
    for (Eigen::Index column = 0; column < coding.size(); ++column, ++filled) {
      for (Eigen::Index row = 0; row < block.rows(); ++row) {
        block(row, filled) = coding.entry(first + row, column);
      }
    }
  }
}

Eigen::MatrixXd block_moments(const Sample& sample, Eigen::Index first,
                              const Eigen::Ref<const Eigen::MatrixXd>& left,
                              const Eigen::Ref<const Eigen::MatrixXd>& right) {
  const Eigen::MatrixXd weighted =
      view(sample.weights).segment(first, right.rows()).matrix().asDiagonal() * right;
  return cross_products(left, Columns<double>(weighted));
}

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

double Coding::entry_at(double value, Eigen::Index column) const {
  if (!levels_.empty()) {
    return value == levels_[column] ? 1 : 0;
  }
  const double standard = (value - centre_) / scale_;
  return column == 0 ? standard : std::pow(standard, column + 1);
}

Eigen::RowVectorXd Coding::at(double value) const {
  return Eigen::RowVectorXd::NullaryExpr(
      size(), [&](Eigen::Index column) { return entry_at(value, column); });
}

Eigen::MatrixXd Coding::columns() const {
  return Eigen::MatrixXd::NullaryExpr(
      std::ssize(variable_->values), size(),
      [&](Eigen::Index row, Eigen::Index column) { return entry(row, column); });
}

Eigen::MatrixXd columns_of(const Sample& sample, const std::vector<Coding>& codings) {
  Eigen::MatrixXd columns(sample.rows(), checked_columns(sample, codings));
  fill_columns(codings, 0, columns);
  return columns;
}

Eigen::MatrixXd design_of(const Sample& sample, const std::vector<int>& variables) {
  const std::vector<Coding> codings = default_codings(sample, variables);
  const Eigen::Index columns = checked_columns(sample, codings);
  Eigen::MatrixXd design = Eigen::MatrixXd::Ones(std::ssize(sample.counts), columns + 1);
  fill_columns(codings, 0, design.rightCols(columns));
  return design;
}

Eigen::MatrixXd moments(const Sample& sample, const Eigen::Ref<const Eigen::MatrixXd>& left,
                        const Eigen::Ref<const Eigen::MatrixXd>& right) {
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(left.cols(), right.cols());
  for_blocks(sample, [&](Eigen::Index first, Eigen::Index count) {
    sums +=
        block_moments(sample, first, left.middleRows(first, count), right.middleRows(first, count));
  });
  return sums;
}

Controls::Controls(const Sample& sample, const std::vector<int>& variables)
    : sample_(&sample),
      codings_(default_codings(sample, variables)),
      size_(checked_columns(sample, codings_) + 1) {
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(size_, size_);
  for_blocks(sample, [&](Eigen::Index first, Eigen::Index count) {
    const Eigen::MatrixXd design = block(first, count);
    sums += block_moments(sample, first, design, design);
  });
  precision_ = inverse(sums);
}

Eigen::MatrixXd Controls::block(Eigen::Index first, Eigen::Index count) const {
  Eigen::MatrixXd design = Eigen::MatrixXd::Ones(count, size_);
  fill_columns(codings_, first, design.rightCols(size_ - 1));
  return design;
}

Eigen::MatrixXd Controls::residuals(Eigen::MatrixXd columns) const {
  Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero(size_, columns.cols());
  if (columns.cols() == 0) {
    return columns;
  }
  for_blocks(*sample_, [&](Eigen::Index first, Eigen::Index count) {
    slopes += block_moments(*sample_, first, block(first, count), columns.middleRows(first, count));
  });
  slopes = precision_ * slopes;
  for_blocks(*sample_, [&](Eigen::Index first, Eigen::Index count) {
    columns.middleRows(first, count) -= block(first, count) * slopes;
  });
  return columns;
}

TwoStage::TwoStage(const Sample& sample, PartialledEquation equation)
    : sample_(&sample), equation_(std::move(equation)) {
  auto& [outcome, causes, instruments, checks, controls] = equation_;
  check_limit(instruments.cols() + checks.cols(), most_instruments, "instrument columns");
  for (Eigen::MatrixXd* columns : {&causes, &instruments, &checks}) {
    clear_vanished(sample, *columns);
  }
  const Eigen::MatrixXd squares = moments(sample, instruments, instruments);
  const Eigen::MatrixXd inverted = inverse(squares);
  Eigen::MatrixXd first_stage = inverted * moments(sample, instruments, causes);
  for (auto column : first_stage.colwise()) {
    column *= column.dot(squares * column) < vanished * vanished ? 0 : 1;
  }
  const Eigen::MatrixXd precision = inverse(first_stage.transpose() * squares * first_stage);
  const double size = sample.observations();
  const double degrees = size - static_cast<double>(controls + instruments.cols());
  if (rank_of_inverse(precision) < causes.cols() || degrees < 1) {
    return;
  }
  inflation_ = size / (size - static_cast<double>(controls + causes.cols()));
  reach_ = first_stage * precision;
  const Eigen::VectorXd slopes = reach_.transpose() * moments(sample, instruments, outcome);
  const double spread = deviation(sample, outcome);
  outcome.noalias() -= causes * slopes;
  noise_ = deviation(sample, outcome);
  if (noise_ <= 1e-9 * spread) {
    noise_ = 0;
    outcome.setZero();
  }
  const double excluded = rank_of_inverse(inverted);
  strength_ = infinity;
  const ByRow factors = residual_factors();
  for (Eigen::Index cause = 0; cause < causes.cols(); ++cause) {
    const auto weighted = [&](const ByRow& noise) {
      return with_scores(sample, slopes[cause], [&](Eigen::Index row) {
        return std::sqrt(inflation_) * equation_.instruments.row(row).dot(reach_.col(cause)) *
               noise(row);
      });
    };
    coefficients_.push_back(
        weighted([&](Eigen::Index row) { return factors(row) * equation_.outcome[row]; }));
    const ByRow unexplained = [&](Eigen::Index row) {
      return equation_.causes(row, cause) -
             equation_.instruments.row(row).dot(first_stage.col(cause));
    };
    const ByRow square = [&](Eigen::Index row) { return std::pow(unexplained(row), 2); };
    if (Cells().weighted_totals(sample, square)[0] > vanished * vanished) {
      // The first stage's noise, in units of what the instruments move: the effective F.
      const double blur = standard_error(sample, weighted(unexplained));
      strength_ = std::min(strength_,
                           1 / (blur * blur * (excluded - static_cast<double>(causes.cols()) + 1)));
    }
  }
  if (noise_ > 0) {
    outcome /= noise_;
  }
}

// An observation or a cluster pulls the fit toward itself and so hides its own noise. Dividing by
// one less its leverage undoes that, as leaving it out would (MacKinnon and White 1985).
ByRow TwoStage::residual_factors() const {
  constexpr double most_leverage = 0.7;
  const ByRow pull = [this](Eigen::Index row) {
    double sum = 1;
    for (Eigen::Index cause = 0; cause < reach_.cols(); ++cause) {
      sum += equation_.instruments.row(row).dot(reach_.col(cause)) * equation_.causes(row, cause);
    }
    return sum;
  };
  const auto factor = [=](double leverage) {
    return 1 / (1 - std::clamp(leverage, 0.0, most_leverage));
  };
  const Sample& sample = *sample_;
  if (sample.clusters.empty()) {
    return [&sample, pull, factor](Eigen::Index row) {
      return factor(pull(row) * sample.weights[row] / sample.counts[row]);
    };
  }
  const Cells clusters{.of_row = sample.clusters,
                       .count = static_cast<int>(independent_units(sample))};
  return [&sample, factors = Values(clusters.weighted_totals(sample, pull).unaryExpr(factor))](
             Eigen::Index row) { return factors[sample.clusters[row]]; };
}

Values TwoStage::outcome_weights(const Eigen::VectorXd& combination) const {
  return equation_.instruments * (reach_ * combination);
}

Interval TwoStage::anderson_rubin(double level) const {
  const Eigen::MatrixXd& instruments = equation_.instruments;
  const Noise usual = noise_of(*sample_, coefficients_[0]);
  const double unit = usual.error;
  const RobustStatistic statistic =
      robust_statistic(*sample_, equation_, false, unit / noise_, inflation_);
  const double critical = critical_square(
      independent_units(*sample_),
      rank_of_inverse(inverse(moments(*sample_, instruments, instruments))), level, usual.degrees);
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
  const Eigen::MatrixXd& causes = equation_.causes;
  const Eigen::Index columns = equation_.instruments.cols() + equation_.checks.cols();
  if (columns == causes.cols()) {
    return {};
  }
  const auto [misfit, covariance] =
      means_of(*sample_, columns, [&](Eigen::Index first, Eigen::Index count) -> Eigen::MatrixXd {
        return equation_.outcome.segment(first, count).asDiagonal() *
               instrument_block(equation_, true, first, count);
      });
  const Eigen::MatrixXd weight = inverse(inflation_ * covariance);
  const auto degrees = static_cast<double>(rank_of_inverse(weight) - causes.cols());
  if (degrees < 1 || independent_units(*sample_) < 3 * static_cast<double>(columns)) {
    return {};
  }
  Eigen::MatrixXd rates(columns, causes.cols());
  rates.topRows(equation_.instruments.cols()) = moments(*sample_, equation_.instruments, causes);
  rates.bottomRows(equation_.checks.cols()) = moments(*sample_, equation_.checks, causes);
  const Eigen::MatrixXd weighted = weight * rates;
  const Eigen::VectorXd pull = weighted.transpose() * misfit;
  double statistic =
      misfit.dot(weight * misfit) - pull.dot(inverse(rates.transpose() * weighted) * pull);
  if (causes.cols() == 1 && std::isfinite(strength_)) {
    // The least robust statistic keeps its level when the instruments are weak.
    const double unit = standard_error(*sample_, coefficients_[0]) / noise_;
    const RobustStatistic robust = robust_statistic(*sample_, equation_, true, unit, inflation_);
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
