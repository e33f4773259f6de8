#pragma once

#include <array>
#include <optional>
#include <span>

#include "adversarial/critic.h"
#include "adversarial/model.h"
#include "adversarial/units.h"
#include "problem/answer.h"

namespace acebound::adversarial {

/// An estimated bound, in the objective's own sign.
struct Estimate {
  double value = 0;
  /// The centre of its confidence limit: further out where a critic may have fitted noise.
  double cautious = 0;
  double standard_error = 0;
  double largest_step = 0;  ///< as in `Influence`
  double outcome_from = 0;
};

struct Bound {
  Estimate best;
  /// With no critic: what the range and the frozen factors alone give. Left out where it is far
  /// wider.
  std::optional<Estimate> unaided;
  SearchReport report;
  std::optional<Resolution> resolution;  ///< of the critic behind `best`, if there is one
  std::optional<Tangent> tangent;
};

struct Bounds {
  std::array<Bound, 2> by_side;
  FitTest fit;
  bool is_cramped = false;  ///< as in `Ladder`
};

/// Runs the searches for one objective, and tests the fit. With the bounds of a like objective as
/// `pilot`, it takes their critics' resolutions and leaves the test to them. If only one side is
/// `wanted`, the other's bound means nothing, and there is no test.
[[nodiscard]] Bounds search(const Model& model, const Objective& objective, const Bounds* pilot,
                            Control& control, std::span<const Side> wanted = sides);

}  // namespace acebound::adversarial
