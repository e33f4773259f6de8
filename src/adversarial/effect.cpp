#include "adversarial/effect.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "estimate/manski.h"
#include "inference/sampling.h"
#include "support/error.h"

namespace acebound::adversarial {
namespace {

constexpr int max_ratio_rounds = 8;
constexpr double ratio_tolerance = 1e-3;
/// Fewer treatment values than this each choose their own critics.
constexpr std::size_t least_curve = 6;
constexpr std::size_t stretch_values = 10;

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

/// Turns a bound on E[Y(to)] - ratio E[Y(from)] into the next guess at the extreme ratio.
void restate_as_ratio(Bound& bound, Side side, double ratio) {
  Estimate& best = bound.best;
  const auto as_ratio = [&](double difference) {
    return best.outcome_from > 0 ? ratio + (difference / best.outcome_from)
                                 : sign_of(side) * infinity;
  };
  bound.report.uncorrected = as_ratio(bound.report.uncorrected);
  for (SearchStep& stage : bound.report.trace) {
    stage.effect = as_ratio(stage.effect);
  }
  best.value = as_ratio(best.value);
  best.cautious = as_ratio(best.cautious);
  // The unaided ratio is not iterated to its own root, so it may be too narrow.
  bound.unaided.reset();
}

/// Dinkelbach's method: the extreme ratio r is where the extreme of E[Y(to)] - r E[Y(from)] is 0.
Searched search_ratio(const Model& model, const Objective& difference, const Bounds* pilot,
                      Control& control) {
  Objective baseline = difference;
  baseline.to = *difference.from;
  baseline.from.reset();
  const Estimate denominator =
      search(model, baseline, nullptr, control, std::span(sides).first(1)).by_side[0].best;
  if (denominator.value <= 0) {
    throw Error(ErrorKind::unsupported,
                "a ratio needs a positive denominator, but the mean of " +
                    model.problem().diagram.names[model.problem().outcome] +
                    " under the first treatment value may be 0 or less; ask for the difference");
  }
  Searched searched{.bounds = search(model, difference, pilot, control),
                    .objectives = {difference, difference},
                    .least_denominator = denominator};
  control.for_each(sides.size(), [&](std::size_t index) {
    Objective& objective = searched.objectives.at(index);
    Bound& bound = searched.bounds.by_side.at(index);
    restate_as_ratio(bound, sides.at(index), 1);
    // After the first step the ratio hardly moves, so its critics serve the later ones.
    std::optional<Bounds> first_step;
    for (int round = 1; round < max_ratio_rounds; ++round) {
      const double ratio = bound.best.value;
      if (!std::isfinite(ratio) || std::abs(ratio + objective.from_factor) <=
                                       ratio_tolerance * std::abs(objective.from_factor)) {
        break;
      }
      objective.from_factor = -ratio;
      const Bounds bounds = search(model, objective, first_step ? &*first_step : pilot, control,
                                   std::span(sides).subspan(index, 1));
      first_step = first_step.value_or(bounds);
      bound = bounds.by_side.at(index);
      restate_as_ratio(bound, sides.at(index), ratio);
    }
  });
  return searched;
}

Searched search_effect(const Model& model, const Query& query, double to, const Bounds* pilot,
                       Control& control) {
  const Objective objective = make_objective(model.problem(), query, to);
  if (query.kind == QueryKind::ratio) {
    return search_ratio(model, objective, pilot, control);
  }
  return {.bounds = search(model, objective, pilot, control),
          .objectives = {objective, objective},
          .least_denominator = {}};
}

/// For each value, the one whose critics' resolutions it takes. A long curve is cut into stretches,
/// and the value in the middle of each chooses for it.
std::vector<std::size_t> choose_pilots(const Problem& problem, const Query& query) {
  std::vector<std::size_t> pilots(query.to.size());
  std::ranges::iota(pilots, 0);
  std::vector<std::size_t> order = pilots;
  std::erase_if(order, [&](std::size_t index) {
    return query.kind != QueryKind::mean && query.to[index] == query.from;
  });
  if (order.size() < least_curve ||
      problem.variable(problem.treatment).type == VariableType::categorical) {
    return pilots;
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return query.to[index]; });
  const std::size_t stretches = std::max<std::size_t>(2, order.size() / stretch_values);
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const std::size_t stretch = rank * stretches / order.size();
    pilots[order[rank]] = order[((2 * stretch) + 1) * order.size() / (2 * stretches)];
  }
  return pilots;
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
  return (z * std::hypot(estimate.standard_error, z * unseen / 2) / first_stage) +
         (z * z * unseen / 2);
}

/// The outward confidence limit of a ratio r, from the margin of E[Y(to)] - r E[Y(from)]. The
/// denominator is taken at its own limit, which holds Fieller's set and is infinite where that is.
double ratio_limit(const Model& model, const Query& query, const Searched& searched,
                   const Estimate& ratio, double sign, double reach) {
  const Estimate& least = searched.least_denominator;
  const double doubt = margin(model, query, searched.objectives.front(), least);
  const auto over = [&](double amount, double denominator) {
    return denominator > doubt ? amount / (denominator - doubt) : infinity;
  };
  const double centre = sign * ratio.cautious;
  if (reach == 0 || std::isinf(centre)) {
    return centre;
  }
  // Beyond zero, the extreme models are those with the least denominator.
  if (sign * ratio.value > 0) {
    return centre + over(reach, least.cautious);
  }
  const double near = centre + over(reach, ratio.outcome_from);
  const double numerator = (centre * ratio.outcome_from) + reach;
  return numerator > 0 ? std::max(near, over(numerator, least.cautious)) : near;
}

}  // namespace

VariableSet conditioned_variables(const Problem& problem, const Query& query) {
  return unite(query.subgroup ? query.subgroup->variables : VariableSet(),
               query.kind == QueryKind::att ? VariableSet{problem.treatment} : VariableSet());
}

Interval possible_values(const Model& model, const Query& query, double to) {
  // Fitted equations are not held to limits on edges, so a contradiction would be clipped away.
  Problem problem = model.problem();
  if (!model.blueprint().with_role({Role::frozen, Role::shared}).empty()) {
    std::erase_if(problem.assumptions.all, [](const Assumption& one) { return one.parent >= 0; });
  }
  return estimate::possible_effects(problem, query, to);
}

std::vector<Searched> search_effects(const Model& model, const Query& query,
                                     const std::function<void(double)>& progress,
                                     Control& control) {
  const std::vector<std::size_t> pilots = choose_pilots(model.problem(), query);
  std::vector<Searched> searches(query.to.size());
  std::atomic<std::size_t> done = 0;
  for (const bool is_pilot : {true, false}) {
    std::vector<std::size_t> own(searches.size());
    std::ranges::iota(own, 0);
    std::erase_if(own, [&](std::size_t index) { return (pilots[index] == index) != is_pilot; });
    control.for_each(own.size(), [&](std::size_t task) {
      const std::size_t index = own[task];
      searches[index] =
          search_effect(model, query, query.to[index],
                        is_pilot ? nullptr : &searches[pilots[index]].bounds, control);
      progress(static_cast<double>(++done) / static_cast<double>(searches.size()));
    });
  }
  return searches;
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
      const double reach = margin(model, query, objective, estimate);
      return query.kind == QueryKind::ratio
                 ? ratio_limit(model, query, searched, estimate, sign, reach)
                 : (sign * estimate.cautious) + reach;
    };
    const Estimate alone =
        bound.unaided.value_or(Estimate{.value = sign * infinity, .cautious = sign * infinity});
    const Estimate& chosen = unaided ? alone : bound.best;
    ends.at(index_of(side)) = settle(chosen.value);
    limits.at(index_of(side)) =
        settle(sign * std::min(outward_limit(chosen), outward_limit(alone)));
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
