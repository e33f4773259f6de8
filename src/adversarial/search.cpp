#include "adversarial/search.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "adversarial/ladder.h"
#include "adversarial/scoring.h"
#include "inference/sampling.h"

namespace acebound::adversarial {
namespace {

/// A distance from the data below this is within the engine's precision, whatever the sample size.
constexpr double misfit_precision = 2e-3;
/// The share of the scale that single units may still gain on a converged generator.
constexpr double max_gap = 5e-3;
/// A critic that gains this many standard errors also gives the better confidence limit.
constexpr double clear_gain = 8;

Challenge unaided_challenge(Side side) {
  return {.side = side, .multipliers = {}, .held_out = {}, .target = {}, .temperature = 1e-300};
}

Estimate estimate(Side side, const Score& score, bool follows_sample) {
  return {.value = sign_of(side) * (follows_sample ? score.in_sample : score.held_out),
          .cautious = sign_of(side) * std::max(score.in_sample, score.held_out),
          .standard_error = score.standard_error,
          .largest_step = score.largest_step,
          .outcome_from = score.outcome_from};
}

Bounds search_unaided(const Model& model, const Objective& objective, Control& control) {
  const Generator generator(model, objective, 0);
  const std::vector<Score> scores =
      score_rows(generator, Critic(generator), nullptr,
                 {unaided_challenge(Side::lower), unaided_challenge(Side::upper)}, control);
  Bounds bounds;
  for (const Side side : sides) {
    Bound& bound = bounds.by_side.at(index_of(side));
    bound.unaided = bound.best = estimate(side, scores[index_of(side)], true);
    bound.report.uncorrected = bound.best.value;
    bound.report.trace = {{.step = 0, .effect = bound.best.value, .misfit = 0}};
  }
  return bounds;
}

SearchReport report_on(const Arena& arena, const Equilibrium& result, Side side) {
  SearchReport report;
  report.uncorrected = sign_of(side) * result.payoff;
  report.misfit = std::sqrt(result.misfit);
  report.gap = result.gap;
  report.steps = result.steps;
  report.converged =
      result.converged && arena.best_fit().converged && result.gap <= max_gap * arena.scale();
  for (const SearchStep& stage : result.trace) {
    report.trace.push_back({.step = stage.step,
                            .effect = sign_of(side) * stage.effect,
                            .misfit = std::sqrt(stage.misfit)});
  }
  return report;
}

/// Finishes the wanted sides that chose this arena, in one pass over the rows.
void finish(const Ladder& ladder, const Arena& arena, std::span<const Side> wanted, Bounds& bounds,
            Control& control) {
  std::vector<Side> own;
  std::ranges::copy_if(wanted, std::back_inserter(own), [&](Side side) {
    return ladder.best.at(index_of(side)).arena.get() == &arena;
  });
  std::vector<Challenge> challenges(own.size());
  control.for_each(own.size(), [&](std::size_t index) {
    const Side side = own[index];
    const Equilibrium result = arena.search(side, control);
    bounds.by_side.at(index_of(side)).report = report_on(arena, result, side);
    challenges[index] = {.side = side,
                         .multipliers = result.multipliers,
                         .held_out = ladder.best.at(index_of(side)).held_out,
                         .target = arena.best_fit().imbalance,
                         .temperature = arena.temperature()};
  });
  const std::vector<Score> scores =
      score_rows(arena.generator(), arena.critic(), &arena.anchors(), challenges, control);
  for (std::size_t index = 0; index < own.size(); ++index) {
    const Side side = own[index];
    Bound& bound = bounds.by_side.at(index_of(side));
    Score score = scores[index];
    if (const std::optional<Summit>& summit = ladder.best.at(index_of(side)).summit) {
      // At a corner the tangent is ill conditioned, and can cut off the generator that it came
      // from.
      score.in_sample = std::max(score.in_sample, summit->value);
      bound.tangent = summit->tangent;
    }
    bound.best = estimate(side, score, arena.critic().is_saturated());
    bound.resolution = arena.resolution();
  }
}

/// Adds the bounds that need no critic, unless the critics' are clearly better.
void compare_with_unaided(const Ladder& ladder, const Model& model, const Objective& objective,
                          std::span<const Side> wanted, Bounds& bounds, Control& control) {
  const auto is_clear = [&](Side side) {
    const Bound& bound = bounds.by_side.at(index_of(side));
    const double gain =
        ladder.best.at(index_of(side)).arena->unaided(side) - (sign_of(side) * bound.best.cautious);
    return bound.report.converged &&
           gain > clear_gain * (bound.best.standard_error + bound.best.largest_step);
  };
  if (std::ranges::all_of(wanted, is_clear)) {
    return;
  }
  const Bounds unaided = search_unaided(model, objective, control);
  for (const Side side : wanted) {
    Bound& bound = bounds.by_side.at(index_of(side));
    const Estimate& own = bound.unaided.emplace(unaided.by_side.at(index_of(side)).best);
    if (sign_of(side) * (bound.best.value - own.value) > 0) {
      bound.best.value = own.value;
    }
  }
}

/// Under a true model the best score of any critic has a mean of at least zero. Critics trained to
/// drive it below that are scored on rows they have not seen.
FitTest test_fit(const Arena& arena, Control& control) {
  const Equilibrium& fit = arena.best_fit();
  const std::vector<Term>& terms = arena.critic().terms();
  if (terms.empty()) {
    return {};
  }
  const auto strain = [&](const Term& term) {
    return -fit.multipliers.segment(term.first, term.size())
                .dot(fit.imbalance.segment(term.first, term.size()));
  };
  FitTest test{.constraint = std::ranges::max_element(terms, {}, strain)->text};
  if (!fit.converged || std::sqrt(fit.misfit) < misfit_precision) {
    return test;
  }
  const Challenge challenge{.side = std::nullopt,
                            .multipliers = fit.multipliers,
                            .held_out = arena.cross_fit_misfit(control),
                            .target = Eigen::VectorXd::Zero(arena.critic().size()),
                            .temperature = 1};
  const Score score =
      score_rows(arena.generator(), arena.critic(), &arena.anchors(), {challenge}, control).front();
  // Each fold trains the others' critics, which can double the variance of the mean. The floor is
  // what one more observation could change.
  const double size = arena.generator().model().sample().effective_size();
  const double error = std::hypot(std::numbers::sqrt2 * score.standard_error,
                                  fit.multipliers.lpNorm<Eigen::Infinity>() / size);
  test.statistic = std::max(-score.held_out / error, 0.0);
  test.p_value =
      test.statistic > 0
          ? student_upper_tail(test.statistic, error_degrees(arena.generator().model().sample()))
          : 1;
  return test;
}

bool has_unbounded_end(const Model& model, const Bounds& bounds) {
  return std::ranges::any_of(
      bounds.by_side, [&](const Bound& bound) { return model.is_unbounded(bound.best.value); });
}

}  // namespace

Bounds search(const Model& model, const Objective& objective, const Bounds* pilot, Control& control,
              std::span<const Side> wanted) {
  if (!model.has_constraints()) {
    return search_unaided(model, objective, control);
  }
  // The stand-ins for infinite ends are too far out for a critic to work with.
  if (!model.problem().limits(model.problem().outcome).is_finite()) {
    if (Bounds bounds = search_unaided(model, objective, control);
        has_unbounded_end(model, bounds)) {
      return bounds;
    }
  }
  const auto resolution = [&](Side side) {
    return pilot != nullptr ? pilot->by_side.at(index_of(side)).resolution : std::nullopt;
  };
  const auto first = resolution(wanted.front());
  const auto last = resolution(wanted.back());
  const Ladder ladder = first && last ? stand_on({*first, *last}, model, objective, wanted, control)
                                      : climb(model, objective, wanted, control);
  const auto arena_of = [&](Side side) { return ladder.best.at(index_of(side)).arena; };
  Bounds bounds;
  control.for_each(wanted.size() + 1, [&](std::size_t task) {
    if (task == wanted.size()) {
      const bool is_tested = ladder.most_strained && wanted.size() == sides.size();
      bounds.fit = is_tested ? test_fit(*ladder.most_strained, control) : FitTest();
    } else if (task == 0 || arena_of(wanted[task]) != arena_of(wanted.front())) {
      finish(ladder, *arena_of(wanted[task]), wanted, bounds, control);
    }
  });
  for (Bound& bound : bounds.by_side) {
    bound.report.converged =
        bound.report.converged && !ladder.is_cramped && (pilot == nullptr || !pilot->is_cramped);
  }
  bounds.is_cramped = ladder.is_cramped;
  compare_with_unaided(ladder, model, objective, wanted, bounds, control);
  return bounds;
}

}  // namespace acebound::adversarial
