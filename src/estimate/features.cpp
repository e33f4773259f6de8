#include "estimate/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace acebound {
namespace {

constexpr int quantile_knots = 200;
constexpr int even_knots = 48;
constexpr int waves = 9;

constexpr int few_categories = 12;
constexpr int smooth_interacting = 4;
/// Standard deviations beyond which the parabola is flat, so that outliers have no leverage on it.
constexpr double parabola_reach = 4.5;

/// Quantiles follow the bulk of the data, and even steps their tails.
std::vector<double> place_knots(const Variable& variable, const std::vector<int>& rows) {
  if (variable.is_discrete()) {
    return variable.levels;
  }
  std::vector<double> sorted(rows.size());
  std::ranges::transform(rows, sorted.begin(), [&](int row) { return variable.values[row]; });
  std::ranges::sort(sorted);
  std::vector<double> knots;
  for (std::size_t step = 0; step <= quantile_knots; ++step) {
    knots.push_back(sorted[step * (sorted.size() - 1) / quantile_knots]);
  }
  for (int step = 1; step < even_knots; ++step) {
    knots.push_back(std::lerp(sorted.front(), sorted.back(), step / (even_knots + 1e-3)));
  }
  std::ranges::sort(knots);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

/// Centres and scales under `mass`; false if nothing varies.
bool standardise(Eigen::ArrayXd& feature, const Eigen::ArrayXd& mass) {
  feature -= (mass * feature).sum();
  const double spread = std::sqrt((mass * feature.square()).sum());
  if (spread < 1e-7) {
    return false;
  }
  feature /= spread;
  return true;
}

std::vector<Eigen::ArrayXd> category_features(const Eigen::ArrayXd& mass) {
  std::vector<int> order(mass.size() == 2 ? 1 : mass.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int level) { return std::pair(-mass[level], level); });
  order.resize(std::min<std::size_t>(order.size(), few_categories));
  std::vector<Eigen::ArrayXd> features;
  for (const int level : order) {
    Eigen::ArrayXd feature = Eigen::ArrayXd::Zero(mass.size());
    feature[level] = 1;
    if (standardise(feature, mass)) {
      features.push_back(feature);
    }
  }
  return features;
}

std::vector<Eigen::ArrayXd> smooth_features(const std::vector<double>& knots,
                                            const Eigen::ArrayXd& mass) {
  std::vector<Eigen::ArrayXd> features;
  if (knots.size() < 2) {
    return features;
  }
  const auto add = [&](Eigen::ArrayXd feature) {
    standardise(feature, mass);
    for (const Eigen::ArrayXd& earlier : features) {
      feature -= earlier * (mass * earlier * feature).sum();
    }
    if ((mass * feature.square()).sum() > 1e-5 && standardise(feature, mass)) {
      features.push_back(feature);
    }
  };
  Eigen::ArrayXd line(mass.size());
  Eigen::ArrayXd rank(mass.size());
  double below = 0;
  for (Eigen::Index knot = 0; knot < mass.size(); ++knot) {
    line[knot] = (knots[knot] - knots.front()) / (knots.back() - knots.front());
    rank[knot] = below + (mass[knot] / 2);
    below += mass[knot];
  }
  standardise(line, mass);
  add(line);
  add(line.abs().min(parabola_reach).square());
  for (int wave = 1; wave <= waves; ++wave) {
    add((rank * (wave * std::numbers::pi)).cos());
  }
  return features;
}

}  // namespace

InputFeatures::InputFeatures(const Variable& variable, const std::vector<int>& rows,
                             const std::vector<double>& weights)
    : type_(variable.type), knots_(place_knots(variable, rows)) {
  const Eigen::Index count = std::ssize(knots_);
  Eigen::ArrayXd mass = Eigen::ArrayXd::Zero(count);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Position position = locate(variable.values[rows[index]]);
    mass[position.knot] += weights[index] * (1 - position.fraction);
    mass[std::min<Eigen::Index>(position.knot + 1, count - 1)] +=
        weights[index] * position.fraction;
  }
  mass /= mass.sum();
  const std::vector<Eigen::ArrayXd> features =
      type_ == VariableType::categorical ? category_features(mass) : smooth_features(knots_, mass);
  table_.resize(count + 1, std::ssize(features));
  for (Eigen::Index feature = 0; feature < table_.cols(); ++feature) {
    table_.col(feature).head(count) = features[feature].cast<float>();
  }
  table_.row(count) = table_.row(count - 1);
}

int InputFeatures::always_used() const {
  return type_ == VariableType::categorical ? size() : std::min(size(), 1);
}

int InputFeatures::interacting() const {
  return type_ == VariableType::categorical ? size() : std::min(size(), smooth_interacting);
}

int InputFeatures::offsets() const {
  const int levels = static_cast<int>(knots_.size());
  return type_ == VariableType::categorical && levels > few_categories ? levels : 0;
}

int InputFeatures::steps() const {
  return type_ == VariableType::categorical || knots_.size() < 3 ? 0
                                                                 : static_cast<int>(knots_.size());
}

Position InputFeatures::locate(double value) const {
  const auto above = std::ranges::upper_bound(knots_, value);
  if (above == knots_.begin()) {
    return {};
  }
  const int knot = static_cast<int>(above - knots_.begin()) - 1;
  if (above == knots_.end()) {
    return {.knot = knot};
  }
  return {.knot = knot,
          .fraction = static_cast<float>((value - knots_[knot]) / (*above - knots_[knot]))};
}

}  // namespace acebound
