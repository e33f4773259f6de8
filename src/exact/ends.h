#pragma once

#include <optional>

#include "exact/confidence.h"

namespace acebound::exact {

/// The lower end of a target's bounds.
struct End {
  double bound = 0;                ///< proved
  std::optional<double> attained;  ///< by the best model found, if any
  double confidence_limit = 0;
};

/// Finds ends of targets on a fitted program.
class EndFinder {
 public:
  /// With no `confidence`, each confidence limit is the bound itself.
  EndFinder(Program& program, const Question& question, Confidence* confidence, double z)
      : program_(&program), question_(&question), confidence_(confidence), z_(z) {}

  /// The lower end of `sign` times the target.
  [[nodiscard]] End lowest(const Target& target, double sign, const Budget& budget);

  /// Whether some bound so far lay further inside its unbiased estimate than noise explains.
  [[nodiscard]] bool leans_inwards() const { return leans_inwards_; }

 private:
  [[nodiscard]] Optimum minimum(const Functional& functional, const Budget& budget);
  [[nodiscard]] double lower_limit(const Functional& functional, const Optimum& optimum);
  [[nodiscard]] double plain_limit(const Functional& functional);
  void allow(double share);
  [[nodiscard]] End lowest_quotient(const Functional& numerator, const Functional& denominator,
                                    double floor, const Budget& budget);
  [[nodiscard]] double quotient_limit(const Functional& numerator, const Functional& denominator,
                                      double bound, double floor);

  Program* program_;
  const Question* question_;
  Confidence* confidence_;
  double z_;
  bool leans_inwards_ = false;
};

}  // namespace acebound::exact
