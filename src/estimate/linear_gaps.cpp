#include "estimate/linear_gaps.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "estimate/manski.h"

namespace acebound::estimate {
namespace {

std::vector<Effect> linear_ends(const Problem& problem, const LinearEffect& fit, const Query& query,
                                const ByRow& removed, Control& control) {
  const Interval limits = problem.limits(problem.outcome);
  const Interval finite = finite_limits(problem);
  const Flags gaps = view(problem.variable(problem.outcome).values).isNaN();
  std::map<std::vector<bool>, std::vector<Effect>> known;
  const auto furthest = [&](const Values& weights, std::size_t index) -> Effect {
    const double negligible = 1e-10 * weights.abs().maxCoeff();
    const Flags rises = gaps && weights > negligible;
    if ((std::isinf(limits.high) && rises.any()) ||
        (std::isinf(limits.low) && (gaps && weights < -negligible).any())) {
      return {};
    }
    std::vector<Effect>& effects = known[std::vector<bool>(rises.begin(), rises.end())];
    if (effects.empty()) {
      const Problem filled = completed(problem, [&](Eigen::Index row) {
        return (rises[row] ? finite.high : finite.low) - removed(row);
      });
      effects =
          LinearEffect(filled, fit.equations(), fit.coding(), control).effects(query, control);
    }
    return effects[index];
  };
  std::vector<Effect> effects(query.to.size());
  for (std::size_t index = 0; index < effects.size(); ++index) {
    const Values weights = fit.outcome_weights(query, query.to[index]);
    const Effect least = furthest(-weights, index);
    const Effect most = furthest(weights, index);
    effects[index].to = query.to[index];
    effects[index].bounds = {.low = std::min(least.bounds.low, most.bounds.high),
                             .high = most.bounds.high};
    effects[index].confidence = {.low = std::min(least.confidence.low, effects[index].bounds.low),
                                 .high = most.confidence.high};
  }
  return effects;
}

}  // namespace

Problem completed(Problem problem, const ByRow& fill) {
  auto sample = std::make_shared<Sample>(*problem.sample);
  std::vector<double>& outcome = sample->variables[problem.outcome].values;
  for (Eigen::Index row = 0; row < std::ssize(outcome); ++row) {
    outcome[row] = std::isnan(outcome[row]) ? fill(row) : outcome[row];
  }
  problem.sample = std::move(sample);
  return problem;
}

std::vector<Effect> worst_case_effects(const Problem& problem, const LinearEffect& fit,
                                       const Query& query, const ByRow& removed, Control& control) {
  if (query.kind != QueryKind::ratio) {
    return linear_ends(problem, fit, query, removed, control);
  }
  // The two means share the risk.
  Query means = query;
  means.kind = QueryKind::mean;
  means.level = (1 + query.level) / 2;
  means.to.push_back(query.from);
  std::vector<Effect> effects = linear_ends(problem, fit, means, removed, control);
  const Effect below = effects.back();
  effects.pop_back();
  for (Effect& effect : effects) {
    const Interval one{.low = 1, .high = 1};
    effect.bounds = effect.to == query.from ? one : quotient(effect.bounds, below.bounds);
    effect.confidence =
        effect.to == query.from ? one : quotient(effect.confidence, below.confidence);
  }
  return effects;
}

}  // namespace acebound::estimate
