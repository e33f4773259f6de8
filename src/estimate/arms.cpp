#include "estimate/arms.h"

#include <algorithm>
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

Flags rows_in(const Problem& problem, const Query& query) {
  Flags rows = rows_of(problem, {});
  if (query.subgroup) {
    std::ranges::copy(query.subgroup->has_row, rows.begin());
  }
  return rows;
}

ByRow filled_outcome(const Problem& problem, double fill) {
  return [values = problem.variable(problem.outcome).values.data(), fill](Eigen::Index row) {
    return std::isnan(values[row]) ? fill : values[row];
  };
}

double outcome_spread(const Problem& problem) {
  return deviation(*problem.sample, view(problem.variable(problem.outcome).values),
                   finite_limits(problem).low);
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
    const ByRow low = filled_outcome(problem, limits.low);
    const ByRow high = filled_outcome(problem, limits.high);
    if (*arm.among == arm.value) {
      return {.low = mean_among(sample, low, group), .high = mean_among(sample, high, group)};
    }
    // Everyone outside the group took the value, and shows its outcome.
    const auto outside = [&](const ByRow& outcome) {
      return mean_by_row(sample, [&](Eigen::Index row) { return group[row] ? 0 : outcome(row); });
    };
    const Bracket inside = whole({.value = arm.value, .among = {}}) -
                           Bracket{.low = outside(low), .high = outside(high)};
    const Estimate size = share_of(sample, group);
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
