#include "estimate/exposure.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "estimate/regressor.h"

namespace acebound::estimate {
namespace {

constexpr double fewest_in_window = 10;
/// A spike is this many times as common as the values next to it.
constexpr double spike_height = 5;

}  // namespace

Exposures::Exposures(const Problem& problem)
    : sample_(*problem.sample), treatment_(problem.variable(problem.treatment)) {
  if (treatment_.is_discrete()) {
    return;
  }
  const auto taken = view(treatment_.values);
  seen_ = treatment_.observed_range();
  share_ = std::pow(sample_.effective_size(), -0.2);
  widest_ = share_ * deviation(sample_, taken);
  const Tally all = tally_of(sample_, taken);
  for (std::size_t index = 0; index < all.size(); ++index) {
    const double beside = std::max(index > 0 ? all[index - 1].second : 0,
                                   index + 1 < all.size() ? all[index + 1].second : 0);
    if (all[index].second >= std::max(least_propensity, spike_height * beside) &&
        count(sample_, taken == all[index].first) >= fewest_in_window) {
      spikes_.push_back(all[index].first);
    } else {
      tally_.push_back(all[index]);
    }
  }
}

double Exposures::reach(double value, double share) const {
  auto above = std::ranges::lower_bound(tally_, value, {}, &Tally::value_type::first);
  auto below = std::make_reverse_iterator(above);
  while (above != tally_.end() || below != tally_.rend()) {
    const bool rises = below == tally_.rend() ||
                       (above != tally_.end() && above->first - value < value - below->first);
    const auto& [nearest, weight] = rises ? *above++ : *below++;
    share -= weight;
    if (share <= 1e-12) {
      return std::abs(nearest - value);
    }
  }
  return infinity;
}

Flags Exposures::window_around(double value) const {
  const auto taken = view(treatment_.values);
  Flags own = taken == value;
  if (std::ranges::binary_search(spikes_, value)) {
    return own;
  }
  const auto within = [&](double distance) {
    // Values on a grid tie at the edge, where rounding must not favour one side.
    Flags rows = (taken - value).abs() <= distance * (1 + 1e-9);
    for (const double spike : spikes_) {
      if (std::abs(spike - value) <= 2 * distance) {
        rows = rows && taken != spike;
      }
    }
    return rows;
  };
  // The second limit narrows the window where the values crowd.
  const double width = std::min(widest_, reach(value, share_));
  Flags rows = within(width);
  if (count(sample_, own) >= std::max(fewest_in_window, count(sample_, rows) / 3)) {
    return own;
  }
  // Curves such as the logarithm bend without limit at an end of the data, so keep away from it.
  const double room = std::min(value - seen_.low, seen_.high - value) / 2;
  if (room >= width) {
    return rows;
  }
  Flags inner = rows && within(std::max(room, reach(value, share(sample_, rows) / 3)));
  return count(sample_, inner) >= 3 * fewest_in_window ? inner : rows;
}

Exposure Exposures::at(double value) const {
  if (treatment_.is_discrete()) {
    return {.rows = view(treatment_.values) == value, .least_propensity = least_propensity};
  }
  Flags rows = window_around(value);
  if (count(sample_, rows) < fewest_in_window || value < seen_.low || value > seen_.high) {
    rows.setConstant(false);
  }
  // A window is rare for everyone, so its propensities are judged against its own share.
  const double least = least_propensity * share(sample_, rows);
  return {.rows = std::move(rows), .least_propensity = std::max(least, 1e-5)};
}

double unchecked_bend(const Problem& problem, double value, const ByRow& leverage,
                      const ByRow& drift) {
  const Variable& treatment = problem.variable(problem.treatment);
  std::vector<int> rows;
  for (int row = 0; !treatment.is_discrete() && row < std::ssize(treatment.values); ++row) {
    if (leverage(row) > 0) {
      rows.push_back(row);
    }
  }
  if (rows.empty()) {
    return 0;
  }
  Values weights(rows.size());
  std::ranges::transform(rows, weights.begin(),
                         [&](int row) { return problem.sample->weights[row] * leverage(row); });
  weights /= weights.sum();
  Values drifts(weights.size());
  std::ranges::transform(rows, drifts.begin(), drift);
  Values offsets = view(treatment.values)(rows) - value;
  offsets /= std::max(offsets.abs().maxCoeff(), 1e-300);
  const double centre = (weights * offsets).sum();
  const double spread = (weights * (offsets - centre).square()).sum();
  const double slope = spread > 1e-12 ? (weights * (offsets - centre) * drifts).sum() / spread : 0;
  return std::abs((weights * drifts).sum() - (slope * centre));
}

}  // namespace acebound::estimate
