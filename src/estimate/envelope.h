#pragma once

#include <string>

#include "estimate/arms.h"

namespace acebound::estimate {

/// A limit on how the mean outcome under each treatment value changes with an observed variable:
/// not at all for an instrument, and one way for a monotone instrument or monotone selection.
struct MeanTrend {
  int variable = 0;
  Interval slope;
  std::string name;  ///< of the assumption, for messages
  /// Take a tighter bound from another level only where it is clearly tighter.
  bool is_cautious = false;
};

/// The intersection bounds of Manski and Pepper (2000). A contradiction is recorded in `test`.
/// `arm.among` needs the trend to be in the treatment.
[[nodiscard]] Bracket envelope(const Problem& problem, const MeanTrend& trend, const Arm& arm,
                               double level, FitTest& test);

}  // namespace acebound::estimate
