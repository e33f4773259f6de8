#pragma once

#include <Eigen/Core>
#include <compare>
#include <vector>

#include "estimate/features.h"
#include "support/control.h"

namespace acebound {

/// One feature of one input.
struct Factor {
  int input = 0;
  int feature = 0;
  auto operator<=>(const Factor&) const = default;
};

/// A product of features of distinct inputs, in order; the empty product is the intercept.
using Term = std::vector<Factor>;

/// A weighted sum of terms.
struct Series {
  std::vector<Term> terms;
  Eigen::VectorXd coefficients;
  std::vector<Eigen::ArrayXf> offsets;  ///< by input, then by category
};

/// The inputs at the training rows, shared by every fold and target.
struct Design {
  std::vector<InputFeatures> inputs;
  std::vector<std::vector<Position>> positions;  ///< by input, then by row
  std::vector<int> clusters;                     ///< from 0; empty when rows are independent
};

/// Every smooth feature, the `interacting` ones first, with its values at the training rows.
struct FeatureTable {
  FeatureTable(const Design& design, Eigen::Index rows);

  std::vector<Factor> factors;
  Eigen::Index interacting = 0;
  Eigen::MatrixXf values;
};

/// What one fit learns from. A row of weight 0 has no part in it.
struct Lesson {
  Eigen::ArrayXf target;  ///< 0 or 1 if `logistic`, else with a spread near 1
  Eigen::ArrayXf weights;
  Eigen::ArrayXf counts;  ///< positive
  bool logistic = false;
};

/// Starts from the linear model, adds the curves, steps and products that a robust score test finds
/// significant, and shrinks each coefficient by its evidence (MacKay 1992).
[[nodiscard]] Series fit_series(const Design& design, const FeatureTable& table, Lesson lesson,
                                Control& control);

}  // namespace acebound
