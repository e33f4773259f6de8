#pragma once

#include <Eigen/Core>

namespace acebound {

/// A generalised inverse of a positive semidefinite matrix. A variable that earlier ones determine
/// gets a row and a column of zeros, so that a regression drops its collinear columns.
[[nodiscard]] Eigen::MatrixXd inverse(const Eigen::MatrixXd& matrix);

/// The rank of the matrix that `inverse` turned into `inverted`.
[[nodiscard]] int rank_of_inverse(const Eigen::MatrixXd& inverted);

}  // namespace acebound
