#include "estimate/islands.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "estimate/boxes.h"
#include "estimate/learner.h"
#include "support/random.h"

namespace acebound::estimate {
namespace {

/// The log likelihood ratio that a box needs, beyond the price of having searched for it.
constexpr double least_evidence = 7;
/// With this much more it is clear.
constexpr double clear_evidence = 3;
/// A box's surroundings reach out until they hold this many exposed rows for each unit of evidence
/// needed. Wider ones would take a smooth fall of the propensity for a gap.
constexpr double surrounding_takers = 3;
/// In the search, a row with an odd outcome counts as this many missing exposed ones.
constexpr double odd_worth = 3;
constexpr int most_failures = 3;
constexpr int most_searches = 24;
/// A remote value lies beyond the exposed rows' range by this share of its width, and by more where
/// fewer rows than this set the range.
constexpr double remoteness = 0.25;
constexpr double telling_rows = 100;

Axis make_axis(const Variable& variable, const std::vector<int>& rows, const Sample& searched) {
  Axis axis;
  axis.variable = &variable;
  axis.is_ordered = variable.type != VariableType::categorical || variable.levels.size() == 2;
  axis.direction = direction_of(variable, rows);
  axis.bottoms = Marks(sorted_draw(variable, rows, axis.direction));
  axis.below = Values::Zero(axis.size() + 1);
  axis.bins.resize(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    axis.bins[index] = axis.bottoms.place_of(axis.direction * variable.values[rows[index]]);
    axis.below[axis.bins[index] + 1] += searched.counts[index];
  }
  std::partial_sum(axis.below.begin(), axis.below.end(), axis.below.begin());
  axis.below /= axis.below[axis.size()];
  return axis;
}

struct Island {
  Box box;
  bool is_clear = false;
};

/// The search for one arm's empty boxes.
class Search {
 public:
  Search(const std::vector<Axis>& axes, const Sample& searched, Takers takers, Values odd)
      : axes_(axes),
        searched_(searched),
        takers_(std::move(takers)),
        odd_(std::move(odd)),
        whole_(whole_box(axes)) {}

  [[nodiscard]] std::vector<Island> run(Control& control) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      control.checkpoint();
      try_runs(axis);
    }
    if (axes_.size() > 2) {
      for (const Box& start : starved_nodes(axes_, takers_.seen, view(searched_.counts))) {
        control.checkpoint();
        if (const std::optional<Box> box = emptied(axes_, takers_, start)) {
          keep_if_suspect(*box);
        }
      }
    }
    PairGrids grids(axes_, takers_);
    for (int search = 0, failures = 0; search < most_searches && failures < most_failures;
         ++search) {
      control.checkpoint();
      const std::optional<Box> start = grids.deepest();
      if (!start) {
        break;
      }
      grids.remove(misses_of(axes_, *start) == 0);
      const std::optional<Box> box = emptied(axes_, takers_, *start);
      if (box && keep_if_suspect(*box)) {
        grids.remove(misses_of(axes_, *box) == 0);
      } else {
        ++failures;
      }
    }
    return found_;
  }

 private:
  /// The evidence that one of the boxes of this shape shows by chance alone.
  [[nodiscard]] double hurdle(const Box& box) const {
    double price = least_evidence;
    double sides = 0;
    for (std::size_t index = 0; index < box.size(); ++index) {
      const Axis& axis = axes_[index];
      const int ends = (box[index].first > 0 ? 1 : 0) + (box[index].last < axis.size() - 1 ? 1 : 0);
      if (ends == 0) {
        continue;
      }
      price += std::log(static_cast<double>(axes_.size()));
      if (ends == 2 || !axis.is_ordered) {
        const double width = axis.below[box[index].last + 1] - axis.below[box[index].first];
        price += std::log(axis.is_ordered ? 1 / std::max(width, 1.0 / axis.size()) : axis.size());
      }
      sides += axis.variable->is_discrete() ? 0.5 : ends;
    }
    return price + (2.5 * std::max(sides - 1, 0.0));
  }

  /// Each row's distance from the box in ranks, as one of `rings`; 0 is inside.
  [[nodiscard]] Eigen::ArrayXi rings_around(const Box& box, int rings) const {
    Eigen::ArrayXi ring = Eigen::ArrayXi::Zero(takers_.seen.size());
    for (std::size_t index = 0; index < box.size(); ++index) {
      if (box[index] == whole_[index]) {
        continue;
      }
      const Axis& axis = axes_[index];
      std::vector<int> of_bin(axis.size());
      for (int bin = 0; bin < axis.size(); ++bin) {
        const double rank = (axis.below[bin] + axis.below[bin + 1]) / 2;
        const double gap =
            std::max(axis.below[box[index].first] - rank, rank - axis.below[box[index].last + 1]);
        const double distance = axis.is_ordered ? std::clamp(gap, 0.0, 1.0) : 0.5;
        of_bin[bin] =
            box[index].holds(bin) ? 0 : 1 + static_cast<int>(std::sqrt(distance) * (rings - 2));
      }
      for (Eigen::Index row = 0; row < ring.size(); ++row) {
        ring[row] = std::max(ring[row], of_bin[axis.bins[row]]);
      }
    }
    return ring;
  }

  /// The evidence that odd outcomes gather in some unexposed rows, more than in the others.
  [[nodiscard]] double oddness(const Flags& inside) const {
    const double own = inside.select(odd_, 0).sum();
    const double others = odd_.sum() - own;
    const auto rows = static_cast<double>(inside.count());
    const auto rest = static_cast<double>((!inside && takers_.seen == 0).count());
    return own > 1 && own * rest > others * rows ? evidence(rows, own, rest, others) : 0;
  }

  /// Compares an empty box with its surroundings. A cluster counts once in the box, and once for
  /// each arm outside it.
  bool keep_if_suspect(const Box& box) {
    constexpr int rings = 512;
    const Eigen::ArrayXi ring = rings_around(box, rings);
    Eigen::ArrayX2d units = Eigen::ArrayX2d::Zero(rings + 1, 2);
    const std::vector<int>& clusters = searched_.clusters;
    Eigen::ArrayX3i nearest =
        Eigen::ArrayX3i::Constant(clusters.empty() ? 0 : std::ranges::max(clusters) + 1, 3, rings);
    for (Eigen::Index row = 0; row < ring.size(); ++row) {
      const int arm = takers_.seen[row] > 0 ? 1 : 0;
      if (clusters.empty()) {
        units(ring[row], arm) += searched_.counts[row];
      } else {
        int& known = nearest(clusters[row], ring[row] == 0 ? 2 : arm);
        known = std::min(known, ring[row]);
      }
    }
    for (const auto cluster : nearest.rowwise()) {
      units(cluster[0], 0) += 1;
      units(cluster[1], 1) += 1;
      units(cluster[2], 0) += 1;
    }
    const double needed = hurdle(box);
    double around = 0;
    double takers = 0;
    for (int index = 1; index < rings && takers < surrounding_takers * needed; ++index) {
      around += units.row(index).sum();
      takers += units(index, 1);
    }
    const double excess = evidence(units(0, 0), 0, around, takers) - needed;
    // Odd outcomes show that the fit fails there, but not that nobody could have been exposed.
    const bool is_suspect = excess + oddness(ring == 0) > 0;
    if (is_suspect) {
      found_.push_back({.box = box, .is_clear = excess > clear_evidence});
    }
    return is_suspect;
  }

  /// Tries each empty category, or each run of empty bins, that its neighbours make suspect.
  void try_runs(std::size_t index) {
    const Axis& axis = axes_[index];
    Values seen = Values::Zero(axis.size() + 1);
    Values odd = Values::Zero(axis.size());
    for (Eigen::Index row = 0; row < takers_.seen.size(); ++row) {
      seen[axis.bins[row] + 1] += takers_.seen[row];
      odd[axis.bins[row]] += odd_[row];
    }
    std::partial_sum(seen.begin(), seen.end(), seen.begin());
    const double total = view(searched_.counts).sum();
    Box box = whole_;
    for (int first = 0, end = 1; first < axis.size(); first = end++) {
      if (seen[end] > seen[first]) {
        continue;
      }
      while (axis.is_ordered && end < axis.size() && seen[end + 1] == seen[first]) {
        ++end;
      }
      const int reach = axis.is_ordered ? (2 * (end - first)) + 8 : axis.size();
      const int low = std::max(first - reach, 0);
      const int high = std::min(end + reach, axis.size());
      const double inside = total * (axis.below[end] - axis.below[first]);
      const double around = (total * (axis.below[high] - axis.below[low])) - inside;
      box[index] = {.first = first, .last = end - 1};
      const double rough =
          inside < 2 ? 0
                     : evidence(inside, 0, around, seen[high] - seen[low]) +
                           (odd_worth * std::max(odd.segment(first, end - first).sum() - 1, 0.0));
      if (rough > least_evidence / 2 && rough > hurdle(box) / 2) {
        keep_if_suspect(box);
      }
    }
  }

  const std::vector<Axis>& axes_;
  const Sample& searched_;
  Takers takers_;
  Values odd_;  ///< 1 for each unexposed row with an odd outcome
  Box whole_;
  std::vector<Island> found_;
};

}  // namespace

Islands::Islands(const Sample& sample, const VariableSet& covariates)
    : searched_(draw_training_rows(sample, covariates.size(), fold_seed, rows_)) {
  for (const int covariate : covariates) {
    axes_.push_back(make_axis(sample.variables[covariate], rows_, searched_));
  }
}

Islands::Found Islands::without(const Flags& exposed, const ByRow& chances, const Flags& odd,
                                Control& control) const {
  const auto counts = view(searched_.counts);
  Takers takers{.seen = exposed(rows_).select(counts, 0), .expected = Values(counts.size())};
  // Where the fit has begun to follow an island down, it would hide the shortfall.
  const double usual = takers.seen.sum() / counts.sum();
  std::ranges::transform(rows_, takers.expected.begin(), [&](int row) {
    const double chance = chances(row);
    return chance < usual / 4 ? usual : chance;
  });
  takers.expected *= counts;
  // One cluster's shock would make all of its rows odd.
  Values marks = Values::Zero(counts.size());
  if (odd.size() > 0 && searched_.clusters.empty()) {
    marks = (odd(rows_) && !exposed(rows_)).cast<double>();
  }
  takers.expected += odd_worth * marks;
  const Flags none = Flags::Constant(exposed.size(), false);
  Found found{.clear = none, .suspect = none};
  for (const auto& [box, is_clear] :
       Search(axes_, searched_, std::move(takers), std::move(marks)).run(control)) {
    Flags inside = Flags::Constant(exposed.size(), true);
    for (std::size_t index = 0; index < box.size(); ++index) {
      const Axis& axis = axes_[index];
      if (box[index].first > 0) {
        inside = inside &&
                 axis.direction * view(axis.variable->values) >= axis.bottoms[box[index].first];
      }
      if (box[index].last < axis.size() - 1) {
        inside = inside &&
                 axis.direction * view(axis.variable->values) < axis.bottoms[box[index].last + 1];
      }
    }
    Flags& rows = is_clear ? found.clear : found.suspect;
    rows = rows || inside;
  }
  return found;
}

Flags Islands::remote_from(const Flags& exposed) const {
  const std::vector<int> takers = flagged(exposed);
  Flags rows = Flags::Constant(exposed.size(), false);
  for (const Axis& axis : axes_) {
    if (axis.variable->is_discrete()) {
      continue;
    }
    const auto values = view(axis.variable->values);
    Interval seen{.low = infinity, .high = -infinity};
    for (const int row : takers) {
      seen = seen.joined({.low = values[row], .high = values[row]});
    }
    const double slack = remoteness *
                         std::max(telling_rows / static_cast<double>(takers.size()), 1.0) *
                         seen.width();
    if (values.minCoeff() < seen.low - slack || values.maxCoeff() > seen.high + slack) {
      rows = rows || values < seen.low - slack || values > seen.high + slack;
    }
  }
  return rows;
}

}  // namespace acebound::estimate
