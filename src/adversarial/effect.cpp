#include "adversarial/effect.h"

#include <algorithm>
#include <cmath>

#include "inference/sampling.h"
#include "support/error.h"

namespace acebound::adversarial {
namespace {

constexpr int max_ratio_rounds = 8;
constexpr double ratio_tolerance = 1e-3;

Objective make_objective(const Problem& problem, const Query& query, double to) {
  Objective objective;
  objective.to = to;
  if (query.kind != QueryKind::mean) {
    objective.from = query.from;
  }
  if (!query.subgroup && query.kind != QueryKind::att) {
    return objective;
  }
  const Sample& sample = *problem.sample;
  double share = 0;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    const bool counts =
        (!query.subgroup || query.subgroup->has_row[row]) &&
        (query.kind != QueryKind::att || problem.variable(problem.treatment).values[row] == to);
    objective.emphasis.push_back(counts ? 1 : 0);
    share += counts ? sample.weights[row] : 0;
  }
  if (share == 0) {
    throw Error(ErrorKind::data,
                "no row of the table is in the population that the query asks about");
  }
  for (double& emphasis : objective.emphasis) {
    emphasis /= share;
  }
  return objective;
}

/// Dinkelbach's method: the extreme ratio r is where the extreme of E[Y(to)] - r E[Y(from)] is 0.
Searched search_ratio(const Model& model, Objective objective, Control& control) {
  Objective baseline = objective;
  baseline.to = *objective.from;
  baseline.from.reset();
  if (search(model, baseline, control).by_side[0].best.value <= 0) {
    throw Error(ErrorKind::unsupported,
                "a ratio needs a positive denominator, but the mean of " +
                    model.problem().diagram.names[model.problem().outcome] +
                    " under the first treatment value may be 0 or less; ask for the difference");
  }
  Searched searched;
  for (const Side side : sides) {
    objective.from_factor = -1;
    Bound& bound = searched.bounds.by_side.at(index_of(side));
    for (int round = 0; round < max_ratio_rounds; ++round) {
      const Bounds bounds = search(model, objective, control);
      const double ratio = -objective.from_factor;
      searched.bounds.fit = bounds.fit;
      searched.objectives.at(index_of(side)) = objective;
      bound = bounds.by_side.at(index_of(side));
      const auto as_ratio = [&](double difference, double denominator) {
        return denominator > 0 ? ratio + (difference / denominator) : sign_of(side) * infinity;
      };
      bound.report.uncorrected = as_ratio(bound.report.uncorrected, bound.best.outcome_from);
      for (SearchStep& stage : bound.report.trace) {
        stage.effect = as_ratio(stage.effect, bound.best.outcome_from);
      }
      for (Estimate* estimate : {&bound.best, &bound.unaided}) {
        estimate->value = as_ratio(estimate->value, estimate->outcome_from);
        estimate->cautious = as_ratio(estimate->cautious, estimate->outcome_from);
        estimate->standard_error /= std::max(estimate->outcome_from, 1e-300);
      }
      if (!std::isfinite(bound.best.value) ||
          std::abs(bound.best.value - ratio) <= ratio_tolerance * std::abs(ratio)) {
        break;
      }
      objective.from_factor = -bound.best.value;
    }
    // The unaided ratio was not iterated to its own root, so it may be too narrow.
    bound.unaided = {.value = sign_of(side) * infinity, .cautious = sign_of(side) * infinity};
  }
  return searched;
}

/// The values that the query's quantity could have with no data at all.
Interval possible_values(const Model& model, const Query& query, double to) {
  const Problem& problem = model.problem();
  const Interval limits = problem.limits(problem.outcome);
  if (query.kind == QueryKind::mean) {
    return limits;
  }
  if (to == query.from) {
    const double none = query.kind == QueryKind::ratio ? 1 : 0;
    return {.low = none, .high = none};
  }
  if (query.kind == QueryKind::ratio) {
    return {.low = limits.low >= 0 ? 0 : -infinity};
  }
  Interval possible{.low = -limits.width(), .high = limits.width()};
  const Equation& last = model.blueprint().equations.back();
  if (last.role == Role::open && last.inputs == VariableSet{problem.treatment}) {
    const Interval slope = model.blueprint().slope(problem.treatment, problem.outcome);
    const auto [low, high] =
        std::minmax({slope.low * (to - query.from), slope.high * (to - query.from)});
    possible = possible.within({.low = low, .high = high});
  }
  return possible;
}

/// How far the confidence limit lies beyond an estimate. Each end gets half the error rate, also
/// when the bounds are wide, since two critics that tie can double the rate at one end.
double margin(const Model& model, const Query& query, const Objective& objective,
              const Estimate& estimate) {
  const double z = student_quantile((1 + query.level) / 2, error_degrees(model.sample()));
  // This holds the Anderson-Rubin set, whatever the correlation of the two stages' errors.
  const double first_stage = 1 - (z / std::sqrt(model.strength()));
  if (first_stage <= 0) {
    return infinity;
  }
  // As in Wilson's interval, allow for outcomes that the sample happened not to show.
  const Problem& problem = model.problem();
  const Interval limits = problem.limits(problem.outcome);
  const double emphasis = objective.emphasis.empty() ? 1 : std::ranges::max(objective.emphasis);
  double unseen =
      limits.is_finite() ? limits.width() * emphasis / model.sample().effective_size() : 0;
  unseen = std::max(unseen, estimate.largest_step);
  if (query.kind == QueryKind::ratio) {
    unseen /= std::max(estimate.outcome_from, 1e-300);
  }
  return (z * std::hypot(estimate.standard_error, z * unseen / 2) / first_stage) +
         (z * z * unseen / 2);
}

}  // namespace

VariableSet conditioned_variables(const Problem& problem, const Query& query) {
  return unite(query.subgroup ? query.subgroup->variables : VariableSet(),
               query.kind == QueryKind::att ? VariableSet{problem.treatment} : VariableSet());
}

Searched search_effect(const Model& model, const Query& query, double to, Control& control) {
  Objective objective = make_objective(model.problem(), query, to);
  if (query.kind == QueryKind::ratio) {
    return search_ratio(model, std::move(objective), control);
  }
  return {.bounds = search(model, objective, control), .objectives = {objective, objective}};
}

Effect to_effect(const Model& model, const Query& query, const Searched& searched, bool unaided) {
  const Objective& objective = searched.objectives.front();
  const Interval possible = possible_values(model, query, objective.to);
  std::array<double, 2> ends{};
  std::array<double, 2> limits{};
  for (const Side side : sides) {
    const Bound& bound = searched.bounds.by_side.at(index_of(side));
    const double sign = sign_of(side);
    const auto settle = [&](double value) {
      const bool is_infinite = query.kind != QueryKind::ratio && model.is_unbounded(value);
      return std::clamp(is_infinite ? sign * infinity : value, possible.low, possible.high);
    };
    const auto outward_limit = [&](const Estimate& estimate) {
      return (sign * estimate.cautious) + margin(model, query, objective, estimate);
    };
    const Estimate& chosen = unaided ? bound.unaided : bound.best;
    ends.at(index_of(side)) = settle(chosen.value);
    limits.at(index_of(side)) =
        settle(sign * std::min(outward_limit(chosen), outward_limit(bound.unaided)));
  }
  Effect effect;
  effect.to = objective.to;
  // Where the effect is nearly identified, noise can carry held-out ends past each other.
  const double middle = (ends[0] + ends[1]) / 2;
  effect.bounds = ends[0] <= ends[1] ? Interval{.low = ends[0], .high = ends[1]}
                                     : Interval{.low = middle, .high = middle};
  const double crossing = std::max(ends[0] - ends[1], 0.0) / 2;
  effect.confidence = {.low = std::clamp(limits[0] - crossing, possible.low, effect.bounds.low),
                       .high = std::clamp(limits[1] + crossing, effect.bounds.high, possible.high)};
  effect.lower_search = searched.bounds.by_side[0].report;
  effect.upper_search = searched.bounds.by_side[1].report;
  return effect;
}

}  // namespace acebound::adversarial
