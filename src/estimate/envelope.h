#pragma once

#include <string>

#include "estimate/arms.h"
#include "estimate/cells.h"

namespace acebound::estimate {

/// A limit on how the mean outcome under each treatment value changes with an observed variable:
/// not at all for an instrument, and one way for a monotone instrument or monotone selection.
struct MeanTrend {
  int variable = 0;
  Interval slope;
  std::string name;  ///< of the assumption, for messages
  /// Take a tighter bound from another level only where it is clearly tighter, less its luck.
  bool is_cautious = false;
};

/// The intersection bounds of Manski and Pepper (2000).
class Envelope {
 public:
  /// The trend's variable in cells, and what all arms share.
  struct Levels {
    Cells cells;
    Values shares;
    Values unseen;
    Values positions;
    Eigen::ArrayXXd draws;  ///< standard normal: a row for each simulation, a column for each cell
  };

  /// The trend holds in all of the problem's rows. The problem must outlive it.
  Envelope(const Problem& problem, MeanTrend trend);

  /// For the arm's units within `subgroup`. A contradiction is recorded in `test`.
  [[nodiscard]] Bracket mean(const Arm& arm, const Flags& subgroup, double level,
                             FitTest& test) const;

 private:
  const Problem& problem_;
  MeanTrend trend_;
  Levels levels_;
  double unit_;  ///< of the outcome
};

}  // namespace acebound::estimate
