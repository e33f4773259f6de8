#include "estimate/envelope.h"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <random>

#include "estimate/cells.h"
#include "estimate/manski.h"
#include "inference/sampling.h"
#include "support/random.h"

namespace acebound::estimate {
namespace {

constexpr int simulations = 2000;
/// Standard errors by which a level must trail the best before it is taken not to bind.
constexpr double clear_slack = 3;
/// Standard errors that a cautious choice among levels takes off each.
constexpr double caution = 2;

/// The lower envelope of one side. The upper one is that of the negated outcome.
class LowerEnvelope {
 public:
  LowerEnvelope(const Sample& sample, const Envelope::Levels& levels, double unit,
                const Interval& slope, const Values& lows, const Values& highs)
      : sample_(sample),
        cells_(levels.cells),
        shares_(levels.shares),
        unseen_(levels.unseen),
        draws_(levels.draws),
        lows_(lows),
        highs_(highs),
        means_(cells_.weighted_totals(sample_, std::cref(lows_)) / shares_),
        shifts_(cells_.count, cells_.count) {
    const ByRow centred = [&, rate = 1 / unit](Eigen::Index row) {
      const double mean = means_[cells_.of(row)];
      return std::isfinite(mean) ? (lows_[row] - mean) * rate : 0;
    };
    errors_ = unit * ((cell_errors(sample_, cells_, centred) / shares_).square() +
                      (unseen_ / unit).square())
                         .sqrt();
    for (int cell = 0; cell < cells_.count; ++cell) {
      for (int source = 0; source < cells_.count; ++source) {
        const double step = levels.positions[cell] - levels.positions[source];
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

  /// The bound on a group's mean. Within a cell, the units outside the group take as much of the
  /// cell's least mean as they can.
  [[nodiscard]] Estimate mean(const Flags& group, bool is_cautious, double level) const {
    const ByRow room = [&](Eigen::Index row) { return group[row] ? 0 : highs_[row] - lows_[row]; };
    const ByRow member = [&](Eigen::Index row) { return group[row] ? 1.0 : 0.0; };
    Values rooms = Values::Zero(cells_.count);
    Values weights = shares_;
    if (!group.all()) {
      rooms = cells_.weighted_totals(sample_, room) / shares_;
      weights = (cells_.weighted_totals(sample_, member) > 0).select(shares_, 0);
    }
    Eigen::ArrayXXd offers = (shifts_.colwise() + means_).rowwise() - rooms.transpose();
    offers.matrix().diagonal() = means_;
    std::vector<int> sources(cells_.count);
    Values bounds = Values::Zero(cells_.count);
    Values uses = bounds;
    for (int cell = 0; cell < cells_.count; ++cell) {
      (offers.col(cell) - (is_cautious ? caution : 0) * errors_).maxCoeff(&sources[cell]);
      bounds[cell] = weights[cell] > 0 ? offers(sources[cell], cell) : 0;
      uses[sources[cell]] += weights[cell];
    }
    if (!bounds.allFinite()) {
      return exactly(-infinity);
    }
    const Values rates = uses / shares_;
    Estimate total = mean_by_row(sample_, [&](Eigen::Index row) {
      const int cell = cells_.of(row);
      const double lent = rates[cell] > 0 ? rates[cell] * (lows_[row] - means_[cell]) : 0;
      if (weights[cell] == 0) {
        return lent;
      }
      if (sources[cell] == cell) {
        return lent + bounds[cell] - (group[row] ? 0 : lows_[row]);
      }
      return lent + bounds[cell] + rooms[cell] - (group[row] ? 0 : highs_[row]);
    });
    total.unseen = (uses * unseen_).matrix().stableNorm();
    if (errors_.allFinite()) {
      // The best of several tied levels owes its lead to noise.
      const double luck =
          is_cautious ? std::max(simulated_errors(offers, weights, bounds, caution).mean(), 0.0)
                      : 0;
      total.value -= luck;
      total.optimism = optimism(simulated_errors(offers, weights, bounds, 0), uses, level) - luck;
    }
    return total / share_of(sample_, group);
  }

 private:
  /// How much more than the chosen cells' own error the choice among them adds.
  [[nodiscard]] double optimism(Values errors, const Values& uses, double level) const {
    const double plain = normal_quantile(level) * (uses * errors_).matrix().stableNorm();
    const auto rank = static_cast<int>(level * simulations);
    std::nth_element(errors.begin(), errors.begin() + rank, errors.end());
    // The bias alone is the floor, since errors from two arms partly cancel and biases do not.
    const double bias = std::max(errors.mean(), 0.0);
    // The draws are normal, but the errors were estimated.
    const double widening =
        student_quantile(0.975, error_degrees(sample_)) / normal_quantile(0.975);
    return widening * std::max(errors[rank] - plain, bias);
  }

  /// Draws of the envelope's error if every offer near the best were tied with it: moment
  /// selection, as in Andrews and Soares (2010). The choice takes `penalty` standard errors off
  /// each.
  [[nodiscard]] Values simulated_errors(const Eigen::ArrayXXd& offers, const Values& weights,
                                        const Values& bounds, double penalty) const {
    Values totals = Values::Zero(simulations);
    for (int cell = 0; cell < cells_.count; ++cell) {
      const Values handicaps = (offers.col(cell) + clear_slack * errors_ - bounds[cell]).min(0);
      Values best = Values::Constant(simulations, -infinity);
      Values best_rating = best;
      for (int source = 0; weights[cell] > 0 && source < cells_.count; ++source) {
        if (handicaps[source] >= -8 * errors_.maxCoeff()) {
          const Values offer = errors_[source] * draws_.col(source) + handicaps[source];
          const Values rating = offer - penalty * errors_[source];
          best = (rating > best_rating).select(offer, best);
          best_rating = best_rating.max(rating);
        }
      }
      if (weights[cell] > 0) {
        totals += weights[cell] * best;
      }
    }
    return totals;
  }

  const Sample& sample_;
  const Cells& cells_;
  const Values& shares_;
  const Values& unseen_;
  const Eigen::ArrayXXd& draws_;
  const Values& lows_;
  const Values& highs_;
  Values means_;
  Values errors_;
  Eigen::ArrayXXd shifts_;  ///< (source, cell): the least by which the mean can rise between them
};

}  // namespace

Envelope::Envelope(const Problem& problem, MeanTrend trend)
    : problem_(problem),
      trend_(std::move(trend)),
      unit_(std::max(finite_limits(problem).width(), 1e-300)) {
  const Sample& sample = *problem.sample;
  const int bins = static_cast<int>(std::clamp(std::cbrt(sample.effective_size()) / 2, 2.0, 20.0));
  auto& [cells, shares, unseen, positions, draws] = levels_;
  cells = ordered_cells(sample, trend_.variable, bins);
  shares = cells.totals(view(sample.weights));
  unseen = unseen_errors(problem, cells, [](Eigen::Index) { return 1.0; }) / shares;
  positions =
      cells.weighted_totals(sample, view(problem.variable(trend_.variable).values)) / shares;
  std::mt19937_64 random(fold_seed);
  boost::random::normal_distribution<double> normal;
  draws.resize(simulations, cells.count);
  std::generate_n(draws.data(), draws.size(), [&] { return normal(random); });
}

Bracket Envelope::mean(const Arm& arm, const Flags& subgroup, double level, FitTest& test) const {
  const Sample& sample = *problem_.sample;
  const UnitOutcomes units(problem_, arm.value);
  Values lows(sample.rows());
  Values highs(sample.rows());
  for (Eigen::Index row = 0; row < lows.size(); ++row) {
    lows[row] = units.low(row);
    highs[row] = units.high(row);
  }
  const Flags group = subgroup && rows_of(problem_, arm);
  const LowerEnvelope lower(sample, levels_, unit_, trend_.slope, lows, highs);
  const Estimate low = lower.mean(group, trend_.is_cautious, level);
  // From here on `lower` serves only the test, which needs no rows.
  lows = -lows;
  highs = -highs;
  const LowerEnvelope upper(sample, levels_, unit_,
                            {.low = -trend_.slope.high, .high = -trend_.slope.low}, highs, lows);
  note_strain(
      test, sample, lower.overshoot(upper), 2.0 * levels_.cells.count * (levels_.cells.count - 1),
      trend_.name + ": the bounds on the mean of " + problem_.variable(problem_.outcome).name +
          " from different values of " + problem_.variable(trend_.variable).name + " must meet");
  return {.low = low, .high = -1 * upper.mean(group, trend_.is_cautious, level)};
}

}  // namespace acebound::estimate
