#include "estimate/features.h"

#include <algorithm>
#include <cmath>
#include <numbers>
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
std::vector<double> place_knots(const Variable& variable, std::vector<double> sorted) {
  if (variable.is_discrete()) {
    return sorted;
  }
  std::vector<double> knots;
  for (std::size_t step = 0; step <= quantile_knots; ++step) {
    knots.push_back(sorted[step * (sorted.size() - 1) / quantile_knots]);
  }
  for (int step = 1; step < even_knots; ++step) {
    knots.push_back(std::lerp(sorted.front(), sorted.back(), step / (even_knots + 1e-3)));
  }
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

/// Equally common categories go in the order in which the rows show them.
std::vector<Eigen::ArrayXd> category_features(const Eigen::ArrayXd& mass,
                                              const std::vector<Position>& positions) {
  std::vector<int> order;
  std::vector<bool> is_seen(mass.size());
  for (const Position& position : positions) {
    if (!is_seen[position.knot] && (mass.size() > 2 || order.empty())) {
      is_seen[position.knot] = true;
      order.push_back(position.knot);
    }
  }
  std::ranges::stable_sort(order, std::greater(),
                           [&](int level) { return static_cast<float>(mass[level]); });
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

std::vector<Eigen::ArrayXd> smooth_features(const Marks& knots, const Eigen::ArrayXd& mass) {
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
  for (int knot = 0; knot < knots.size(); ++knot) {
    line[knot] = (knots[knot] - knots[0]) / (knots[knots.size() - 1] - knots[0]);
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
                             const std::vector<double>& weights, std::vector<Position>& positions)
    : type_(variable.type),
      direction_(direction_of(variable, rows)),
      knots_(place_knots(variable, sorted_draw(variable, rows, direction_))) {
  const Eigen::Index count = knots_.size();
  positions.resize(rows.size());
  Eigen::ArrayXd mass = Eigen::ArrayXd::Zero(count);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Position position = positions[index] = locate(variable.values[rows[index]]);
    mass[position.knot] += weights[index] * (1 - position.fraction);
    mass[std::min<Eigen::Index>(position.knot + 1, count - 1)] +=
        weights[index] * position.fraction;
  }
  mass /= mass.sum();
  const std::vector<Eigen::ArrayXd> features = type_ == VariableType::categorical
                                                   ? category_features(mass, positions)
                                                   : smooth_features(knots_, mass);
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
  const int levels = knots_.size();
  return type_ == VariableType::categorical && levels > few_categories ? levels : 0;
}

int InputFeatures::steps() const {
  return type_ == VariableType::categorical || knots_.size() < 3 ? 0 : knots_.size();
}

}  // namespace acebound
