#include "estimate/algebra.h"

#include <cmath>

namespace acebound {

// Goodnight's (1979) sweep operator, which leaves minus the inverse.
Eigen::MatrixXd inverse(const Eigen::MatrixXd& matrix) {
  constexpr double collinear = 1e-11;
  Eigen::MatrixXd swept = matrix;
  for (Eigen::Index index = 0; index < matrix.rows(); ++index) {
    const double pivot = swept(index, index);
    if (!std::isnormal(pivot) || pivot <= collinear * std::abs(matrix(index, index))) {
      swept.row(index).setZero();
      swept.col(index).setZero();
      continue;
    }
    const Eigen::VectorXd column = swept.col(index);
    const Eigen::VectorXd scaled = column / pivot;
    swept.noalias() -= column * scaled.transpose();
    swept.col(index) = scaled;
    swept.row(index) = scaled.transpose();
    swept(index, index) = -1 / pivot;
  }
  return -swept;
}

int rank_of_inverse(const Eigen::MatrixXd& inverted) {
  return static_cast<int>((inverted.diagonal().array() != 0).count());
}

}  // namespace acebound
