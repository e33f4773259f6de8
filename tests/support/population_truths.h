#pragma once

#include <array>

#include "support/discrete_models.h"

/// Which assumptions on the population a discrete model obeys.
namespace acebound::testing {

/// Whether each treatment level's mean outcome moves with the variable in this direction.
inline bool is_ordered(const DiscreteModel& model, int variable, double sign) {
  for (int to = 0; to < model.sizes[model.treatment]; ++to) {
    std::vector<std::array<double, 2>> sums(model.sizes[variable]);
    for (const Unit& unit : model.units) {
      auto& [total, weight] = sums[model.run(unit)[variable]];
      total += unit.weight * model.outcome_under(unit, to);
      weight += unit.weight;
    }
    if (std::ranges::any_of(sums, [](const auto& sum) { return sum[1] == 0; }) ||
        !std::ranges::is_sorted(sums, {},
                                [&](const auto& sum) { return sign * sum[0] / sum[1]; })) {
      return false;
    }
  }
  return true;
}

/// The most that the hidden causes change the odds of a binary variable.
inline double true_confounding(const DiscreteModel& model, int variable) {
  std::map<std::pair<int, int>, std::array<double, 2>> counts;
  for (const Unit& unit : model.units) {
    const Levels levels = model.run(unit);
    for (const int hidden : {-1, unit.hidden}) {
      counts[{model.setting(variable, levels), hidden}][levels[variable]] += unit.weight;
    }
  }
  double factor = 1;
  for (const auto& [place, own] : counts) {
    const auto& all = counts.at({place.first, -1});
    const double ratio = own[1] * all[0] / (own[0] * all[1]);
    factor = std::max({factor, ratio, 1 / ratio});
  }
  return factor;
}

}  // namespace acebound::testing
