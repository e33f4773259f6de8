#include "adversarial/ladder.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <tuple>

namespace acebound::adversarial {
namespace {

/// A finer critic must gain this share of the bounds' width, or of a standard error, to be worth
/// its noise.
constexpr double least_gain = 4e-3;
constexpr double least_gain_in_errors = 0.1;
/// A gain may show only a step later, as when an instrument's direction turns within a stratum.
constexpr int patience = 2;
/// In standard errors; see `cautious`.
constexpr double caution = 3;
/// Critics are compared on rows for about this many candidates of the coarsest one.
constexpr double panel_candidates = 2e5;
constexpr Interval panel_rows = {.low = 1000, .high = 5000};
constexpr int max_knots = 17;
constexpr int max_joint_knots = 9;
constexpr int max_levels = 32;
constexpr int max_strata = 256;

/// Critics are ranked by their confidence limits, or the luckiest of the noisy ones would win.
double cautious(const Ladder::Rung& rung) {
  return rung.screened.held_out + (caution * rung.screened.standard_error);
}

/// Makes one aspect finer; false if it cannot be.
using Refinement = bool (*)(const Model&, Resolution&);

bool reads_knots(const Model& model) {
  return std::ranges::any_of(model.comparers(), [&](const auto& comparer) {
    const Claim claim = comparer->constraint().claim;
    const auto has_knots = [&](int variable) {
      return !reads_each_level(model.problem().variable(variable)) &&
             (claim == Claim::limited_odds ||
              (claim == Claim::independent && has_free_form(model.problem(), variable)));
    };
    return claim == Claim::rising_law ||
           std::ranges::any_of(comparer->constraint().independence.responses, has_knots);
  });
}

bool more_strata(const Model& model, Resolution& resolution) {
  resolution.strata *= 2;
  return resolution.strata <= model.growth() * max_strata &&
         !std::ranges::all_of(model.comparers(), &Comparer::has_exact_strata);
}

bool more_levels(const Model& model, Resolution& resolution) {
  resolution.levels = resolution.levels < 8 ? resolution.levels + 2 : resolution.levels * 3 / 2;
  return resolution.levels <= model.growth() * max_levels &&
         !std::ranges::all_of(model.comparers(), &Comparer::has_exact_levels);
}

bool more_knots(const Model& model, Resolution& resolution) {
  resolution.knots = (2 * resolution.knots) - 1;
  return resolution.knots <= model.growth() * (resolution.joint ? max_joint_knots : max_knots) &&
         reads_knots(model);
}

/// A polynomial's best unit need not be a vertex once its sites are read together.
bool read_jointly(const Model& model, Resolution& resolution) {
  return std::ranges::none_of(model.blueprint().equations, &Equation::degree) &&
         !std::exchange(resolution.joint, true) && resolution.knots <= max_joint_knots &&
         reads_knots(model);
}

class Climber {
 public:
  Climber(const Model& model, const Objective& objective, std::span<const Side> wanted,
          Control& control)
      : model_(&model), objective_(&objective), wanted_(wanted), control_(&control) {}

  Ladder climb() {
    const std::shared_ptr<Arena> first = arena_at(current_);
    // One rung alone leaves threads idle, so they get ready for what comes after it.
    control_->for_each(2, [&](std::size_t task) {
      if (task == 0) {
        choose_panel();
        // Gains are judged against the width, which takes both sides.
        keep_if_tighter(train(first, held_out_sides(sides)), sides);
      } else {
        look_ahead();
      }
    });
    ladder_.is_cramped = ladder_.most_strained->is_cramped();
    for (bool rose = true; rose;) {
      rose = false;
      for (const Refinement refine : {more_strata, more_levels, more_knots, read_jointly}) {
        rose = follow(refine) || rose;
      }
    }
    separate_causes();
    return ladder_;
  }

  Ladder stand_on(const std::array<Resolution, 2>& resolutions) {
    if (!model_->blueprint().separations.empty()) {
      choose_panel();
    }
    if (wanted_.size() == 1 || resolutions[0] == resolutions[1]) {
      ladder_.best = train(resolutions.at(index_of(wanted_.front())), wanted_);
    } else {
      control_->for_each(sides.size(), [&](std::size_t side) {
        ladder_.best.at(side) =
            train(resolutions.at(side), std::span(sides).subspan(side, 1)).at(side);
      });
    }
    separate_causes();
    return ladder_;
  }

 private:
  using Rungs = std::array<Ladder::Rung, 2>;

  void look_ahead() const {
    model_->prepare_influence(*control_);
    Resolution trial = current_;
    for (int step = 0; step < patience && more_strata(*model_, trial); ++step) {
      for (const auto& comparer : model_->comparers()) {
        std::ignore = comparer->at(trial.levels, trial.strata, *control_);
      }
    }
  }

  /// Every critic is screened on the same rows, so that their differences have little noise.
  void choose_panel() {
    const std::vector<double>& weights = model_->sample().weights;
    if (static_cast<double>(weights.size()) <= panel_rows.low ||
        (model_->comparers().empty() && model_->blueprint().separations.empty())) {
      panel_ = weights;
      return;
    }
    const double rows =
        panel_candidates / Generator(*model_, *objective_, current_.knots).mean_candidates();
    panel_ =
        thin(weights, static_cast<std::size_t>(std::clamp(rows, panel_rows.low, panel_rows.high)));
  }

  [[nodiscard]] std::shared_ptr<Arena> arena_at(const Resolution& resolution) const {
    return std::make_shared<Arena>(*model_, *objective_, resolution, *control_);
  }

  /// A critic that checks only identified laws needs no folds.
  [[nodiscard]] std::span<const Side> held_out_sides(std::span<const Side> own) const {
    return model_->comparers().empty() ? own.first(0) : own;
  }

  [[nodiscard]] Rungs train(const Resolution& resolution, std::span<const Side> own) const {
    return train(arena_at(resolution), held_out_sides(own));
  }

  /// Fits the arena, and trains and screens critics for the sides in `own`.
  [[nodiscard]] Rungs train(const std::shared_ptr<Arena>& arena, std::span<const Side> own) const {
    arena->fit(*control_);
    Rungs rungs;
    rungs[0].arena = rungs[1].arena = arena;
    std::vector<Challenge> challenges(own.size());
    control_->for_each(own.size(), [&](std::size_t index) {
      challenges[index] = {.side = own[index],
                           .multipliers = {},
                           .held_out = arena->cross_fit(own[index], *control_),
                           .target = arena->best_fit().imbalance};
    });
    const std::vector<Score> scores =
        own.empty() || panel_.empty()
            ? std::vector<Score>(own.size())
            : screen_rows(arena->generator(), arena->critic(), panel_, challenges, *control_);
    for (std::size_t index = 0; index < own.size(); ++index) {
      rungs.at(index_of(own[index])).held_out = std::move(challenges[index].held_out);
      rungs.at(index_of(own[index])).screened = scores[index];
    }
    return rungs;
  }

  /// The last rung. Where it fails, the bounds stay those of merged causes, which are valid.
  void separate_causes() {
    if (model_->blueprint().separations.empty()) {
      return;
    }
    const std::shared_ptr<const Arena> relaxed = ladder_.best.at(index_of(wanted_.back())).arena;
    const auto summits = find_summits(*relaxed, *control_);
    for (const std::size_t side : wanted_ | std::views::transform(index_of)) {
      if (const std::optional<Summit>& summit = summits.at(side)) {
        const std::shared_ptr<Arena> arena = arena_at(relaxed->resolution());
        // Free of its tether, the generator shows whether any direction still leads outwards.
        arena->linearise({.laws = summit->tangent.laws, .stiffness = 0});
        Ladder::Rung rung = train(arena, std::span(sides).subspan(side, 1)).at(side);
        rung.summit = summit;
        Ladder::Rung& best = ladder_.best.at(side);
        if (arena->critic().is_saturated() || cautious(rung) < cautious(best)) {
          best = std::move(rung);
        }
      }
    }
  }

  /// The arenas of up to `count` further steps that have not been tried.
  std::vector<std::shared_ptr<Arena>> next_arenas(Refinement refine, Resolution& trial, int count) {
    std::vector<std::shared_ptr<Arena>> arenas;
    for (int step = 0; step < count && refine(*model_, trial); ++step) {
      if (tried_.insert(trial).second) {
        std::shared_ptr<Arena> arena = arena_at(trial);
        ladder_.is_cramped = ladder_.is_cramped || (arena->is_playable() && arena->is_cramped());
        if (!arena->is_playable() || arena->is_cramped()) {
          break;
        }
        arenas.push_back(std::move(arena));
      }
    }
    return arenas;
  }

  /// Steps that patience would take in any case are trained together.
  bool follow(Refinement refine) {
    bool rose = false;
    Resolution trial = current_;
    const auto is_costly = [](const Ladder::Rung& rung) { return rung.arena->is_costly(); };
    for (int left = patience; left > 0 && std::ranges::none_of(ladder_.best, is_costly);) {
      const std::vector<std::shared_ptr<Arena>> arenas = next_arenas(refine, trial, left);
      std::vector<Rungs> trained(arenas.size());
      control_->for_each(arenas.size(), [&](std::size_t index) {
        trained[index] = train(arenas[index], wanted_);
      });
      left = std::ssize(arenas) < left ? 0 : left;
      for (const Rungs& rungs : trained) {
        --left;
        if (keep_if_tighter(rungs, wanted_)) {
          current_ = rungs[0].arena->resolution();
          rose = true;
          left = patience;
        }
      }
    }
    return rose;
  }

  /// Whether the rungs tighten the bound of any side in `own`.
  bool keep_if_tighter(const Rungs& rungs, std::span<const Side> own) {
    const std::shared_ptr<const Arena>& arena = rungs[0].arena;
    const double strain = arena->best_fit().misfit / std::max(arena->critic().size(), 1);
    if (!ladder_.most_strained || strain > strain_) {
      ladder_.most_strained = arena;
      strain_ = strain;
    }
    const double width = ladder_.best[0].screened.held_out + ladder_.best[1].screened.held_out;
    bool tightens = false;
    for (const std::size_t side : own | std::views::transform(index_of)) {
      Ladder::Rung& best = ladder_.best.at(side);
      if (!best.arena ||
          cautious(rungs.at(side)) <
              cautious(best) - std::max(least_gain * width,
                                        least_gain_in_errors * best.screened.standard_error)) {
        best = rungs.at(side);
        tightens = true;
      }
    }
    return tightens;
  }

  const Model* model_;
  const Objective* objective_;
  std::span<const Side> wanted_;
  Control* control_;
  std::vector<double> panel_;  ///< empty where no critics are compared
  Resolution current_;
  std::set<Resolution> tried_;
  Ladder ladder_;
  double strain_ = 0;
};

}  // namespace

Ladder climb(const Model& model, const Objective& objective, std::span<const Side> wanted,
             Control& control) {
  return Climber(model, objective, wanted, control).climb();
}

Ladder stand_on(const std::array<Resolution, 2>& resolutions, const Model& model,
                const Objective& objective, std::span<const Side> wanted, Control& control) {
  return Climber(model, objective, wanted, control).stand_on(resolutions);
}

}  // namespace acebound::adversarial
