#include "estimate/estimate.h"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>
#include <numeric>
#include <utility>

#include "estimate/cells.h"
#include "inference/sampling.h"

namespace acebound::estimate {
namespace {

/// Past this the reference laws no longer change, and Boost's series slow down.
constexpr double most_degrees = 1e6;

/// `value`, moving with `left` and `right` at these rates.
Estimate linearised(double value, double left_rate, const Estimate& left, double right_rate,
                    const Estimate& right) {
  Estimate result = exactly(value);
  if (!std::isfinite(value)) {
    return result;
  }
  for (const auto& [rate, part] : {std::pair(left_rate, &left), std::pair(right_rate, &right)}) {
    if (result.scores.size() == 0) {
      result.scores = rate * part->scores;
    } else if (part->scores.size() > 0) {
      result.scores += rate * part->scores;
    }
    result.unseen = std::hypot(result.unseen, rate * part->unseen);
    result.optimism += rate == 0 ? 0 : std::abs(rate) * part->optimism;
  }
  return result;
}

/// Satterthwaite's degrees of freedom, which are few if a few observations or clusters carry the
/// variance: a rare treatment, or uneven weights.
double degrees_of(const Sample& sample, const Estimate& estimate, double error) {
  if (estimate.scores.size() == 0 || !std::isnormal(error)) {
    return most_degrees;
  }
  Values parts =
      view(sample.weights) * (estimate.scores - average(sample, estimate.scores)) / error;
  Values counts = view(sample.counts);
  if (!sample.clusters.empty()) {
    parts = Cells{.of_row = sample.clusters, .count = std::ranges::max(sample.clusters) + 1}.totals(
        parts);
    counts = Values::Ones(parts.size());
  }
  const Values squares = parts.square() / counts;
  const double carriers = std::pow(squares.sum(), 2) / (squares.square() / counts).sum();
  const double seen = 1 - std::pow(estimate.unseen / error, 2);
  const double degrees = std::max((2 * carriers) - 2, 2.0) / (seen * seen);
  return degrees < most_degrees ? degrees : most_degrees;
}

/// Between the two-sided and the one-sided value, as the bounds move apart. The width is first
/// shrunk, as Stoye (2009) shows it must be when it is estimated.
double critical_value(const Sample& sample, const Estimate& end, double width, double error,
                      double level) {
  const double apart = width > 2 * error ? (width / error) - 2 : 0;
  double beyond = (1 - level) / 2;
  for (int iteration = 0; apart > 0 && iteration < 8; ++iteration) {
    const double far_side = apart > 8 ? 0 : normal_upper_tail(apart - normal_quantile(beyond));
    beyond = std::min((1 - level) - far_side, 0.499);
  }
  return std::max(
      std::sqrt(critical_square(sample, 1, 1 - (2 * beyond))),
      student_quantile(1 - beyond, degrees_of(sample, end, standard_error(sample, end))));
}

double margin(double critical, double error) { return error == 0 ? 0 : critical * error; }

/// The ratios that a test with this critical value does not reject.
Interval fieller(const Sample& sample, Estimate above, Estimate below, double critical) {
  const double unit = std::max(std::abs(above.value), standard_error(sample, above));
  if (!(below.value > margin(critical, standard_error(sample, below))) || std::isinf(unit)) {
    return {};
  }
  if (unit == 0) {
    return {.low = 0, .high = 0};
  }
  const double scale = unit / below.value;
  above = (1 / unit) * above;
  below = (1 / below.value) * below;
  const auto spread = [&](const Estimate& estimate) {
    return std::pow(margin(critical, standard_error(sample, estimate)), 2);
  };
  const double cross = (spread(above + below) - spread(above - below)) / 4;
  const double square = 1 - spread(below);
  const double middle = above.value - cross;
  const double root = std::sqrt(
      std::max((middle * middle) - (square * ((above.value * above.value) - spread(above))), 0.0));
  return {.low = scale * (middle - root) / square, .high = scale * (middle + root) / square};
}

struct RatioEnd {
  Estimate above;
  Estimate below;
  Estimate ratio;
};

/// The largest ratio, with its parts moved outward by their optimism.
RatioEnd largest_ratio(const Estimate& above, const Bracket& below) {
  const bool is_positive = above.value >= 0;
  RatioEnd end{.above = above, .below = is_positive ? below.low : below.high, .ratio = {}};
  if (end.below.value > 0) {
    end.ratio = end.above / end.below;
  } else {
    end.ratio = exactly(infinity);
  }
  if (std::isnan(end.ratio.value)) {
    end.ratio = exactly(infinity);
  }
  end.above.value += end.above.optimism;
  end.below.value += is_positive ? -end.below.optimism : end.below.optimism;
  return end;
}

Interval uncrossed(double low, double high) {
  const double middle = std::midpoint(low, high);
  return low <= high ? Interval{.low = low, .high = high} : Interval{.low = middle, .high = middle};
}

}  // namespace

Eigen::Map<const Values> view(const std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

double average(const Sample& sample, const Values& values) {
  return (view(sample.weights) * values).sum();
}

double share(const Sample& sample, const Flags& rows) {
  return rows.select(view(sample.weights), 0).sum();
}

double count(const Sample& sample, const Flags& rows) {
  return rows.select(view(sample.counts), 0).sum();
}

double deviation(const Sample& sample, const Values& values) {
  const Values centred = values - average(sample, values);
  const double size = centred.abs().maxCoeff();
  return size > 0 ? size * std::sqrt(average(sample, (centred / size).square())) : 0;
}

double quantile(const Sample& sample, const Values& values, double probability) {
  std::vector<std::pair<double, double>> sorted;
  double total = 0;
  for (Eigen::Index row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) {
      sorted.emplace_back(values[row], sample.weights[row]);
      total += sample.weights[row];
    }
  }
  std::ranges::sort(sorted);
  double below = 0;
  for (const auto& [value, weight] : sorted) {
    below += weight;
    if (below >= probability * total) {
      return value;
    }
  }
  return sorted.empty() ? 0 : sorted.back().first;
}

Estimate exactly(double value) { return {.value = value, .scores = {}}; }

Estimate mean_of(const Sample& sample, const Values& values) {
  if ((values == values[0]).all()) {
    return exactly(values[0]);
  }
  const double mean = average(sample, values);
  return std::isfinite(mean) ? Estimate{.value = mean, .scores = values} : exactly(mean);
}

Estimate mean_among(const Sample& sample, const Values& values, const Flags& rows) {
  if (rows.all()) {
    return mean_of(sample, values);
  }
  return mean_of(sample, rows.select(values, 0)) / mean_of(sample, rows.cast<double>());
}

Estimate operator+(const Estimate& left, const Estimate& right) {
  return linearised(left.value + right.value, 1, left, 1, right);
}

Estimate operator-(const Estimate& left, const Estimate& right) {
  return linearised(left.value - right.value, 1, left, -1, right);
}

Estimate operator*(double factor, const Estimate& estimate) {
  return factor == 0 ? exactly(0) : linearised(factor * estimate.value, factor, estimate, 0, {});
}

Estimate operator*(const Estimate& left, const Estimate& right) {
  return linearised(left.value * right.value, right.value, left, left.value, right);
}

Estimate operator/(const Estimate& left, const Estimate& right) {
  const double ratio = left.value / right.value;
  return linearised(ratio, 1 / right.value, left, -ratio / right.value, right);
}

double standard_error(const Sample& sample, const Estimate& estimate) {
  if (estimate.scores.size() == 0) {
    return estimate.unseen;
  }
  if (independent_units(sample) < 1.5) {
    return infinity;
  }
  const double size = estimate.scores.abs().maxCoeff();
  if (size == 0) {
    return estimate.unseen;
  }
  const double variance = covariance_of_means(sample, (estimate.scores / size).matrix())(0, 0);
  return std::hypot(size * std::sqrt(variance), estimate.unseen);
}

double independent_units(const Sample& sample) {
  return sample.clusters.empty() ? sample.effective_size() : std::ranges::max(sample.clusters) + 1;
}

double critical_square(const Sample& sample, double moments, double level) {
  const double degrees = std::min(independent_units(sample) - moments, most_degrees);
  if (degrees < 0.5) {
    return infinity;
  }
  return boost::math::quantile(boost::math::fisher_f(moments, degrees), level) * moments *
         (degrees + moments - 1) / degrees;
}

double square_p_value(const Sample& sample, double moments, double statistic) {
  const double degrees = std::min(independent_units(sample) - moments, most_degrees);
  if (degrees < 0.5 || moments < 1 || !(statistic > 0)) {
    return 1;
  }
  const double ratio = std::min(statistic, 1e100) * degrees / (moments * (degrees + moments - 1));
  return cdf(complement(boost::math::fisher_f(moments, degrees), ratio));
}

void note_strain(FitTest& test, const Sample& sample, double z, double trials,
                 const std::string& constraint) {
  const double statistic = z > 0 ? std::min(z * z, 1e100) : 0;
  const double p_value =
      z > 0 ? std::min(1.0, trials * square_p_value(sample, 1, statistic) / 2) : 1;
  if (test.constraint.empty() || p_value < test.p_value) {
    test = {.statistic = statistic, .p_value = p_value, .constraint = constraint};
  }
}

Bracket point(const Estimate& estimate) { return {.low = estimate, .high = estimate}; }

Bracket operator-(const Bracket& left, const Bracket& right) {
  return {.low = left.low - right.high, .high = left.high - right.low};
}

Effect effect_of(const Sample& sample, const Bracket& bracket, double level) {
  Effect effect;
  effect.bounds = uncrossed(bracket.low.value, bracket.high.value);
  const double low_error = standard_error(sample, bracket.low);
  const double high_error = standard_error(sample, bracket.high);
  const auto critical = [&](const Estimate& end) {
    return critical_value(sample, end, effect.bounds.width(), std::max(low_error, high_error),
                          level);
  };
  effect.confidence = {
      .low = effect.bounds.low - margin(critical(bracket.low), low_error) - bracket.low.optimism,
      .high =
          effect.bounds.high + margin(critical(bracket.high), high_error) + bracket.high.optimism};
  return effect;
}

Effect ratio_of(const Sample& sample, const Bracket& above, const Bracket& below, double level) {
  const RatioEnd high = largest_ratio(above.high, below);
  const RatioEnd low = largest_ratio(-1 * above.low, below);
  Effect effect;
  effect.bounds = uncrossed(-low.ratio.value, high.ratio.value);
  const double error =
      std::max(standard_error(sample, low.ratio), standard_error(sample, high.ratio));
  const auto reach = [&](const RatioEnd& end, double bound) {
    const double critical = critical_value(sample, end.ratio, effect.bounds.width(), error, level);
    return std::isinf(end.below.value) || std::isinf(bound)
               ? bound
               : std::max(bound, fieller(sample, end.above, end.below, critical).high);
  };
  effect.confidence = {.low = -reach(low, -effect.bounds.low),
                       .high = reach(high, effect.bounds.high)};
  return effect;
}

}  // namespace acebound::estimate
