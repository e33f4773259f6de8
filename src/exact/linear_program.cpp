#include "exact/linear_program.h"

#include <ClpFactorization.hpp>
#include <ClpSimplex.hpp>
#include <algorithm>
#include <tuple>

#include "support/error.h"

namespace acebound::exact {
namespace {

constexpr double tolerance = 1e-9;
constexpr int pivots_per_row = 100;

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
  model_->scaling(0);                              // every row is already a probability
  model_->factorization()->setPersistenceFlag(1);  // or each solve allocates a megabyte
  model_->setPrimalTolerance(tolerance);
  model_->setDualTolerance(tolerance);
}

LinearProgram::~LinearProgram() = default;

template <typename Call>
void LinearProgram::guarded(const Call& call) {
  try {
    call();
  } catch (...) {
    std::ignore = model_.release();
    throw;
  }
}

void LinearProgram::load(const std::vector<Interval>& rows, std::span<const LpColumn> columns,
                         const Basis& start) {
  std::vector<double> low;
  std::vector<double> high;
  for (const Interval& row : rows) {
    low.push_back(solver_limit(row.low));
    high.push_back(solver_limit(row.high));
  }
  const Packed packed(columns);
  guarded([&] {
    model_->loadProblem(static_cast<int>(columns.size()), static_cast<int>(rows.size()),
                        packed.starts.data(), packed.rows.data(), packed.elements.data(),
                        packed.lower.data(), packed.upper.data(), packed.costs.data(), low.data(),
                        high.data());
  });
  if (!start.rows.empty()) {
    std::vector<unsigned char> status = start.columns;
    status.resize(columns.size(), ClpSimplex::atLowerBound);
    status.insert(status.end(), start.rows.begin(), start.rows.end());
    guarded([&] { model_->copyinStatus(status.data()); });
  }
  primal_feasible_ = false;
}

void LinearProgram::add_columns(std::span<const LpColumn> columns) {
  const Packed packed(columns);
  guarded([&] {
    model_->addColumns(static_cast<int>(columns.size()), packed.lower.data(), packed.upper.data(),
                       packed.costs.data(), packed.starts.data(), packed.rows.data(),
                       packed.elements.data());
  });
}

void LinearProgram::set_cost(std::size_t column, double cost) {
  model_->setObjectiveCoefficient(static_cast<int>(column), cost);
}

void LinearProgram::set_upper(std::size_t column, double upper) {
  model_->setColumnUpper(static_cast<int>(column), solver_limit(upper));
}

bool LinearProgram::solve(double work_limit) {
  const double size = model_->numberRows() + (model_->getNumElements() / 20.0);
  const auto pivot = [&](bool primal) {
    const double most = pivots_per_row * (20.0 + model_->numberRows());
    model_->setMaximumIterations(
        static_cast<int>(std::clamp(20 * (work_limit - work_) / size, 1.0, most)));
    guarded([&] { static_cast<void>(primal ? model_->primal() : model_->dual()); });
    work_ += 30 + (size * (1 + (model_->numberIterations() / 20.0)));
  };
  pivot(primal_feasible_);
  if (!model_->isProvenOptimal() && (primal_feasible_ || !model_->isProvenPrimalInfeasible())) {
    guarded([&] { model_->allSlackBasis(true); });
    pivot(true);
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

Basis LinearProgram::basis() const {
  const unsigned char* const columns = model_->statusArray();
  const unsigned char* const rows = columns + model_->numberColumns();
  return {.columns = {columns, rows}, .rows = {rows, rows + model_->numberRows()}};
}

void solver_failed() {
  throw Error(ErrorKind::limit,
              "the exact program is too ill-conditioned or too slow for the linear solver; merge "
              "rare levels");
}

}  // namespace acebound::exact
