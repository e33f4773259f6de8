#pragma once

#include <vector>

#include "exact/constrained.h"

namespace acebound::exact {

/// An estimate of a minimum that is not biased upwards, with its noise.
struct Margin {
  double centre = 0;
  double variance = 0;
  double jump = 0;  ///< the most that one more observation could lower it

  /// Wilson's limit: the distance d below the centre has d^2 = z^2 (variance + jump d).
  [[nodiscard]] double lower_limit(double z) const;
  /// The z whose limit is 0, or 0 if the centre is not positive.
  [[nodiscard]] double z_above_zero() const;
};

/// Confidence limits for minima. A dual solution gives a bound that is linear in the data and valid
/// for all data. Choosing it on one half of the sample and applying it to the other removes the
/// inward bias that choosing the best formula has at kinks and in small strata.
class Confidence {
 public:
  /// `program` has been fitted.
  explicit Confidence(Program& program);

  [[nodiscard]] Margin margin(const Functional& functional,
                              const std::vector<Constraint>& constraints);

 private:
  struct Fold {
    Laws training;
    std::vector<std::vector<double>> held_out;  ///< by stratum, each node's mass
  };

  void add_fold(std::vector<double> held_out);
  void smooth(std::vector<Frequencies>& training) const;
  void add_block_gradient(Sensitivity& sensitivity) const;
  [[nodiscard]] Margin noise(const Sensitivity& sensitivity) const;

  Program* program_;
  std::vector<Frequencies> whole_;
  std::vector<Fold> folds_;
};

/// The critical value for one end of an interval, allowing for few rows or clusters.
[[nodiscard]] double critical_value(const Sample& sample, double level);

}  // namespace acebound::exact
