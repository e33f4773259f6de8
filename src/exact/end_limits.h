#pragma once

#include "exact/confidence.h"
#include "exact/ends.h"

namespace acebound::exact {

/// Added to the critical value of a further limit, so that taking the best one costs a 95% interval
/// at most 0.16% at each end for each.
inline constexpr double second_look = 1;

/// Finds the confidence limits of ends.
class LimitFinder {
 public:
  /// The arguments outlive it.
  LimitFinder(Program& program, const Question& question, Confidence& confidence, double z)
      : program_(&program), question_(&question), confidence_(&confidence), z_(z) {}

  /// Each of `ends` that are still to come has the same claim on the time that is left.
  [[nodiscard]] double lower_limit(const End& end, std::size_t ends);

  /// Whether some bound so far lay further inside its unbiased estimate than noise explains.
  [[nodiscard]] bool leans_inwards() const { return leans_inwards_; }

 private:
  [[nodiscard]] double limit_of(const Functional& functional, const Optimum& optimum, bool plain);
  [[nodiscard]] double quotient_limit(const End& end, bool plain);

  Program* program_;
  const Question* question_;
  Confidence* confidence_;
  double z_;
  bool leans_inwards_ = false;
};

}  // namespace acebound::exact
