#include "adversarial/anchors.h"

#include <cmath>
#include <cstdint>
#include <numbers>
#include <unordered_map>

#include "support/interval.h"

namespace acebound::adversarial {

void Groups::refine(int labels, const std::function<int(std::size_t)>& label_of_row) {
  const std::int64_t keys = static_cast<std::int64_t>(count) * labels;
  count = 0;
  // Both tables hold a group's number plus one, so that 0 means unseen.
  const auto renumber = [&](auto&& numbers) {
    for (std::size_t row = 0; row < of_row.size(); ++row) {
      int& number = numbers[(static_cast<std::int64_t>(of_row[row]) * labels) + label_of_row(row)];
      number = number > 0 ? number : ++count;
      of_row[row] = number - 1;
    }
  };
  if (keys <= 8 * std::ssize(of_row)) {
    renumber(std::vector<int>(keys));
  } else {
    renumber(std::unordered_map<std::int64_t, int>());
  }
}

void Groups::refine(const Sample& sample, const VariableSet& variables) {
  for (const int index : variables) {
    const Variable& variable = sample.variables[index];
    const int levels = static_cast<int>(variable.levels.size());
    refine(levels + 1, [&](std::size_t row) {
      return std::isnan(variable.values[row]) ? levels : variable.level_index(variable.values[row]);
    });
  }
}

Eigen::MatrixXd Anchors::total(const Eigen::Ref<const Eigen::MatrixXd>& by_row) const {
  Eigen::MatrixXd totals = Eigen::MatrixXd::Zero(std::ssize(rows), by_row.cols());
  for (Eigen::Index column = 0; column < by_row.cols(); ++column) {
    for (Eigen::Index row = 0; row < by_row.rows(); ++row) {
      if (of_row[row] >= 0) {
        totals(of_row[row], column) += by_row(row, column);
      }
    }
  }
  return totals;
}

Anchors choose_anchors(const Groups& groups, std::span<const double> weights,
                       const std::vector<std::span<const double>>& columns) {
  Anchors anchors;
  std::vector<int> anchor_of_group(groups.count, -1);
  for (std::size_t row = 0; row < weights.size(); ++row) {
    int& anchor = anchor_of_group[groups.of_row[row]];
    if (anchor < 0 && weights[row] > 0) {
      anchor = static_cast<int>(anchors.rows.size());
      anchors.rows.push_back(static_cast<int>(row));
    }
    anchors.of_row.push_back(weights[row] > 0 ? anchor : -1);
  }
  if (columns.empty()) {
    return anchors;
  }

  const auto mass = as_vector(weights).array();
  const Eigen::ArrayXd anchor_mass = anchors.total(mass.matrix()).col(0);
  Eigen::ArrayXd distance = Eigen::ArrayXd::Zero(mass.size());
  for (const std::span<const double> column : columns) {
    Eigen::ArrayXd values = as_vector(column).array().isNaN().select(0, as_vector(column).array());
    const Eigen::ArrayXd means =
        anchors.total((values * mass).matrix()).col(0).array() / anchor_mass;
    for (Eigen::Index row = 0; row < values.size(); ++row) {
      values[row] = anchors.of_row[row] < 0 ? 0 : values[row] - means[anchors.of_row[row]];
    }
    if (const double variance = (values.square() * mass).sum(); variance > 0) {
      distance += values.square() / variance;
    }
  }
  for (int row = 0; row < distance.size(); ++row) {
    const int anchor = anchors.of_row[row];
    // The margin keeps rounding from settling ties, as in every group of two.
    if (anchor >= 0 && distance[row] < (1 - 1e-6) * distance[anchors.rows[anchor]]) {
      anchors.rows[anchor] = row;
    }
  }
  return anchors;
}

std::vector<double> thin(std::span<const double> weights, std::size_t rows) {
  if (weights.size() <= rows) {
    return {weights.begin(), weights.end()};
  }
  // One pick in each equal slice of the weight, at a place that follows no pattern in the rows.
  std::vector<double> thinned(weights.size());
  const double slice = 1.0 / static_cast<double>(rows);
  std::size_t row = 0;
  double passed = weights[0];
  for (std::size_t pick = 0; pick < rows; ++pick) {
    const auto index = static_cast<double>(pick);
    const double place = (index + std::fmod(index * std::numbers::phi, 1.0)) * slice;
    while (passed < place && row + 1 < weights.size()) {
      passed += weights[++row];
    }
    thinned[row] += slice;
  }
  return thinned;
}

}  // namespace acebound::adversarial
