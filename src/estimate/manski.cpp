#include "estimate/manski.h"

#include <algorithm>

#include "estimate/cells.h"

namespace acebound::estimate {
namespace {

double times(double left, double right) { return left == 0 || right == 0 ? 0 : left * right; }

Interval scaled(const Interval& slope, double step) {
  return product(slope, {.low = step, .high = step});
}

Bracket averaged(const Problem& problem, const UnitBounds& units, const Flags& rows) {
  const Sample& sample = *problem.sample;
  const double unseen =
      unseen_error(problem, cells_of(sample, {}), rows.cast<double>() / share(sample, rows));
  Bracket bracket{.low = mean_among(sample, units.low, rows),
                  .high = mean_among(sample, units.high, rows)};
  bracket.low.unseen = unseen;
  bracket.high.unseen = unseen;
  return bracket;
}

/// A unit's two outcomes are tied to its own and to each other by limits on their differences, so
/// the tighter of the direct and the indirect limit is attained.
UnitBounds unit_effects(const Problem& problem, double from, double to) {
  const UnitBounds before = unit_outcomes(problem, from);
  const UnitBounds after = unit_outcomes(problem, to);
  const Interval direct = scaled(total_slope(problem, problem.treatment), to - from);
  return {.low = (after.low - before.high).max(direct.low),
          .high = (after.high - before.low).min(direct.high)};
}

}  // namespace

Interval product(const Interval& left, const Interval& right) {
  const auto [low, high] = std::minmax({times(left.low, right.low), times(left.low, right.high),
                                        times(left.high, right.low), times(left.high, right.high)});
  return {.low = low, .high = high};
}

Interval total_slope(const Problem& problem, int cause, int held) {
  std::vector<Interval> slopes(problem.diagram.size(), {.low = 0, .high = 0});
  slopes[cause] = {.low = 1, .high = 1};
  for (int child = cause + 1; child <= problem.outcome; ++child) {
    for (const int parent : child == held ? VariableSet{} : problem.diagram.parents[child]) {
      const Interval part = product(slopes[parent], problem.assumptions.slope(parent, child));
      slopes[child] = {.low = slopes[child].low + part.low, .high = slopes[child].high + part.high};
    }
  }
  return slopes[problem.outcome];
}

Interval possible_effects(const Problem& problem, const Query& query, double to) {
  const Interval limits = problem.limits(problem.outcome);
  if (query.kind == QueryKind::mean) {
    return limits;
  }
  const Interval change = scaled(total_slope(problem, problem.treatment), to - query.from);
  if (query.kind != QueryKind::ratio) {
    return change.within({.low = -limits.width(), .high = limits.width()});
  }
  Interval ratio{.low = change.low >= 0 ? 1 : -infinity, .high = change.high <= 0 ? 1 : infinity};
  if (limits.low >= 0) {
    ratio = ratio.within({.low = limits.low / limits.high,
                          .high = limits.low > 0 ? limits.high / limits.low : infinity});
  }
  return ratio;
}

UnitBounds unit_outcomes(const Problem& problem, double value) {
  const Interval limits = problem.limits(problem.outcome);
  const Interval slope = total_slope(problem, problem.treatment);
  const std::vector<double>& taken = problem.variable(problem.treatment).values;
  UnitBounds units{.low = filled_outcome(problem, limits.low),
                   .high = filled_outcome(problem, limits.high)};
  for (Eigen::Index row = 0; row < units.low.size(); ++row) {
    const Interval change = scaled(slope, value - taken[row]);
    units.low[row] = std::max(units.low[row] + change.low, limits.low);
    units.high[row] = std::min(units.high[row] + change.high, limits.high);
  }
  return units;
}

std::vector<Effect> manski_effects(const Problem& problem, const Query& query, Control& control) {
  if (query.kind == QueryKind::mean || query.kind == QueryKind::ratio) {
    const Arms arms = [&](const Arm& arm) {
      return averaged(problem, unit_outcomes(problem, arm.value), rows_of(problem, arm));
    };
    return effects_of(problem, arms, query, control);
  }
  std::vector<Effect> effects;
  for (const double to : query.to) {
    control.checkpoint();
    const Arm arm{.value = to,
                  .among = query.kind == QueryKind::att ? std::optional(to) : std::nullopt};
    const Bracket bracket =
        averaged(problem, unit_effects(problem, query.from, to), rows_of(problem, arm));
    effects.push_back(effect_of(*problem.sample, bracket, query.level));
    effects.back().to = to;
  }
  return effects;
}

}  // namespace acebound::estimate
