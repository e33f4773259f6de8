#include "estimate/scores.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "inference/sampling.h"

namespace acebound::estimate {
namespace {

/// The second, third and fourth powers of independent parts of a sum.
struct Powers {
  double squares = 0;
  double cubes = 0;
  double fourths = 0;

  /// Each part is the total of `counts` equal ones.
  void add(const Eigen::ArrayXd& parts, const Eigen::ArrayXd& counts) {
    const Eigen::ArrayXd each = parts / counts;
    squares += (parts * each).sum();
    cubes += (parts * each.square()).sum();
    fourths += (parts * each.cube()).sum();
  }
};

}  // namespace

Scores::Scores(double unit, Eigen::ArrayXf column)
    : terms_{{.rate = unit, .column = std::make_shared<const Eigen::ArrayXf>(std::move(column))}} {}

void Scores::add(double rate, const Scores& other) {
  for (const Term& term : other.terms_) {
    const auto known = std::ranges::find(terms_, term.column, &Term::column);
    if (known == terms_.end()) {
      terms_.push_back({.rate = rate * term.rate, .column = term.column});
    } else {
      known->rate += rate * term.rate;
    }
  }
  std::erase_if(terms_, [](const Term& term) { return term.rate == 0; });
}

Eigen::ArrayXd Scores::segment(Eigen::Index first, Eigen::Index count, double unit) const {
  Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(count);
  for (const Term& term : terms_) {
    sum += term.rate / unit * term.column->segment(first, count).cast<double>();
  }
  return sum;
}

Noise Scores::noise(const Sample& sample) const {
  double unit = 0;
  for (const Term& term : terms_) {
    unit += std::abs(term.rate);
  }
  if (!std::isnormal(unit)) {
    return {.error = unit < 1 ? 0 : infinity};
  }
  const int clusters = sample.clusters.empty() ? 0 : std::ranges::max(sample.clusters) + 1;
  Eigen::ArrayXd totals = Eigen::ArrayXd::Zero(clusters);
  Powers powers;
  for_blocks(sample, [&](Eigen::Index first, Eigen::Index count) {
    using Block = Eigen::Map<const Eigen::ArrayXd>;
    const Eigen::ArrayXd parts = Block(&sample.weights[first], count) * segment(first, count, unit);
    if (clusters == 0) {
      powers.add(parts, Block(&sample.counts[first], count));
    }
    for (Eigen::Index row = 0; clusters > 0 && row < count; ++row) {
      totals[sample.clusters[first + row]] += parts[row];
    }
  });
  powers.add(totals, Eigen::ArrayXd::Ones(clusters));
  if (!std::isnormal(powers.fourths)) {
    return {.error = unit * std::sqrt(powers.squares)};
  }
  const double carriers = powers.squares * powers.squares / powers.fourths;
  return {
      .error = unit * std::sqrt(powers.squares * (clusters > 1 ? clusters / (clusters - 1.0) : 1)),
      .degrees = std::clamp((2 * carriers) - 2, 2.0, most_degrees),
      .skewness = powers.cubes / std::pow(powers.squares, 1.5)};
}

}  // namespace acebound::estimate
