#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <vector>

namespace acebound::adversarial {

/// Solves (matrix + ridge I) x = right for a positive semi-definite matrix, read from its lower
/// triangle. The ridge grows if rounding has left the sum indefinite.
[[nodiscard]] Eigen::VectorXd solve_definite(const Eigen::MatrixXd& matrix, double ridge,
                                             const Eigen::VectorXd& right);

/// W such that W' (matrix + ridge I) W = I.
[[nodiscard]] Eigen::MatrixXd whitening_of(const Eigen::MatrixXd& matrix, double ridge);

/// The least eigenvalue of a symmetric matrix.
[[nodiscard]] double least_eigenvalue(const Eigen::MatrixXd& matrix);

/// A symmetric matrix of square tiles that is zero beyond the tiles next to its diagonal, as the
/// critic's curvature is when each instrument level is compared with its neighbours.
class Banded {
 public:
  /// Zero. `tile` divides `size`; a single tile makes the matrix dense.
  Banded(int size, int tile);

  /// The entry at both (row, column) and (column, row).
  double& operator()(int row, int column) {
    const int left = std::min(row, column);
    return lower_(std::max(row, column) - tile_start_[left], left);
  }
  void assign_scaled(const Banded& other, double factor) { lower_ = other.lower_ * factor; }

  /// Solves (this + ridge I) x = right by Cholesky's method. The matrix is positive semi-definite.
  [[nodiscard]] Eigen::VectorXd solve(double ridge, Eigen::VectorXd right) const;

 private:
  int tile_;
  std::vector<int> tile_start_;
  Eigen::MatrixXd lower_;  ///< each diagonal tile's lower triangle, above the tile below it
};

}  // namespace acebound::adversarial
