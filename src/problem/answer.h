#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/interval.h"

namespace acebound {

enum class Status : std::uint8_t { ok, falsified, unconverged };
enum class Method : std::uint8_t { identified, closed_form, exact, adversarial };

/// What is known of the distance between the reported and the sharp bounds.
enum class Guarantee : std::uint8_t {
  sharp,      ///< proved sharp
  valid,      ///< proved to contain the sharp bounds
  estimated,  ///< estimated by search
};

/// A model is called falsified below this p-value.
inline constexpr double falsification_level = 0.001;

/// The test of the graph and the assumptions against the data.
struct FitTest {
  double statistic = 0;
  double p_value = 1;
  std::string constraint;  ///< the constraint under most strain; empty if none is testable
};

/// The generator at the end of one stage of a search.
struct SearchStep {
  int step = 0;
  double effect = 0;
  double misfit = 0;
};

/// How one adversarial search ended.
struct SearchReport {
  double uncorrected = 0;  ///< the extreme generator's own effect
  double misfit = 0;       ///< its distance from the data under the critic
  double gap = 0;          ///< what the best single units could still add to the effect
  int steps = 0;
  bool converged = true;
  std::vector<SearchStep> trace;
};

/// The bounds at one treatment value. An end may be infinite, never NaN.
struct Effect {
  double to = 0;
  Interval bounds;
  Interval confidence;
  /// The effects of the most extreme models found, where they fall short of proved bounds.
  std::optional<Interval> attained;
  std::optional<SearchReport> lower_search;
  std::optional<SearchReport> upper_search;
};

/// What a route says to one query.
struct Answer {
  Status status = Status::ok;
  Method method = Method::adversarial;
  Guarantee guarantee = Guarantee::estimated;
  std::string explanation;  ///< the route, in a sentence
  std::string formula;      ///< where the effect is identified
  std::vector<std::string> notes;
  FitTest fit;
  std::vector<Effect> effects;  ///< one for each `Query::to`; empty when falsified
  /// The assumptions that the answer rests on, defaults included. The planner fills this.
  std::vector<std::string> assumptions;
  /// What the bounds say of the effect's sign, in plain words. The planner fills this.
  std::string conclusion;
};

}  // namespace acebound
