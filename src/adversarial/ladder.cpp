#include "adversarial/ladder.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace acebound::adversarial {
namespace {

/// A finer critic must gain this share of the bounds' scale to be worth its noise.
constexpr double least_gain = 1.5e-3;
/// A gain may show only a step later, as when an instrument's direction turns within a stratum.
constexpr int patience = 2;
/// In standard errors; see `cautious`.
constexpr double caution = 3;
constexpr int max_knots = 17;
constexpr int max_joint_knots = 9;
constexpr int max_levels = 32;
constexpr int max_strata = 256;

/// Critics are ranked by their confidence limits, or the luckiest of the noisy ones would win.
double cautious(const Arena::HeldOut& held_out) {
  return held_out.bound + (caution * held_out.standard_error);
}

/// Makes one aspect finer; false if it cannot be.
using Refinement = bool (*)(const Model&, Resolution&);

bool reads_knots(const Model& model) {
  return std::ranges::any_of(model.comparers(), [&](const auto& comparer) {
    const Constraint& constraint = comparer->constraint();
    return std::ranges::any_of(constraint.independence.responses, [&](int variable) {
      return !reads_each_level(model.problem().variable(variable)) &&
             (constraint.claim == Claim::limited_odds ||
              (constraint.claim == Claim::independent && has_free_form(model.problem(), variable)));
    });
  });
}

bool more_strata(const Model& model, Resolution& resolution) {
  resolution.strata *= 2;
  return resolution.strata <= max_strata &&
         !std::ranges::all_of(model.comparers(), &Comparer::has_exact_strata);
}

bool more_levels(const Model& model, Resolution& resolution) {
  resolution.levels = resolution.levels < 8 ? resolution.levels + 2 : resolution.levels * 3 / 2;
  return resolution.levels <= max_levels &&
         !std::ranges::all_of(model.comparers(), &Comparer::has_exact_levels);
}

bool more_knots(const Model& model, Resolution& resolution) {
  resolution.knots = (2 * resolution.knots) - 1;
  return resolution.knots <= (resolution.joint ? max_joint_knots : max_knots) && reads_knots(model);
}

bool read_jointly(const Model& model, Resolution& resolution) {
  return !std::exchange(resolution.joint, true) && resolution.knots <= max_joint_knots &&
         reads_knots(model);
}

class Climber {
 public:
  Climber(const Model& model, const Objective& objective, Control& control)
      : model_(&model), objective_(&objective), control_(&control) {}

  Ladder run() {
    visit(std::make_shared<Arena>(*model_, *objective_, current_, *control_));
    for (bool rose = true; rose;) {
      rose = false;
      for (const Refinement refine : {more_strata, more_levels, more_knots, read_jointly}) {
        rose = follow(refine) || rose;
      }
    }
    if (!model_->blueprint().separations.empty()) {
      separate_causes();
    }
    return ladder_;
  }

 private:
  /// The last rung. Where it fails, the bounds stay those of merged causes, which are valid.
  void separate_causes() {
    const std::shared_ptr<const Arena> relaxed = ladder_.best.back().arena;
    const auto summits = find_summits(*relaxed, *control_);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (const std::optional<Summit>& summit = summits.at(side)) {
        const auto arena =
            std::make_shared<Arena>(*model_, *objective_, relaxed->resolution(), *control_);
        // Free of its tether, the generator shows whether any direction still leads outwards.
        arena->linearise({.laws = summit->tangent.laws, .stiffness = 0});
        arena->fit(*control_);
        const Arena::HeldOut held_out = arena->cross_fit(*control_).at(side);
        Ladder::Rung& best = ladder_.best.at(side);
        if (arena->critic().is_saturated() || cautious(held_out) < cautious(best.held_out)) {
          best = {.arena = arena, .summit = summit, .held_out = held_out};
        }
      }
    }
  }

  bool follow(Refinement refine) {
    bool rose = false;
    Resolution trial = current_;
    for (int failures = 0; failures < patience && refine(*model_, trial); ++failures) {
      if (!tried_.insert(trial).second) {
        continue;
      }
      const auto arena = std::make_shared<Arena>(*model_, *objective_, trial, *control_);
      if (!arena->is_playable()) {
        break;
      }
      if (visit(arena)) {
        current_ = trial;
        rose = true;
        failures = -1;
      }
    }
    return rose;
  }

  /// Whether the arena tightens either bound.
  bool visit(const std::shared_ptr<Arena>& arena) {
    arena->fit(*control_);
    const double size = std::max(arena->critic().size(), 1);
    const double strain = arena->best_fit().misfit / size;
    if (!ladder_.most_strained || strain > strain_) {
      ladder_.most_strained = arena;
      strain_ = strain;
    }
    const auto held_out =
        model_->comparers().empty() ? std::array<Arena::HeldOut, 2>() : arena->cross_fit(*control_);
    bool tightens = false;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      Ladder::Rung& best = ladder_.best.at(side);
      if (!best.arena ||
          cautious(held_out.at(side)) < cautious(best.held_out) - (least_gain * arena->scale())) {
        best = {.arena = arena, .summit = {}, .held_out = held_out.at(side)};
        tightens = true;
      }
    }
    return tightens;
  }

  const Model* model_;
  const Objective* objective_;
  Control* control_;
  Resolution current_;
  std::set<Resolution> tried_;
  Ladder ladder_;
  double strain_ = 0;
};

}  // namespace

Ladder climb(const Model& model, const Objective& objective, Control& control) {
  return Climber(model, objective, control).run();
}

}  // namespace acebound::adversarial
