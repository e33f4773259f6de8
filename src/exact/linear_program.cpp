#include "exact/linear_program.h"

#include <ClpEventHandler.hpp>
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

/// Counts the solver's work and stops it at the limit. On an ill-conditioned program, factorising
/// the basis again and again costs far more than the pivots. The weights are fitted to timings.
class Meter : public ClpEventHandler {
 public:
  Meter(double& work, const double& limit) : work_(&work), limit_(&limit) {}

  int event(Event what) override {
    if (what != endOfIteration && what != endOfFactorization) {
      return -1;
    }
    const double rows = model_->numberRows();
    const double fill = model_->factorization()->numberElements();
    *work_ += what == endOfIteration ? 2.2 + (model_->getNumElements() / 5000.0) + (fill / 500)
                                     : (rows / 4) + (fill / 40) + (fill * fill / rows / 20000);
    return *work_ < *limit_ ? -1 : 0;
  }
  [[nodiscard]] ClpEventHandler* clone() const override { return new Meter(*this); }

 private:
  double* work_;
  const double* limit_;
};

}  // namespace

LinearProgram::LinearProgram() : model_(std::make_unique<ClpSimplex>()) {
  model_->setLogLevel(0);
  model_->scaling(0);                              // every row is already a probability
  model_->factorization()->setPersistenceFlag(1);  // or each solve allocates a megabyte
  model_->setPrimalTolerance(tolerance);
  model_->setDualTolerance(tolerance);
  const Meter meter(work_, work_limit_);
  guarded([&] { model_->passInEventHandler(&meter); });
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
  work_limit_ = work_limit;
  model_->setMaximumIterations(pivots_per_row * (20 + model_->numberRows()));
  const auto pivot = [&](bool primal) {
    work_ += 15 + (model_->numberRows() / 2.0) + (model_->getNumElements() / 10.0);
    guarded([&] { static_cast<void>(primal ? model_->primal() : model_->dual()); });
  };
  pivot(primal_feasible_);
  if (work_ < work_limit && !model_->isProvenOptimal() &&
      (primal_feasible_ || !model_->isProvenPrimalInfeasible())) {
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
