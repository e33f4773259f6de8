#include "adversarial/algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>

namespace acebound::adversarial {
namespace {

Eigen::LLT<Eigen::MatrixXd> factorise(const Eigen::MatrixXd& matrix, double ridge) {
  const auto identity = Eigen::MatrixXd::Identity(matrix.rows(), matrix.cols());
  Eigen::LLT<Eigen::MatrixXd> factor(matrix + ridge * identity);
  for (int attempt = 0; attempt < 20 && factor.info() != Eigen::Success; ++attempt) {
    ridge = std::max(100 * ridge, 1e-14 * matrix.diagonal().maxCoeff());
    factor.compute(matrix + ridge * identity);
  }
  return factor;
}

}  // namespace

Eigen::VectorXd solve_definite(const Eigen::MatrixXd& matrix, double ridge,
                               const Eigen::VectorXd& right) {
  return factorise(matrix, ridge).solve(right);
}

Eigen::MatrixXd whitening_of(const Eigen::MatrixXd& matrix, double ridge) {
  return factorise(matrix, ridge)
      .matrixU()
      .solve(Eigen::MatrixXd::Identity(matrix.rows(), matrix.cols()));
}

double least_eigenvalue(const Eigen::MatrixXd& matrix) {
  return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(matrix, Eigen::EigenvaluesOnly)
      .eigenvalues()[0];
}

Banded::Banded(int size, int tile)
    : tile_(tile), lower_(Eigen::MatrixXd::Zero(std::min(2 * tile, size), size)) {
  for (int index = 0; index < size; ++index) {
    tile_start_.push_back(index - (index % tile));
  }
}

Eigen::VectorXd Banded::solve(double ridge, Eigen::VectorXd right) const {
  std::vector<Eigen::LLT<Eigen::MatrixXd>> factors;
  std::vector<Eigen::MatrixXd> links;  // the factor's tiles below its diagonal, transposed
  for (Eigen::Index start = 0; start < right.size(); start += tile_) {
    Eigen::MatrixXd pivot = lower_.block(0, start, tile_, tile_);
    if (start > 0) {
      links.emplace_back(lower_.block(tile_, start - tile_, tile_, tile_).transpose());
      factors.back().matrixL().solveInPlace(links.back());
      pivot.selfadjointView<Eigen::Lower>().rankUpdate(links.back().transpose(), -1);
      right.segment(start, tile_) -= links.back().transpose() * right.segment(start - tile_, tile_);
    }
    factors.push_back(factorise(pivot, ridge));
    factors.back().matrixL().solveInPlace(right.segment(start, tile_));
  }
  for (std::size_t index = factors.size(); index-- > 0;) {
    const Eigen::Index start = static_cast<Eigen::Index>(index) * tile_;
    if (index < links.size()) {
      right.segment(start, tile_) -= links[index] * right.segment(start + tile_, tile_);
    }
    factors[index].matrixU().solveInPlace(right.segment(start, tile_));
  }
  return right;
}

}  // namespace acebound::adversarial
