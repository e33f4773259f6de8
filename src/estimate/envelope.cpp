#include "estimate/envelope.h"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <random>

#include "estimate/cells.h"
#include "estimate/manski.h"
#include "inference/sampling.h"

namespace acebound::estimate {
namespace {

constexpr int simulations = 2000;
/// Standard errors by which a level must trail the best before it is taken not to bind.
constexpr double clear_slack = 3;

/// The lower envelope of one side. The upper one is that of the negated outcome.
class LowerEnvelope {
 public:
  LowerEnvelope(const Problem& problem, const Cells& cells, const Values& positions,
                const Interval& slope, Values units)
      : sample_(*problem.sample),
        cells_(cells),
        units_(std::move(units)),
        shares_(cells.totals(view(sample_.weights))),
        means_(cells.count),
        errors_(cells.count),
        unseen_(cells.count),
        shifts_(cells.count, cells.count) {
    for (int cell = 0; cell < cells.count; ++cell) {
      const Flags rows = cells.rows(cell);
      Estimate mean = mean_among(sample_, units_, rows);
      mean.unseen = unseen_error(problem, cells, rows.cast<double>() / shares_[cell]);
      means_[cell] = mean.value;
      unseen_[cell] = mean.unseen;
      errors_[cell] = standard_error(sample_, mean);
      for (int source = 0; source < cells.count; ++source) {
        const double step = positions[cell] - positions[source];
        shifts_(source, cell) = product(slope, {.low = step, .high = step}).low;
      }
    }
  }

  /// The most standard errors by which a lower bound passes an upper one.
  [[nodiscard]] double overshoot(const LowerEnvelope& negated_upper) const {
    double worst = 0;
    for (int cell = 0; cell < cells_.count; ++cell) {
      for (int source = 0; source < cells_.count; ++source) {
        const double gap = means_[source] + shifts_(source, cell) + negated_upper.means_[cell];
        if (gap > 0 && source != cell) {
          worst = std::max(worst, gap / std::hypot(errors_[source], negated_upper.errors_[cell]));
        }
      }
    }
    return worst;
  }

  /// The envelope's mean over all the cells, or its value in one.
  [[nodiscard]] Estimate mean(std::optional<int> only, bool is_cautious, double level) const {
    Values weights = shares_;
    if (only) {
      weights.setZero();
      weights[*only] = 1;
    }
    Values bounds = Values::Zero(cells_.count);
    Values uses = Values::Zero(cells_.count);
    for (int cell = 0; cell < cells_.count; ++cell) {
      int source = 0;
      (is_cautious ? Values(offers(cell) - 2 * errors_) : offers(cell)).maxCoeff(&source);
      bounds[cell] = weights[cell] > 0 ? offers(cell)[source] : 0;
      uses[source] += weights[cell];
    }
    Estimate result = exactly((weights * bounds).sum());
    if (!std::isfinite(result.value)) {
      return result;
    }
    const Values rates = cells_.spread(uses / shares_);
    result.scores = (rates > 0).select(rates * (units_ - cells_.spread(means_)), 0);
    if (!only) {
      result.scores += cells_.spread(bounds);
    }
    result.unseen = (uses * unseen_).matrix().stableNorm();
    if (errors_.allFinite()) {
      const double plain = normal_quantile(level) * (uses * errors_).matrix().stableNorm();
      // The bias alone is the floor, since errors from two arms partly cancel and biases do not.
      Values errors = simulated_errors(weights, bounds);
      std::sort(errors.begin(), errors.end());
      const double bias = std::max(errors.mean(), 0.0);
      // The draws are normal, but the errors were estimated.
      const double caution =
          student_quantile(0.975, error_degrees(sample_)) / normal_quantile(0.975);
      result.optimism =
          caution * std::max(errors[static_cast<int>(level * simulations)] - plain, bias);
    }
    return result;
  }

 private:
  /// The bound on one cell's mean from each cell.
  [[nodiscard]] Values offers(int cell) const { return means_ + shifts_.col(cell); }

  /// Draws of the envelope's error if every offer near the best were tied with it: moment
  /// selection, as in Andrews and Soares (2010).
  [[nodiscard]] Values simulated_errors(const Values& weights, const Values& bounds) const {
    Eigen::ArrayXXd handicaps(cells_.count, cells_.count);
    for (int cell = 0; cell < cells_.count; ++cell) {
      handicaps.col(cell) = (offers(cell) + clear_slack * errors_ - bounds[cell]).min(0);
    }
    std::mt19937_64 random(1);
    boost::random::normal_distribution<double> normal;
    Values totals = Values::Zero(simulations);
    Values noise(cells_.count);
    for (double& total : totals) {
      std::ranges::transform(errors_, noise.begin(),
                             [&](double error) { return error * normal(random); });
      for (int cell = 0; cell < cells_.count; ++cell) {
        total += weights[cell] > 0 ? weights[cell] * (noise + handicaps.col(cell)).maxCoeff() : 0;
      }
    }
    return totals;
  }

  const Sample& sample_;
  const Cells& cells_;
  Values units_;
  Values shares_;
  Values means_;
  Values errors_;
  Values unseen_;
  Eigen::ArrayXXd shifts_;  ///< (source, cell): the least by which the mean can rise between them
};

}  // namespace

Bracket envelope(const Problem& problem, const MeanTrend& trend, const Arm& arm, double level,
                 FitTest& test) {
  const Sample& sample = *problem.sample;
  const int bins = static_cast<int>(std::clamp(std::cbrt(sample.effective_size()) / 2, 2.0, 20.0));
  const Cells cells = ordered_cells(sample, trend.variable, bins);
  const auto weights = view(sample.weights);
  const Values positions =
      cells.totals(weights * view(problem.variable(trend.variable).values)) / cells.totals(weights);
  const UnitBounds units = unit_outcomes(problem, arm.value);
  const LowerEnvelope lower(problem, cells, positions, trend.slope, units.low);
  const LowerEnvelope upper(problem, cells, positions,
                            {.low = -trend.slope.high, .high = -trend.slope.low}, -units.high);
  note_strain(test, sample, lower.overshoot(upper), 2.0 * cells.count * (cells.count - 1),
              trend.name + ": the bounds on the mean of " + problem.variable(problem.outcome).name +
                  " from different values of " + problem.variable(trend.variable).name +
                  " must meet");
  std::optional<int> only;
  if (arm.among) {
    Eigen::Index row = 0;
    rows_of(problem, arm).maxCoeff(&row);
    only = cells.of_row[row];
  }
  return {.low = lower.mean(only, trend.is_cautious, level),
          .high = -1 * upper.mean(only, trend.is_cautious, level)};
}

}  // namespace acebound::estimate
