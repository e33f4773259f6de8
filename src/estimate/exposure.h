#pragma once

#include <vector>

#include "estimate/estimate.h"
#include "problem/problem.h"

namespace acebound::estimate {

/// The rows that count as having had one treatment value.
struct Exposure {
  Flags rows;
  double least_propensity = 0;  ///< a unit with a lower one could not have been among them
};

/// For a continuous treatment, they are those in a window around the value that narrows as the
/// sample grows, and never mixes a spike with other values. Empty where the data are too thin.
class Exposures {
 public:
  /// The problem must outlive it.
  explicit Exposures(const Problem& problem);

  [[nodiscard]] Exposure at(double value) const;

 private:
  /// The distance from `value` within which this share of the population lies, spikes apart.
  [[nodiscard]] double reach(double value, double share) const;
  [[nodiscard]] Flags window_around(double value) const;

  const Sample& sample_;
  const Variable& treatment_;
  Interval seen_;
  double widest_ = 0;  ///< a window's half-width
  double share_ = 0;   ///< the most that it holds
  Tally tally_;        ///< without the spikes
  /// Values that stand out as zero does among doses. The outcome may jump there.
  std::vector<double> spikes_;
};

/// How far a fitted curve's value lies from the line through its window; `drift` is the fit at each
/// row's own treatment less that at `value`. The window's residuals cannot check this part of the
/// fit, so it counts as error.
[[nodiscard]] double unchecked_bend(const Problem& problem, double value, const ByRow& leverage,
                                    const ByRow& drift);

}  // namespace acebound::estimate
