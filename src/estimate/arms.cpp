#include "estimate/arms.h"

#include <cmath>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace acebound::estimate {
namespace {

Effect ratio_effect(const Problem& problem, const Arms& arms, const Query& query, double to) {
  if (to == query.from) {
    return effect_of(*problem.sample, point(exactly(1)), query.level);
  }
  const Bracket below = arms({.value = query.from, .among = {}});
  if (problem.limits(problem.outcome).low < 0 && !(below.low.value > 0)) {
    return {};
  }
  return ratio_of(*problem.sample, arms({.value = to, .among = {}}), below, query.level);
}

}  // namespace

Flags rows_of(const Problem& problem, const Arm& arm) {
  const Variable& treatment = problem.variable(problem.treatment);
  if (!arm.among) {
    return Flags::Constant(std::ssize(treatment.values), true);
  }
  Flags rows = view(treatment.values) == *arm.among;
  if (!rows.any()) {
    throw Error(ErrorKind::data, "no row in the subgroup has " + in_quotes(treatment.name) +
                                     " at the level asked for, so nobody in it was treated");
  }
  return rows;
}

Values filled_outcome(const Problem& problem, double fill) {
  const auto outcome = view(problem.variable(problem.outcome).values);
  return outcome.isNaN().select(fill, outcome);
}

Interval finite_limits(const Problem& problem) {
  const Interval limits = problem.limits(problem.outcome);
  if (limits.is_finite()) {
    return limits;
  }
  const Interval seen = problem.variable(problem.outcome).observed_range();
  return {.low = std::isinf(limits.low) ? seen.low : limits.low,
          .high = std::isinf(limits.high) ? seen.high : limits.high};
}

Bracket reopened(const Problem& problem, Bracket bracket) {
  const Interval limits = problem.limits(problem.outcome);
  if (std::isinf(limits.low)) {
    bracket.low = exactly(-infinity);
  }
  if (std::isinf(limits.high)) {
    bracket.high = exactly(infinity);
  }
  return bracket;
}

Arms with_binary_groups(const Problem& problem, Arms whole) {
  return [&problem, whole = std::move(whole)](const Arm& arm) -> Bracket {
    if (!arm.among) {
      return whole(arm);
    }
    const Sample& sample = *problem.sample;
    const Flags group = rows_of(problem, arm);
    const Interval limits = problem.limits(problem.outcome);
    const Values low = filled_outcome(problem, limits.low);
    const Values high = filled_outcome(problem, limits.high);
    if (*arm.among == arm.value) {
      return {.low = mean_among(sample, low, group), .high = mean_among(sample, high, group)};
    }
    // Everyone outside the group took the value, and shows its outcome.
    const Bracket inside = whole({.value = arm.value, .among = {}}) -
                           Bracket{.low = mean_of(sample, group.select(0, low)),
                                   .high = mean_of(sample, group.select(0, high))};
    const Estimate size = mean_of(sample, group.cast<double>());
    return {.low = inside.low / size, .high = inside.high / size};
  };
}

Bracket contrast(const Arms& arms, const Query& query, double to) {
  const auto among = query.kind == QueryKind::att ? std::optional(to) : std::nullopt;
  if (query.kind == QueryKind::mean) {
    return arms({.value = to, .among = {}});
  }
  if (to == query.from) {
    return point(exactly(0));
  }
  const Bracket treated = arms({.value = to, .among = among});
  return treated - arms({.value = query.from, .among = among});
}

std::vector<Effect> effects_of(const Problem& problem, const Arms& arms, const Query& query,
                               Control& control) {
  std::optional<Bracket> reference;
  const Arms remembering = [&](const Arm& arm) {
    if (arm.among || arm.value != query.from) {
      return arms(arm);
    }
    return reference ? *reference : reference.emplace(arms(arm));
  };
  std::vector<Effect> effects;
  for (const double to : query.to) {
    control.checkpoint();
    effects.push_back(
        query.kind == QueryKind::ratio
            ? ratio_effect(problem, remembering, query, to)
            : effect_of(*problem.sample, contrast(remembering, query, to), query.level));
    effects.back().to = to;
  }
  return effects;
}

}  // namespace acebound::estimate
