#include "estimate/manski.h"

#include <algorithm>

#include "estimate/cells.h"

namespace acebound::estimate {
namespace {

double times(double left, double right) { return left == 0 || right == 0 ? 0 : left * right; }

Interval scaled(const Interval& slope, double step) {
  return product(slope, {.low = step, .high = step});
}

Bracket means_among(const Sample& sample, const ByRow& low, const ByRow& high, const Flags& rows,
                    double unseen) {
  Bracket bracket{.low = mean_among(sample, low, rows), .high = mean_among(sample, high, rows)};
  bracket.low.unseen = unseen;
  bracket.high.unseen = unseen;
  return bracket;
}

/// A unit's two outcomes are tied to its own and to each other by limits on their differences, so
/// the tighter of the direct and the indirect limit is attained.
Bracket mean_effect(const Problem& problem, double from, double to, const Flags& rows,
                    double unseen) {
  const UnitOutcomes before(problem, from);
  const UnitOutcomes after(problem, to);
  const Interval direct = scaled(total_slope(problem, problem.treatment), to - from);
  Values lows(rows.size());
  Values highs(rows.size());
  for (Eigen::Index row = 0; row < rows.size(); ++row) {
    lows[row] = std::max(after.low(row) - before.high(row), direct.low);
    highs[row] = std::min(after.high(row) - before.low(row), direct.high);
  }
  return means_among(*problem.sample, std::cref(lows), std::cref(highs), rows, unseen);
}

}  // namespace

Interval product(const Interval& left, const Interval& right) {
  const auto [low, high] = std::minmax({times(left.low, right.low), times(left.low, right.high),
                                        times(left.high, right.low), times(left.high, right.high)});
  return {.low = low, .high = high};
}

Interval quotient(const Interval& above, const Interval& below) {
  return below.low > 0 ? product(above, {.low = 1 / below.high, .high = 1 / below.low})
                       : Interval{};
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

UnitOutcomes::UnitOutcomes(const Problem& problem, double value)
    : outcome_(problem.variable(problem.outcome).values.data()),
      taken_(problem.variable(problem.treatment).values.data()),
      value_(value),
      limits_(problem.limits(problem.outcome)),
      slope_(total_slope(problem, problem.treatment)) {}

ByRow UnitOutcomes::lows() const {
  return [units = *this](Eigen::Index row) { return units.low(row); };
}

ByRow UnitOutcomes::highs() const {
  return [units = *this](Eigen::Index row) { return units.high(row); };
}

Bracket averaged(const Problem& problem, const UnitOutcomes& units, const Flags& rows) {
  return means_among(*problem.sample, units.lows(), units.highs(), rows,
                     unseen_error_among(problem, rows));
}

std::vector<Effect> manski_effects(const Problem& problem, const Query& query, Control& control) {
  if (query.kind == QueryKind::mean || query.kind == QueryKind::ratio) {
    const Arms arms = [&](const Arm& arm) {
      return averaged(problem, UnitOutcomes(problem, arm.value), rows_of(problem, arm));
    };
    return effects_of(problem, arms, query, control);
  }
  std::vector<Effect> effects;
  std::optional<double> unseen;
  for (const double to : query.to) {
    control.checkpoint();
    const auto among = query.kind == QueryKind::att ? std::optional(to) : std::nullopt;
    const Flags rows = rows_of(problem, {.value = to, .among = among});
    if (among || !unseen) {
      unseen = unseen_error_among(problem, rows);
    }
    const Bracket bracket = mean_effect(problem, query.from, to, rows, *unseen);
    effects.push_back(effect_of(*problem.sample, bracket, query.level));
    effects.back().to = to;
  }
  return effects;
}

}  // namespace acebound::estimate
