#include "estimate/boxes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <span>

namespace acebound::estimate {
namespace {

/// With more axes, each is scanned alone, and `emptied` brings in the others.
constexpr int most_paired_axes = 40;
/// The squared shortfall, in Poisson standard errors, that is worth a closer look.
constexpr double least_depth = 6;
/// A side moves out to the axis's end if that loses no more of the log likelihood ratio than this.
constexpr double end_allowance = 1.5;

/// Finer toward the ends, where islands mostly lie. Empty for too many categories.
std::vector<int> coarse_places(const Axis& axis, int places) {
  std::vector<int> coarse(axis.size());
  if (axis.size() <= places) {
    std::ranges::iota(coarse, 0);
    return coarse;
  }
  int previous = 0;
  for (int bin = 0; bin < axis.size(); ++bin) {
    const double rank = std::min((axis.below[bin] + axis.below[bin + 1]) / 2, 1.0);
    const auto place = static_cast<int>(places * std::asin(std::sqrt(rank)) * 2 / std::numbers::pi);
    coarse[bin] = bin == 0 ? 0 : coarse[bin - 1] + (place > previous ? 1 : 0);
    previous = place;
  }
  return axis.is_ordered ? coarse : std::vector<int>();
}

/// Cuts a span of bins down to those whose coarse places lie in `window`.
void narrow(Span& span, const std::vector<int>& coarse, const Span& window) {
  const auto first = std::ranges::lower_bound(coarse, window.first) - coarse.begin();
  const auto end = std::ranges::upper_bound(coarse, window.last) - coarse.begin();
  span = {.first = std::max(span.first, static_cast<int>(first)),
          .last = std::min(span.last, static_cast<int>(end) - 1)};
}

/// Entry (i, j) is the sum of the entries before row i and column j.
Eigen::ArrayXXd running_sums(const Eigen::ArrayXXd& table) {
  Eigen::ArrayXXd sums = Eigen::ArrayXXd::Zero(table.rows() + 1, table.cols() + 1);
  for (Eigen::Index column = 0; column < table.cols(); ++column) {
    std::partial_sum(table.col(column).begin(), table.col(column).end(), &sums(1, column + 1));
    sums.col(column + 1) += sums.col(column);
  }
  return sums;
}

/// The span with the largest sum of `gains`; `price` is charged for any but the whole axis.
Span best_span(const Axis& axis, const Values& gains, double price) {
  Span best;
  double most = -infinity;
  double sum = 0;
  for (int first = 0, last = 0; last < axis.size(); ++last) {
    if (sum <= 0 || !axis.is_ordered) {
      first = last;
      sum = 0;
    }
    sum += gains[last];
    if (sum > most) {
      best = {.first = first, .last = last};
      most = sum;
    }
  }
  if (gains.sum() >= most - price) {
    return {.first = 0, .last = axis.size() - 1};
  }
  if (axis.is_ordered && gains.head(best.first).sum() >= -end_allowance) {
    best.first = 0;
  }
  if (axis.is_ordered && gains.tail(axis.size() - 1 - best.last).sum() >= -end_allowance) {
    best.last = axis.size() - 1;
  }
  return best;
}

/// Moves each axis's span in turn to its best place, and says whether any moved.
bool improve(const std::vector<Axis>& axes, const Values& gains, Box& box, Eigen::ArrayXi& misses) {
  const double price = 3 + std::log(static_cast<double>(axes.size()));
  bool has_moved = false;
  std::vector<int> inside = flagged(misses == 0);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const std::vector<int>& bins = axes[index].bins;
    const Span before = box[index];
    Values sums = Values::Zero(axes[index].size());
    for (const int row : inside) {
      sums[bins[row]] += gains[row];
    }
    const bool is_whole = before.first == 0 && before.last == axes[index].size() - 1;
    for (Eigen::Index row = 0; !is_whole && row < gains.size(); ++row) {
      sums[bins[row]] += misses[row] == 1 && !before.holds(bins[row]) ? gains[row] : 0;
    }
    const Span after = best_span(axes[index], sums, price);
    if (after == before) {
      continue;
    }
    for (Eigen::Index row = 0; row < gains.size(); ++row) {
      misses[row] += (before.holds(bins[row]) ? 1 : 0) - (after.holds(bins[row]) ? 1 : 0);
    }
    inside = flagged(misses == 0);
    has_moved = true;
    box[index] = after;
  }
  return has_moved;
}

class Tree {
 public:
  Tree(const std::vector<Axis>& axes, const Values& seen, const ValuesRef& counts)
      : axes_(axes), seen_(seen), counts_(counts) {
    for (const Axis& axis : axes) {
      coarse_.push_back(coarse_places(axis, places));
    }
  }

  void grow(std::span<int> rows, const Box& box, int depth) {
    const Split split = depth < deepest ? best_split(rows) : Split();
    if (split.evidence < least_split + std::log(static_cast<double>(axes_.size()))) {
      return;
    }
    const std::vector<int>& coarse = coarse_[split.axis];
    const auto rest = std::ranges::stable_partition(
        rows, [&](int row) { return split.window.holds(coarse[axes_[split.axis].bins[row]]); });
    std::array<Box, 2> sides = {box, box};
    narrow(sides[0][split.axis], coarse, split.window);
    if (axes_[split.axis].is_ordered) {
      narrow(sides[1][split.axis], coarse, {.first = split.window.last + 1, .last = places});
    }
    for (std::size_t side = 0; side < 2; ++side) {
      if (split.rates[side] < starved_rate * split.rates[1 - side]) {
        starved.emplace(-split.evidence, sides[side]);
      }
    }
    grow(rows.first(rows.size() - rest.size()), sides[0], depth + 1);
    grow(rest, sides[1], depth + 1);
  }

  std::multimap<double, Box> starved;  ///< the clearest first

 private:
  static constexpr int places = 32;
  static constexpr int deepest = 9;
  static constexpr double least_split = 2.5;
  static constexpr double starved_rate = 0.25;

  struct Split {
    double evidence = 0;
    std::size_t axis = 0;
    Span window;
    std::array<double, 2> rates{};  ///< in the window and outside it
  };

  [[nodiscard]] Split best_split(std::span<const int> rows) const {
    Split best;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
      if (coarse_[axis].empty()) {
        continue;
      }
      Eigen::Array<double, 2, places + 1> sums = Eigen::Array<double, 2, places + 1>::Zero();
      for (const int row : rows) {
        sums.col(coarse_[axis][axes_[axis].bins[row]]) += Eigen::Array2d(counts_[row], seen_[row]);
      }
      const Eigen::Array2d all = sums.rowwise().sum();
      Eigen::Array2d in = Eigen::Array2d::Zero();
      const bool is_ordered = axes_[axis].is_ordered;
      for (int place = 0; place <= coarse_[axis].back(); ++place) {
        in = (is_ordered ? 1 : 0) * in + sums.col(place);
        const Eigen::Array2d out = all - in;
        const double found =
            sums(0, place) > 0 && out[0] > 0.5 ? evidence(in[0], in[1], out[0], out[1]) : 0;
        if (found > best.evidence) {
          best = {.evidence = found,
                  .axis = axis,
                  .window = {.first = is_ordered ? 0 : place, .last = place},
                  .rates = {in[1] / in[0], out[1] / out[0]}};
        }
      }
    }
    return best;
  }

  const std::vector<Axis>& axes_;
  const Values& seen_;
  const ValuesRef& counts_;
  std::vector<std::vector<int>> coarse_;
};

}  // namespace

double evidence(double units, double takers, double other_units, double other_takers) {
  const auto entropy = [](double all, double some) {
    const auto part = [&](double count) { return count > 0 ? count * std::log(all / count) : 0; };
    return part(some) + part(all - some);
  };
  return entropy(units + other_units, takers + other_takers) - entropy(units, takers) -
         entropy(other_units, other_takers);
}

std::vector<Box> starved_nodes(const std::vector<Axis>& axes, const Values& seen,
                               const ValuesRef& counts) {
  constexpr std::size_t most_nodes = 4;
  const auto stride = static_cast<int>(1 + (seen.size() * axes.size() / 150'000));
  std::vector<int> rows;
  for (int row = 0; row < seen.size(); row += stride) {
    rows.push_back(row);
  }
  Tree tree(axes, seen, counts);
  tree.grow(rows, whole_box(axes), 0);
  std::vector<Box> boxes;
  for (auto& [negated, box] : tree.starved) {
    if (boxes.size() < most_nodes) {
      boxes.push_back(std::move(box));
    }
  }
  return boxes;
}

Box whole_box(const std::vector<Axis>& axes) {
  Box box(axes.size());
  std::ranges::transform(axes, box.begin(), [](const Axis& axis) {
    return Span{.first = 0, .last = axis.size() - 1};
  });
  return box;
}

Eigen::ArrayXi misses_of(const std::vector<Axis>& axes, const Box& box) {
  Eigen::ArrayXi misses = Eigen::ArrayXi::Zero(std::ssize(axes.front().bins));
  const Box whole = whole_box(axes);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    for (Eigen::Index row = 0; box[index] != whole[index] && row < misses.size(); ++row) {
      misses[row] += box[index].holds(axes[index].bins[row]) ? 0 : 1;
    }
  }
  return misses;
}

PairGrids::PairGrids(const std::vector<Axis>& axes, const Takers& takers)
    : axes_(axes), takers_(takers), is_removed_(Flags::Constant(takers.seen.size(), false)) {
  const auto count = static_cast<int>(axes.size());
  const int places =
      std::clamp(static_cast<int>(std::sqrt(takers.expected.sum()) / 2), 6, count <= 6 ? 24 : 12);
  for (const Axis& axis : axes) {
    coarse_.push_back(coarse_places(axis, places));
  }
  const bool pairs = count <= most_paired_axes;
  for (int across = 0; across < count; ++across) {
    for (int up = pairs ? across + 1 : across; up < (pairs ? count : across + 1); ++up) {
      if (!coarse_[across].empty() && !coarse_[up].empty()) {
        const Eigen::ArrayXXd none =
            Eigen::ArrayXXd::Zero(coarse_[across].back() + 1, coarse_[up].back() + 1);
        grids_.push_back({.across = across, .up = up, .shortfalls = none, .expected = none});
      }
    }
  }
  // The grids need only point the way, so they can do with a part of many rows.
  const std::size_t stride = 1 + (takers.seen.size() * grids_.size() / 4'000'000);
  for (int row = 0; row < takers.seen.size(); ++row) {
    is_removed_[row] = row % stride != 0;
  }
  tabulate(flagged(!is_removed_), 1);
}

void PairGrids::tabulate(const std::vector<int>& rows, double sign) {
  std::vector<std::vector<std::uint8_t>> places(axes_.size());
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    places[axis].resize(coarse_[axis].empty() ? 0 : rows.size());
    for (std::size_t index = 0; index < places[axis].size(); ++index) {
      places[axis][index] = static_cast<std::uint8_t>(coarse_[axis][axes_[axis].bins[rows[index]]]);
    }
  }
  const Values expected = sign * takers_.expected(rows);
  const Values shortfalls = expected - sign * takers_.seen(rows);
  for (Grid& grid : grids_) {
    const std::uint8_t* across = places[grid.across].data();
    const std::uint8_t* up = places[grid.up].data();
    for (Eigen::Index index = 0; index < expected.size(); ++index) {
      grid.shortfalls(across[index], up[index]) += shortfalls[index];
      grid.expected(across[index], up[index]) += expected[index];
    }
  }
}

void PairGrids::remove(const Flags& rows) {
  tabulate(flagged(rows && !is_removed_), -1);
  is_removed_ = is_removed_ || rows;
}

std::vector<Span> PairGrids::windows(int axis) const {
  const int places = coarse_[axis].back() + 1;
  std::vector<Span> found = {{.first = 0, .last = places - 1}};
  for (int size = 1; size < (axes_[axis].is_ordered ? places : 2); size += 1 + (size / 2)) {
    for (int first = 0; first + size <= places; ++first) {
      found.push_back({.first = first, .last = first + size - 1});
    }
  }
  return found;
}

std::optional<Box> PairGrids::deepest() const {
  std::optional<Box> best;
  double depth = least_depth;
  for (const Grid& grid : grids_) {
    const Eigen::ArrayXXd shortfalls = running_sums(grid.shortfalls);
    const Eigen::ArrayXXd expected = running_sums(grid.expected);
    const std::vector<Span> acrosses = windows(grid.across);
    for (const Span& up : windows(grid.up)) {
      const Values strip = shortfalls.col(up.last + 1) - shortfalls.col(up.first);
      const Values sizes = expected.col(up.last + 1) - expected.col(up.first);
      for (const Span& across : acrosses) {
        const double shortfall = strip[across.last + 1] - strip[across.first];
        const double size = sizes[across.last + 1] - sizes[across.first] + 1e-6;
        if (shortfall * std::abs(shortfall) > depth * size) {
          depth = shortfall * shortfall / size;
          best = whole_box(axes_);
          narrow((*best)[grid.up], coarse_[grid.up], up);
          narrow((*best)[grid.across], coarse_[grid.across], across);
        }
      }
    }
  }
  return best;
}

std::optional<Box> emptied(const std::vector<Axis>& axes, const Takers& takers, Box box) {
  Eigen::ArrayXi misses = misses_of(axes, box);
  for (const double rate : {0.3, 0.05, 1e-300}) {
    // Poisson's log likelihood ratio for this share of the expected rate.
    const Values gains = (1 - rate) * takers.expected + std::log(rate) * takers.seen;
    for (int sweep = 0; sweep < 3 && improve(axes, gains, box, misses); ++sweep) {
    }
  }
  const bool is_empty = (misses == 0).select(takers.seen, 0).sum() == 0;
  return is_empty && (misses == 0).any() ? std::optional(box) : std::nullopt;
}

}  // namespace acebound::estimate
