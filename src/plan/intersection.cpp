#include "plan/intersection.h"

#include <algorithm>
#include <cmath>

#include "estimate/manski.h"
#include "inference/sampling.h"

namespace acebound::plan {
namespace {

/// An upper bound and its confidence limit. A lower one is negated.
struct End {
  double bound = 0;
  double limit = 0;
  bool is_point = false;

  [[nodiscard]] double margin() const { return std::isinf(bound) ? 0 : limit - bound; }
};

End upper_end(const Effect& effect) {
  return {.bound = effect.bounds.high,
          .limit = effect.confidence.high,
          .is_point = effect.bounds.width() == 0};
}

End lower_end(const Effect& effect) {
  return {.bound = -effect.bounds.low,
          .limit = -effect.confidence.low,
          .is_point = effect.bounds.width() == 0};
}

/// Taking the better of two noisy limits would double the risk where they tie, so there each gets
/// half of it.
double joint_limit(End first, End second, double level, double degrees) {
  if (second.bound < first.bound) {
    std::swap(first, second);
  }
  if (first.margin() == 0 || second.margin() == 0) {
    return std::min(first.limit, second.limit);
  }
  const double halved =
      student_quantile(1 - ((1 - level) / 4), degrees) / student_quantile((1 + level) / 2, degrees);
  const double shared =
      std::min(first.bound + (halved * first.margin()), second.bound + (halved * second.margin()));
  return second.bound - second.margin() > first.bound ? std::min(first.limit, shared) : shared;
}

/// The standard errors by which a lower bound passes an upper one, however the two are correlated.
double overshoot(const End& lower, const End& upper, double level, double degrees) {
  // The end of an interval may have a one-sided margin, which hides a larger error.
  const auto error = [&](const End& end) {
    return end.margin() /
           student_quantile(end.is_point ? (1 + level) / 2 : std::max(level, 0.501), degrees);
  };
  const double gap = -lower.bound - upper.bound;
  const double rounding = 1e-9 * (std::abs(lower.bound) + std::abs(upper.bound));
  return gap > rounding ? gap / (error(lower) + error(upper)) : 0;
}

Interval clamped(const Interval& interval, const Interval& to) {
  return {.low = std::clamp(interval.low, to.low, to.high),
          .high = std::clamp(interval.high, to.low, to.high)};
}

/// Moves the bounds into `allowed`. If they lay wholly outside, the margin moves along with them.
void move_into(Effect& effect, const Interval& allowed) {
  const Interval before = effect.bounds;
  effect.bounds = clamped(before, allowed);
  if (effect.bounds.high > before.high) {
    effect.confidence.high += effect.bounds.high - before.high;
  }
  if (effect.bounds.low < before.low) {
    effect.confidence.low += effect.bounds.low - before.low;
  }
  if (effect.attained) {
    effect.attained = clamped(*effect.attained, effect.bounds);
  }
}

}  // namespace

void record_test(Answer& answer, const FitTest& test) {
  if (!test.constraint.empty() &&
      (answer.fit.constraint.empty() || test.p_value < answer.fit.p_value)) {
    answer.fit = test;
  }
  if (test.p_value < falsification_level) {
    answer.status = Status::falsified;
    answer.effects.clear();
  }
}

FitTest intersect_answers(Answer& answer, const Answer& outer, const Sample& sample, double level,
                          const std::string& constraint) {
  const double degrees = error_degrees(sample);
  double worst = 0;
  for (std::size_t index = 0; index < answer.effects.size(); ++index) {
    Effect& effect = answer.effects[index];
    const Effect& limit = outer.effects[index];
    worst = std::max({worst, overshoot(lower_end(effect), upper_end(limit), level, degrees),
                      overshoot(lower_end(limit), upper_end(effect), level, degrees)});
    Effect moved = effect;
    move_into(moved, limit.bounds);
    Effect shifted = moved;
    shifted.bounds = {.low = std::min(effect.bounds.low, moved.bounds.low),
                      .high = std::max(effect.bounds.high, moved.bounds.high)};
    moved.confidence = {
        .low = std::min(-joint_limit(lower_end(shifted), lower_end(limit), level, degrees),
                        moved.bounds.low),
        .high = std::max(joint_limit(upper_end(shifted), upper_end(limit), level, degrees),
                         moved.bounds.high)};
    effect = moved;
  }
  if (worst == 0) {
    return {};
  }
  worst = std::min(worst, 1e50);
  const double trials = 2 * static_cast<double>(answer.effects.size());
  return {.statistic = worst * worst,
          .p_value = std::min(1.0, trials * student_upper_tail(worst, degrees)),
          .constraint = constraint};
}

bool may_divide_by_negative(const Problem& problem, const Query& query) {
  return query.kind == QueryKind::ratio && problem.limits(problem.outcome).low < 0;
}

void keep_possible(Answer& answer, const Problem& problem, const Query& query) {
  for (Effect& effect : answer.effects) {
    const Interval possible = estimate::possible_effects(problem, query, effect.to);
    // A ratio's limits take its denominator to be positive, which only its bounds can show.
    const bool is_undefined =
        may_divide_by_negative(problem, query) && effect.bounds.is_whole_line();
    if (possible.low <= possible.high && !is_undefined) {
      move_into(effect, possible);
      effect.confidence = clamped(effect.confidence, possible);
    }
  }
}

bool is_point(const Answer& answer) {
  return !answer.effects.empty() && std::ranges::all_of(answer.effects, [](const Effect& effect) {
    return effect.bounds.width() == 0;
  });
}

}  // namespace acebound::plan
