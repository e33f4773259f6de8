#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "support/interval.h"

class ClpSimplex;

namespace acebound::exact {

struct Term {
  int index = 0;
  double value = 0;
};

[[nodiscard]] inline double weighted_sum(const std::vector<Term>& terms,
                                         const std::vector<double>& values) {
  double sum = 0;
  for (const Term& term : terms) {
    sum += term.value * values[term.index];
  }
  return sum;
}

/// A variable between 0 and `upper`, with its coefficient in each row.
struct LpColumn {
  std::vector<Term> entries;
  double cost = 0;
  double upper = infinity;
};

/// Where each column and row stood at the end of a solve.
struct Basis {
  std::vector<unsigned char> columns;
  std::vector<unsigned char> rows;
};

/// A minimisation. This is the only code that knows the solver.
class LinearProgram {
 public:
  LinearProgram();
  LinearProgram(const LinearProgram&) = delete;
  LinearProgram& operator=(const LinearProgram&) = delete;
  ~LinearProgram();

  /// Replaces the program. `start` is empty, or comes from one with as many rows and no more
  /// columns.
  void load(const std::vector<Interval>& rows, std::span<const LpColumn> columns,
            const Basis& start = {});
  void add_columns(std::span<const LpColumn> columns);
  void set_cost(std::size_t column, double cost);
  void set_upper(std::size_t column, double upper);

  /// False if no point is feasible or the solver fails twice, or once `work` reaches the limit.
  [[nodiscard]] bool solve(double work_limit = infinity);
  [[nodiscard]] double objective() const;
  [[nodiscard]] std::span<const double> values() const;
  /// The objective's change per unit of each row's active limit.
  [[nodiscard]] std::span<const double> duals() const;
  [[nodiscard]] Basis basis() const;
  /// Roughly the microseconds spent so far, counted so that the machine has no part in it.
  [[nodiscard]] double work() const { return work_; }

 private:
  /// Runs a call that can allocate. The solver's destructor frees memory twice after a failed
  /// allocation, so the model is abandoned instead.
  template <typename Call>
  void guarded(const Call& call);

  std::unique_ptr<ClpSimplex> model_;
  bool primal_feasible_ = false;
  double work_ = 0;
  double work_limit_ = infinity;
};

/// Reports that the solver could not finish a program that has a solution.
[[noreturn]] void solver_failed();

}  // namespace acebound::exact
