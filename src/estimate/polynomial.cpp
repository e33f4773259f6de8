#include "estimate/polynomial.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "estimate/cells.h"
#include "estimate/manski.h"
#include "graph/criteria.h"
#include "inference/sampling.h"
#include "support/random.h"

namespace acebound::estimate {
namespace {

constexpr int columns = 14;
constexpr int box_count = columns * columns;
constexpr std::size_t most_boxes = 110;
/// The share of the data in each of the instrument's three bands.
constexpr double band_share = 0.12;
/// Sinkhorn's smoothing, as a share of the outcome's range.
constexpr double smoothing = 0.01;
constexpr int balancing_steps = 60;

Interval operator-(const Interval& left, const Interval& right) {
  return {.low = left.low - right.high, .high = left.high - right.low};
}

Interval operator/(const Interval& above, const Interval& below) {
  return below.low > 0 || below.high < 0
             ? product(above, {.low = 1 / below.high, .high = 1 / below.low})
             : Interval{};
}

/// A rectangle of treatments and outcomes, the latter in units of their range.
struct Box {
  Interval across;
  Interval up;
};

Interval slope_between(const Box& first, const Box& second) {
  return (second.up - first.up) / (second.across - first.across);
}

/// One band's grid. Its last cell takes the rows on its edge, whose outcome may have been clipped,
/// and those with no outcome.
struct Grid {
  Box frame;
  Cells cells;

  Grid() = default;
  Grid(const Problem& problem, const Flags& band) {
    const auto span = [&](const Values& values) {
      const Flags used = band && !values.isNaN();
      return Interval{.low = used.select(values, infinity).minCoeff(),
                      .high = used.select(values, -infinity).maxCoeff()};
    };
    const Values across = view(problem.variable(problem.treatment).values);
    const Values up =
        view(problem.variable(problem.outcome).values) / problem.limits(problem.outcome).width();
    frame = {.across = span(across), .up = span(up)};
    cells = {.of_row = std::vector<int>(up.size(), box_count), .count = box_count + 1};
    for (Eigen::Index row = 0; row < up.size(); ++row) {
      const double x = (across[row] - frame.across.low) / frame.across.width();
      const double y = (up[row] - frame.up.low) / frame.up.width();
      if (x > 0 && x < 1 && y > 0 && y < 1) {
        cells.of_row[row] =
            static_cast<int>(x * columns) + (columns * static_cast<int>(y * columns));
      }
    }
  }

  [[nodiscard]] Box box(int cell) const {
    const auto slice = [](const Interval& whole, int index) {
      return Interval{.low = std::lerp(whole.low, whole.high, index / double{columns}),
                      .high = std::lerp(whole.low, whole.high, (index + 1) / double{columns})};
    };
    return {.across = slice(frame.across, cell % columns), .up = slice(frame.up, cell / columns)};
  }
};

/// The boxes in which one band's points are likely, with their probabilities.
struct Support {
  std::vector<int> cells;
  std::vector<Box> boxes;
  Values masses;
};

Support likely_boxes(const Grid& grid, const Values& weights) {
  const Values seen = grid.cells.totals(weights);
  Values blurred = seen.head(box_count);
  for (int box = 0; box < box_count; ++box) {
    for (int other = 0; seen[box] > 0 && other < box_count; ++other) {
      const int distance = std::max(std::abs((box % columns) - (other % columns)),
                                    std::abs((box / columns) - (other / columns)));
      blurred[other] += distance == 1 || distance == 2 ? seen[box] * std::pow(0.03, distance) : 0;
    }
  }
  Support support{.cells = std::vector<int>(box_count), .boxes = {}, .masses = {}};
  std::ranges::iota(support.cells, 0);
  std::ranges::stable_sort(support.cells, std::greater(), [&](int box) { return blurred[box]; });
  support.cells.resize(std::min<std::size_t>(most_boxes, (blurred > 0).count()));
  support.masses = blurred(support.cells);
  support.masses /= support.masses.sum();
  for (const int cell : support.cells) {
    support.boxes.push_back(grid.box(cell));
  }
  return support;
}

/// The largest rise from `from` to `to` of a curve through each three boxes; the first two number
/// the rows. Clipping can only bring a rise nearer to 0.
Eigen::ArrayXXd largest_rises(const std::array<Support, 3>& bands, int degree, double from,
                              double to) {
  const auto& [lows, middles, highs] = bands;
  Eigen::ArrayXXd rises(lows.boxes.size() * middles.boxes.size(), highs.boxes.size());
  double* rise = rises.data();
  const auto most = [&](const Interval& slope, double weight) {
    return product(slope, {.low = weight * (to - from), .high = weight * (to - from)}).high;
  };
  for (const Box& high : highs.boxes) {
    for (const Box& middle : middles.boxes) {
      const Interval second = slope_between(middle, high);
      for (const Box& low : lows.boxes) {
        // Newton's form: the rise blends the slopes of the two chords.
        const Interval blend =
            (Interval{.low = from + to, .high = from + to} - low.across - middle.across) /
            (high.across - low.across);
        const Interval first = slope_between(low, middle);
        double largest = 1;
        if (degree == 1) {
          largest = most(slope_between(low, high), 1);
        } else if (blend.is_finite() && first.is_finite() && second.is_finite()) {
          largest = std::max(most(first, 1 - blend.low) + most(second, blend.low),
                             most(first, 1 - blend.high) + most(second, blend.high));
        }
        *rise++ = std::clamp(largest, 0.0, 1.0);
      }
    }
  }
  return rises;
}

/// A price for every box of each band, such that any three sum to at least their rise.
std::array<Values, 3> dual_prices(const std::array<Support, 3>& bands,
                                  const Eigen::ArrayXXd& rises) {
  const auto& [lows, middles, highs] = bands;
  const Eigen::MatrixXd kernel = ((rises - 1) / smoothing).exp();
  Eigen::VectorXd low = lows.masses;
  Eigen::VectorXd middle = middles.masses;
  Eigen::VectorXd high = highs.masses;
  for (int step = 0; step < balancing_steps; ++step) {
    const Eigen::MatrixXd pairs = (kernel * high).reshaped(low.size(), middle.size());
    low = lows.masses / (pairs * middle).array();
    middle = middles.masses / (pairs.transpose() * low).array();
    const Eigen::MatrixXd joint = low * middle.transpose();
    high = highs.masses / (kernel.transpose() * joint.reshaped()).array();
  }
  // Only these last steps, each the least price that suffices, are needed for validity.
  std::array<Values, 3> prices = {Values(), smoothing * (middles.masses / middle.array()).log(),
                                  smoothing * (highs.masses / high.array()).log()};
  const Eigen::ArrayXXd pairs = (rises.rowwise() - prices[2].transpose())
                                    .rowwise()
                                    .maxCoeff()
                                    .eval()
                                    .reshaped(low.size(), middle.size());
  prices[0] = (pairs.rowwise() - prices[1].transpose()).rowwise().maxCoeff();
  prices[1] = (pairs.colwise() - prices[0]).colwise().maxCoeff();
  const Eigen::ArrayXXd paid =
      prices[0].replicate(1, middle.size()).rowwise() + prices[1].transpose();
  prices[2] = (rises.colwise() - paid.reshaped()).colwise().maxCoeff();

  const double cheapest = prices[0].minCoeff() + prices[1].minCoeff() + prices[2].minCoeff();
  for (std::size_t band = 0; band < 3; ++band) {
    Values all =
        Values::Constant(box_count + 1, prices[band].minCoeff() + std::max(1 - cheapest, 0.0));
    all(bands[band].cells) = prices[band];
    prices[band] = all;
  }
  return prices;
}

class Transport {
 public:
  Transport(const Problem& problem, int instrument) : problem_(problem) {
    const Sample& sample = *problem.sample;
    const Values values = view(problem.variable(instrument).values);
    const Tally tally = tally_of(sample, std::cref(values));
    const auto at = [&](double probability) { return quantile(tally, probability); };
    const std::array<Flags, 3> rows = {
        values <= at(band_share),
        values >= at((1 - band_share) / 2) && values <= at((1 + band_share) / 2),
        values >= at(1 - band_share)};
    const Eigen::ArrayXXd halves = fold_weights(sample, 2, fold_seed);
    for (std::size_t band = 0; band < 3; ++band) {
      grids_[band] = Grid(problem, rows[band]);
      for (int half = 0; half < 2; ++half) {
        members_[half][band] = rows[band].select(halves.col(half) / view(sample.weights), 0);
        supports_[half][band] = likely_boxes(grids_[band], rows[band].select(halves.col(half), 0));
        is_usable_ = is_usable_ && count(sample, members_[half][band] > 0) >= 30 &&
                     !supports_[half][band].boxes.empty();
      }
    }
  }

  /// An upper bound on the mean rise from `from` to `to`.
  [[nodiscard]] Estimate rise(double from, double to, Control& control) const {
    if (!is_usable_) {
      return exactly(infinity);
    }
    const Sample& sample = *problem_.sample;

    const int degree = *problem_.assumptions.degree(problem_.treatment, problem_.outcome);
    Estimate sum;
    for (int half = 0; half < 2; ++half) {
      control.checkpoint();
      const auto prices =
          dual_prices(supports_[half], largest_rises(supports_[half], degree, from, to));
      for (std::size_t band = 0; band < 3; ++band) {
        const Values& unseen = members_[1 - half][band];
        sum = sum + mean_of(sample, unseen * grids_[band].cells.spread(prices[band])) /
                        mean_of(sample, unseen);
      }
    }
    return std::isfinite(sum.value) ? problem_.limits(problem_.outcome).width() / 2 * sum
                                    : exactly(infinity);
  }

 private:
  const Problem& problem_;
  std::array<Grid, 3> grids_;
  std::array<std::array<Values, 3>, 2> members_;  ///< each row's part in each half of each band
  std::array<std::array<Support, 3>, 2> supports_;
  bool is_usable_ = true;
};

}  // namespace

bool has_low_degree(const Problem& problem, const Query& query) {
  return query.kind == QueryKind::ace &&
         problem.assumptions.degree(problem.treatment, problem.outcome).value_or(3) <= 2 &&
         !problem.variable(problem.treatment).is_discrete() &&
         problem.limits(problem.outcome).is_finite() &&
         causal_paths(problem.diagram, problem.treatment, problem.outcome).size() == 2;
}

std::vector<Effect> polynomial_effects(const Problem& problem, const Query& query, int instrument,
                                       Control& control) {
  const Transport transport(problem, instrument);
  std::vector<Effect> effects(query.to.size());
  control.for_each(effects.size(), [&](std::size_t index) {
    const double to = query.to[index];
    const Bracket bracket{.low = -1 * transport.rise(to, query.from, control),
                          .high = transport.rise(query.from, to, control)};
    effects[index] = effect_of(*problem.sample, bracket, query.level);
    effects[index].to = to;
  });
  return effects;
}

}  // namespace acebound::estimate
