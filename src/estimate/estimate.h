#pragma once

#include <Eigen/Core>
#include <functional>
#include <utility>
#include <vector>

#include "data/sample.h"
#include "estimate/scores.h"
#include "problem/answer.h"
#include "support/control.h"

namespace acebound::estimate {

/// One number, or one flag, for each row of a sample.
using Values = Eigen::ArrayXd;
using Flags = Eigen::Array<bool, Eigen::Dynamic, 1>;
using ValuesRef = Eigen::Ref<const Values>;
/// The same, worked out when asked for, which takes no memory.
using ByRow = std::function<double(Eigen::Index)>;

[[nodiscard]] Eigen::Map<const Values> view(const std::vector<double>& values);
[[nodiscard]] double average(const Sample& sample, const ValuesRef& values);
[[nodiscard]] double share(const Sample& sample, const Flags& rows);
[[nodiscard]] std::vector<int> flagged(const Flags& rows);
/// The number of observations in these rows.
[[nodiscard]] double count(const Sample& sample, const Flags& rows);
/// The weighted standard deviation, with `fill` for NaN; safe from overflow and underflow.
[[nodiscard]] double deviation(const Sample& sample, const ValuesRef& values, double fill = 0);

/// The distinct values that are not NaN, ascending, each with its share of the population. A large
/// sample is first thinned evenly.
using Tally = std::vector<std::pair<double, double>>;
[[nodiscard]] Tally tally_of(const Sample& sample, const ByRow& values);
[[nodiscard]] double quantile(const Tally& tally, double probability);

/// A statistic with its first-order dependence on each row. The value may be infinite.
struct Estimate {
  double value = 0;
  Scores scores;  ///< empty for a number known exactly
  /// A standard error that small cells hide from the scores.
  double unseen = 0;
  /// How far a choice among bounds, or a few rows without overlap, may have moved it inward.
  double optimism = 0;
};

[[nodiscard]] Estimate exactly(double value);
[[nodiscard]] Estimate mean_of(const Sample& sample, const ValuesRef& values);
/// With a `control`, on all its threads.
[[nodiscard]] Estimate mean_by_row(const Sample& sample, const ByRow& values,
                                   Control* control = nullptr);
[[nodiscard]] Estimate share_of(const Sample& sample, const Flags& rows);
/// `rows` has at least one flag set.
[[nodiscard]] Estimate mean_among(const Sample& sample, const ByRow& values, const Flags& rows);
/// `value`, with an influence function that is given up to a constant.
[[nodiscard]] Estimate with_scores(const Sample& sample, double value, const ByRow& scores);
[[nodiscard]] Estimate operator+(const Estimate& left, const Estimate& right);
[[nodiscard]] Estimate operator-(const Estimate& left, const Estimate& right);
[[nodiscard]] Estimate operator*(double factor, const Estimate& estimate);
[[nodiscard]] Estimate operator*(const Estimate& left, const Estimate& right);
[[nodiscard]] Estimate operator/(const Estimate& left, const Estimate& right);
[[nodiscard]] Noise noise_of(const Sample& sample, const Estimate& estimate);
[[nodiscard]] double standard_error(const Sample& sample, const Estimate& estimate);

/// The number of clusters, or else the effective number of observations.
[[nodiscard]] double independent_units(const Sample& sample);
/// Hotelling's reference law for a quadratic form in `moments` studentised means, whose errors have
/// at most `error_degrees` degrees of freedom.
[[nodiscard]] double critical_square(double units, double moments, double level,
                                     double error_degrees = most_degrees);
[[nodiscard]] double square_p_value(const Sample& sample, double moments, double statistic);
/// Keeps whichever of `test` and this finding speaks more against the model. The finding is the
/// worst of `trials` studentised differences that should be zero or less.
void note_strain(FitTest& test, const Sample& sample, double z, double trials,
                 const std::string& constraint);

/// Estimated bounds on one quantity.
struct Bracket {
  Estimate low;
  Estimate high;
};

[[nodiscard]] Bracket point(const Estimate& estimate);
[[nodiscard]] Bracket operator-(const Bracket& left, const Bracket& right);

/// The bounds, with the interval of Imbens and Manski (2004). Ends that cross meet halfway.
[[nodiscard]] Effect effect_of(const Sample& sample, const Bracket& bracket, double level);
/// The same for a ratio whose denominator is not negative, by Fieller's method.
[[nodiscard]] Effect ratio_of(const Sample& sample, const Bracket& above, const Bracket& below,
                              double level);

}  // namespace acebound::estimate
