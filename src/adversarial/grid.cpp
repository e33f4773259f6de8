#include "adversarial/grid.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <functional>
#include <utility>

namespace acebound::adversarial {
namespace {

constexpr double atom_share = 0.05;

}  // namespace

Spread::Spread(std::span<const double> values, std::span<const double> weights,
               std::size_t most_kept) {
  // Beyond the cap, keep each row at which the running weight passes another equal step.
  const double step = values.size() > most_kept ? 1 / static_cast<double>(most_kept) : 0;
  std::vector<std::pair<double, double>> kept;
  Interval ends{.low = infinity, .high = -infinity};
  double pending = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) {
      continue;
    }
    ends = {.low = std::min(ends.low, values[row]), .high = std::max(ends.high, values[row])};
    pending += weights[row];
    if (pending >= step * (1 - 1e-9)) {
      kept.emplace_back(values[row], std::exchange(pending, 0));
    }
  }
  kept.emplace_back(ends.low, 0);
  kept.emplace_back(ends.high, pending);
  boost::sort::pdqsort_branchless(kept.begin(), kept.end(), [](const auto& one, const auto& other) {
    return one.first < other.first;
  });
  double total = 0;
  for (const auto& [value, weight] : kept) {
    total += weight;
    points_.push_back(value);
    shares_.push_back(total);
  }
  for (double& share : shares_) {
    share /= total;
  }
}

double Spread::quantile(double share) const {
  return points_[std::lower_bound(shares_.begin(), shares_.end() - 1, share) - shares_.begin()];
}

std::vector<double> Spread::knots(int count) const {
  const Interval ends = range();
  std::vector<double> knots = {ends.low};
  if (ends.width() == 0) {
    return knots;
  }
  std::vector<double> progress(points_.size());
  for (std::size_t index = 0; index < points_.size(); ++index) {
    progress[index] = (shares_[index] + ((points_[index] - ends.low) / ends.width())) / 2;
  }
  for (int knot = 1; knot + 1 < count; ++knot) {
    const KnotMix mix = mix_between(progress, static_cast<double>(knot) / (count - 1));
    knots.push_back(std::lerp(points_[mix.left], points_[mix.left + 1], mix.right_share));
  }
  knots.push_back(ends.high);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

std::vector<double> Spread::atoms() const {
  std::vector<double> found;
  for (std::size_t first = 0, end = 0; first < points_.size(); first = end) {
    while (end < points_.size() && points_[end] == points_[first]) {
      ++end;
    }
    const double share = shares_[end - 1] - (first > 0 ? shares_[first - 1] : 0);
    if (share >= atom_share &&
        (end - first > 2 || static_cast<double>(points_.size()) * atom_share > 2)) {
      found.push_back(points_[first]);
    }
  }
  return found;
}

std::vector<double> Spread::with_atoms(std::vector<double> knots) const {
  for (const double atom : atoms()) {
    const auto [first, end] = std::ranges::equal_range(points_, atom);
    knots.insert(knots.end(), {first == points_.begin() ? atom : *(first - 1), atom,
                               end == points_.end() ? atom : *end});
  }
  std::ranges::sort(knots);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

std::vector<double> oriented(std::vector<double> values) {
  const auto step = std::ranges::adjacent_find(
      values, [](double one, double next) { return std::islessgreater(one, next); });
  if (step != values.end() && *step > *(step + 1)) {
    std::ranges::transform(values, values.begin(), std::negate());
  }
  return values;
}

std::vector<double> subdivide(std::span<const double> knots, int parts) {
  std::vector<double> points = {knots.front()};
  for (std::size_t gap = 1; gap < knots.size(); ++gap) {
    for (int part = 1; part <= parts; ++part) {
      points.push_back(std::lerp(knots[gap - 1], knots[gap], static_cast<double>(part) / parts));
    }
  }
  return points;
}

}  // namespace acebound::adversarial
