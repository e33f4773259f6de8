#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "data/sample.h"
#include "graph/diagram.h"

namespace acebound::adversarial {

/// A partition of the sample's rows, numbered by first appearance.
struct Groups {
  std::vector<int> of_row;
  int count = 1;

  explicit Groups(std::size_t rows = 0) : of_row(rows) {}
  /// Splits each group by a label in [0, `labels`).
  void refine(int labels, const std::function<int(std::size_t)>& label_of_row);
  /// Splits each group by the levels of discrete variables.
  void refine(const Sample& sample, const VariableSet& variables);
};

/// The rows that generated units pass through. Each stands for a group of like rows.
struct Anchors {
  std::vector<int> rows;
  std::vector<int> of_row;  ///< -1 for a row without weight

  /// Sums each column of per-row weights within anchors.
  [[nodiscard]] Eigen::MatrixXd total(const Eigen::Ref<const Eigen::MatrixXd>& by_row) const;
};

/// From each group with weight, the row nearest to the group's mean in `columns`.
[[nodiscard]] Anchors choose_anchors(const Groups& groups, std::span<const double> weights,
                                     const std::vector<std::span<const double>>& columns);

/// The weights themselves if there are at most `rows` of them, else an even systematic sample.
[[nodiscard]] std::vector<double> thin(std::span<const double> weights, std::size_t rows);

[[nodiscard]] inline Eigen::Map<const Eigen::VectorXd> as_vector(std::span<const double> values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace acebound::adversarial
