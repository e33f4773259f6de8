#include "exact/linear_program.h"

#include <ClpSimplex.hpp>
#include <algorithm>

#include "support/error.h"

namespace acebound::exact {
namespace {

constexpr double tolerance = 1e-9;
constexpr int max_pivots = 200000;

double solver_limit(double limit) { return std::clamp(limit, -COIN_DBL_MAX, COIN_DBL_MAX); }

/// Columns in the solver's compressed form.
struct Packed {
  std::vector<CoinBigIndex> starts{0};
  std::vector<int> rows;
  std::vector<double> elements, lower, upper, costs;

  explicit Packed(std::span<const LpColumn> columns) : lower(columns.size()) {
    for (const LpColumn& column : columns) {
      for (const Term& entry : column.entries) {
        rows.push_back(entry.index);
        elements.push_back(entry.value);
      }
      starts.push_back(static_cast<CoinBigIndex>(rows.size()));
      upper.push_back(solver_limit(column.upper));
      costs.push_back(column.cost);
    }
  }
};

}  // namespace

LinearProgram::LinearProgram() : model_(std::make_unique<ClpSimplex>()) {
  model_->setLogLevel(0);
  model_->scaling(0);  // every row is already a probability
  model_->setPrimalTolerance(tolerance);
  model_->setDualTolerance(tolerance);
  model_->setMaximumIterations(max_pivots);
}

LinearProgram::~LinearProgram() = default;

void LinearProgram::load(const std::vector<Interval>& rows, std::span<const LpColumn> columns,
                         bool keep_basis) {
  std::vector<unsigned char> basis;
  if (keep_basis && std::ssize(rows) == model_->numberRows() &&
      std::ssize(columns) == model_->numberColumns()) {
    basis.assign(model_->statusArray(), model_->statusArray() + rows.size() + columns.size());
  }
  std::vector<double> low;
  std::vector<double> high;
  for (const Interval& row : rows) {
    low.push_back(solver_limit(row.low));
    high.push_back(solver_limit(row.high));
  }
  const Packed packed(columns);
  model_->loadProblem(static_cast<int>(columns.size()), static_cast<int>(rows.size()),
                      packed.starts.data(), packed.rows.data(), packed.elements.data(),
                      packed.lower.data(), packed.upper.data(), packed.costs.data(), low.data(),
                      high.data());
  if (!basis.empty()) {
    model_->copyinStatus(basis.data());
  }
  primal_feasible_ = false;
}

void LinearProgram::add_columns(std::span<const LpColumn> columns) {
  const Packed packed(columns);
  model_->addColumns(static_cast<int>(columns.size()), packed.lower.data(), packed.upper.data(),
                     packed.costs.data(), packed.starts.data(), packed.rows.data(),
                     packed.elements.data());
}

void LinearProgram::set_cost(std::size_t column, double cost) {
  model_->setObjectiveCoefficient(static_cast<int>(column), cost);
}

void LinearProgram::set_upper(std::size_t column, double upper) {
  model_->setColumnUpper(static_cast<int>(column), solver_limit(upper));
}

bool LinearProgram::solve() {
  if (primal_feasible_) {
    model_->primal();
  } else {
    model_->dual();
  }
  if (!model_->isProvenOptimal() && (primal_feasible_ || !model_->isProvenPrimalInfeasible())) {
    model_->allSlackBasis(true);
    model_->primal();
  }
  primal_feasible_ = model_->isProvenOptimal();
  return primal_feasible_;
}

double LinearProgram::objective() const { return model_->objectiveValue(); }

std::span<const double> LinearProgram::values() const {
  return {model_->primalColumnSolution(), static_cast<std::size_t>(model_->numberColumns())};
}

std::span<const double> LinearProgram::duals() const {
  return {model_->dualRowSolution(), static_cast<std::size_t>(model_->numberRows())};
}

void solver_failed() {
  throw Error(ErrorKind::limit,
              "the exact program is too ill-conditioned or too slow for the linear solver; merge "
              "rare levels");
}

}  // namespace acebound::exact
