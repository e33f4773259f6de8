#include "estimate/estimate.h"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "inference/sampling.h"

namespace acebound::estimate {
namespace {

constexpr Eigen::Index most_tallied = 50000;
constexpr Eigen::Index block_rows = 1024;

/// `value`, moving with `left` and `right` at these rates.
Estimate linearised(double value, double left_rate, const Estimate& left, double right_rate,
                    const Estimate& right) {
  Estimate result = exactly(value);
  if (!std::isfinite(value)) {
    return result;
  }
  for (const auto& [rate, part] : {std::pair(left_rate, &left), std::pair(right_rate, &right)}) {
    result.scores.add(rate, part->scores);
    result.unseen = std::hypot(result.unseen, rate * part->unseen);
    result.optimism += rate == 0 ? 0 : std::abs(rate) * part->optimism;
  }
  return result;
}

/// Reads each value once. Until the mean is known, a block's values wait in single precision as
/// offsets from its own mean. With a `control`, the blocks are shared among its threads.
template <typename Column>
Estimate mean_of_column(const Sample& sample, const Column& values, Control* control = nullptr) {
  struct Block {
    double total = 0;
    double centre = 0;
    Interval span;
  };
  const Eigen::Index rows = std::ssize(sample.weights);
  std::vector<Block> blocks((rows + block_rows - 1) / block_rows);
  Eigen::ArrayXf column(rows);
  const auto part = [&](std::size_t index) {
    const Eigen::Index first = static_cast<Eigen::Index>(index) * block_rows;
    return Eigen::seqN(first, std::min(rows - first, block_rows));
  };
  const auto read = [&](std::size_t index) {
    Eigen::Array<double, Eigen::Dynamic, 1, 0, block_rows> own(part(index).size());
    for (Eigen::Index row = 0; row < own.size(); ++row) {
      own[row] = values(part(index).first() + row);
    }
    const auto weights = view(sample.weights).segment(part(index).first(), own.size());
    Block& block = blocks[index];
    block.total = (weights * own).sum();
    block.span = {.low = own.minCoeff(), .high = own.maxCoeff()};
    block.centre = std::min(std::max(block.total / std::max(weights.sum(), 1e-300), block.span.low),
                            block.span.high);
    column(part(index)) = ((own - block.centre) / (block.span.width() > 0 ? block.span.width() : 1))
                              .template cast<float>();
  };
  if (control != nullptr) {
    control->for_each(blocks.size(), read);
  } else {
    std::ranges::for_each(std::views::iota(std::size_t{0}, blocks.size()), read);
  }

  double mean = 0;
  Interval span{.low = infinity, .high = -infinity};
  for (const Block& block : blocks) {
    mean += block.total;
    span = span.joined(block.span);
  }
  if (!std::isfinite(mean) || span.width() == 0) {
    return exactly(std::isfinite(mean) ? span.low : mean);
  }
  const double unit = std::max(span.high - mean, mean - span.low);
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    column(part(index)) =
        column(part(index)) * static_cast<float>(blocks[index].span.width() / unit) +
        static_cast<float>((blocks[index].centre - mean) / unit);
  }
  return {.value = mean, .scores = Scores(unit, std::move(column))};
}

/// The standard errors to add to an upper bound: between the two-sided and the one-sided value, as
/// the bounds move apart. The width is first shrunk, as Stoye (2009) shows it must be when it is
/// estimated.
double critical_value(double units, const Noise& end, double width, double error, double level) {
  const double apart = width > 2 * error ? (width / error) - 2 : 0;
  double beyond = (1 - level) / 2;
  for (int iteration = 0; apart > 0 && iteration < 8; ++iteration) {
    const double far_side = apart > 8 ? 0 : normal_upper_tail(apart - normal_quantile(beyond));
    beyond = std::min((1 - level) - far_side, 0.499);
  }
  const double plain = std::sqrt(critical_square(units, 1, 1 - (2 * beyond)));
  // A sample that misses a long tail is low and looks precise (Cornish and Fisher's first term).
  const double lean =
      std::max(end.skewness, 0.0) * ((2 * std::pow(normal_quantile(beyond), 2)) + 1) / 6;
  return std::max(plain, student_quantile(1 - beyond, end.degrees)) + lean;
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

double average(const Sample& sample, const ValuesRef& values) {
  return (view(sample.weights) * values).sum();
}

double share(const Sample& sample, const Flags& rows) {
  return (rows.cast<double>() * view(sample.weights)).sum();
}

std::vector<int> flagged(const Flags& rows) {
  std::vector<int> found(rows.count() + 1);
  std::size_t next = 0;
  for (int row = 0; row < rows.size(); ++row) {
    found[next] = row;
    next += rows[row] ? 1 : 0;
  }
  found.pop_back();
  return found;
}

double count(const Sample& sample, const Flags& rows) {
  return (rows.cast<double>() * view(sample.counts)).sum();
}

double deviation(const Sample& sample, const ValuesRef& values, double fill) {
  const auto filled =
      values.unaryExpr([fill](double value) { return std::isnan(value) ? fill : value; });
  const double mean = (view(sample.weights) * filled).sum();
  const double size = (filled - mean).abs().maxCoeff();
  return size > 0
             ? size * std::sqrt((view(sample.weights) * ((filled - mean) / size).square()).sum())
             : 0;
}

Tally tally_of(const Sample& sample, const ByRow& values) {
  const Eigen::Index rows = std::ssize(sample.weights);
  Eigen::Index known = 0;
  double total = 0;
  for (Eigen::Index row = 0; rows > most_tallied && row < rows; ++row) {
    if (!std::isnan(values(row))) {
      known += 1;
      total += sample.weights[row];
    }
  }
  const double step = known > most_tallied ? total / most_tallied : 0;
  Tally sorted;
  double due = step / 2;
  for (Eigen::Index row = 0; row < rows; ++row) {
    const double value = values(row);
    due += std::isnan(value) ? 0 : sample.weights[row];
    if (due >= step && !std::isnan(value)) {
      sorted.emplace_back(value, step > 0 ? step * std::floor(due / step) : due);
      due -= sorted.back().second;
    }
  }
  std::ranges::sort(sorted, {}, &Tally::value_type::first);
  Tally tally;
  for (const auto& [value, weight] : sorted) {
    if (tally.empty() || value > tally.back().first) {
      tally.emplace_back(value, 0);
    }
    tally.back().second += weight;
  }
  return tally;
}

double quantile(const Tally& tally, double probability) {
  double due = 0;
  for (const auto& entry : tally) {
    due += probability * entry.second;
  }
  // Equal weights often meet the probability exactly, and rounding must not decide.
  due *= 1 - 1e-10;
  for (const auto& [value, weight] : tally) {
    due -= weight;
    if (due <= 0) {
      return value;
    }
  }
  return tally.empty() ? 0 : tally.back().first;
}

Estimate exactly(double value) { return {.value = value, .scores = {}}; }

Estimate mean_of(const Sample& sample, const ValuesRef& values) {
  return mean_of_column(sample, values);
}

Estimate mean_by_row(const Sample& sample, const ByRow& values, Control* control) {
  return mean_of_column(sample, values, control);
}

Estimate share_of(const Sample& sample, const Flags& rows) {
  return rows.all() ? exactly(1) : mean_of_column(sample, rows.cast<double>());
}

Estimate mean_among(const Sample& sample, const ByRow& values, const Flags& rows) {
  if (rows.all()) {
    return mean_of_column(sample, values);
  }
  // Measuring from one of the values keeps a large offset out of the scores.
  const double origin = values(std::ranges::find(rows, true) - rows.begin());
  const double finite = std::isfinite(origin) ? origin : 0;
  const auto own = [&](Eigen::Index row) { return rows[row] ? values(row) - finite : 0; };
  return exactly(finite) + mean_of_column(sample, own) / share_of(sample, rows);
}

Estimate with_scores(const Sample& sample, double value, const ByRow& scores) {
  return {.value = value, .scores = mean_of_column(sample, scores).scores};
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

Noise noise_of(const Sample& sample, const Estimate& estimate) {
  if (estimate.scores.empty()) {
    return {.error = estimate.unseen};
  }
  const Noise seen = estimate.scores.noise(sample);
  // Counting the units costs a pass over the rows, which many carriers make needless.
  if ((seen.degrees < 10 || seen.degrees == most_degrees) && independent_units(sample) < 1.5) {
    return {.error = infinity};
  }
  const double error = std::hypot(seen.error, estimate.unseen);
  if (!std::isnormal(seen.error) || !std::isfinite(error)) {
    return {.error = error};
  }
  const double part = seen.error / error;
  return {.error = error,
          .degrees = std::min(seen.degrees / std::pow(part, 4), most_degrees),
          .skewness = seen.skewness * std::pow(part, 3)};
}

double standard_error(const Sample& sample, const Estimate& estimate) {
  return noise_of(sample, estimate).error;
}

double independent_units(const Sample& sample) {
  return sample.clusters.empty() ? sample.effective_size() : std::ranges::max(sample.clusters) + 1;
}

double critical_square(double units, double moments, double level, double error_degrees) {
  const double degrees = std::min(units - moments, error_degrees);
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
  Noise low = noise_of(sample, bracket.low);
  low.skewness = -low.skewness;
  const Noise high = noise_of(sample, bracket.high);
  const double units = independent_units(sample);
  const auto reach = [&](const Noise& end) {
    const double error = std::max(low.error, high.error);
    return margin(critical_value(units, end, effect.bounds.width(), error, level), end.error);
  };
  effect.confidence = {.low = effect.bounds.low - reach(low) - bracket.low.optimism,
                       .high = effect.bounds.high + reach(high) + bracket.high.optimism};
  return effect;
}

Effect ratio_of(const Sample& sample, const Bracket& above, const Bracket& below, double level) {
  const RatioEnd high = largest_ratio(above.high, below);
  const RatioEnd low = largest_ratio(-1 * above.low, below);
  Effect effect;
  effect.bounds = uncrossed(-low.ratio.value, high.ratio.value);
  const double error =
      std::max(standard_error(sample, low.ratio), standard_error(sample, high.ratio));
  const double units = independent_units(sample);
  const auto reach = [&](const RatioEnd& end, double bound) {
    const double critical =
        critical_value(units, noise_of(sample, end.ratio), effect.bounds.width(), error, level);
    if (std::isinf(bound)) {
      return bound;
    }
    // A limit that is past zero goes furthest over the least denominator, whatever the estimate.
    Estimate divisor = end.below;
    if (end.above.value + margin(critical, standard_error(sample, end.above)) > 0) {
      divisor = below.low;
      divisor.value -= divisor.optimism;
    }
    return std::isinf(divisor.value)
               ? bound
               : std::max(bound, fieller(sample, end.above, divisor, critical).high);
  };
  effect.confidence = {.low = -reach(low, -effect.bounds.low),
                       .high = reach(high, effect.bounds.high)};
  return effect;
}

}  // namespace acebound::estimate
