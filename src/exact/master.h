#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "exact/ledger.h"
#include "exact/linear_program.h"
#include "exact/pricing.h"
#include "exact/responses.h"
#include "support/control.h"

namespace acebound::exact {

/// Limits on a weighted sum of events' masses.
struct Row {
  std::vector<Term> events;
  Interval limits;
};

struct Mixture {
  bool solved = false;  ///< if not, the solver gave up and only `bound` is known
  bool feasible = false;
  /// A proved lower limit on the minimum; if infeasible, the least total violation.
  double bound = -infinity;
  std::vector<double> masses;  ///< one for each event
  /// One for each row; if infeasible, the weights of an inequality that the rows break.
  std::vector<double> duals;
  int types = 0;  ///< how many types have positive mass
};

/// Linear programs over distributions of response types. Where entries interact little, the program
/// is the compact one. Otherwise types are generated, and those of one program seed the next.
class Master {
 public:
  /// `space` gains no more events.
  Master(const ResponseSpace& space, Control& control, Ledger& ledger);

  /// Minimises the sum of `costs` times masses, plus the cost of any `extras`, which are further
  /// variables in the rows. `costs` has one number for each event, or none.
  [[nodiscard]] Mixture minimise(const std::vector<Row>& rows, const std::vector<double>& costs,
                                 const std::vector<LpColumn>& extras = {});
  [[nodiscard]] std::size_t events() const { return space_->events().size(); }
  /// As `LinearProgram::work`.
  [[nodiscard]] double work() const { return program_.work() + (rounds_ * pricer_.work() / 500); }
  /// If so, programs with products come back unsolved at once, and their callers fall back on the
  /// wider program without them.
  [[nodiscard]] bool is_spent() const { return ledger_->is_spent(); }
  [[nodiscard]] double stage_left() const { return ledger_->stage_left(); }
  /// An estimate of the work of a first solve with this many rows.
  [[nodiscard]] double expected_work(double rows) const;

 private:
  struct Type : PartialType {
    std::size_t last_used = 0;
  };

  [[nodiscard]] Mixture solve_phases(const std::vector<Row>& rows, const std::vector<double>& costs,
                                     const std::vector<LpColumn>& extras, bool has_products);
  void load(const std::vector<Row>& rows, const std::vector<LpColumn>& extras);
  void prune(std::size_t rows);
  [[nodiscard]] bool remember(const std::vector<int>& levels);
  [[nodiscard]] double cost_of(const Type& type) const;
  [[nodiscard]] LpColumn column_of(const Type& type);
  void set_costs(const std::vector<double>& costs, const std::vector<LpColumn>& extras);
  [[nodiscard]] std::optional<double> generate(const Interval& enough);
  [[nodiscard]] bool solve() { return program_.solve(program_.work() + work_limit_ - work()); }
  [[nodiscard]] bool solve_within(const std::vector<double>& slacks, double room);
  [[nodiscard]] Mixture mixture(bool feasible, std::optional<double> bound);

  const ResponseSpace* space_;
  Control* control_;
  Ledger* ledger_;
  Pricer pricer_;
  LinearProgram program_;
  std::vector<Type> pool_;
  std::set<std::vector<int>> known_;
  std::size_t links_ = 0;  ///< the compact program's own rows, which come last
  std::size_t solves_ = 0;
  double rounds_ = 0;
  double work_limit_ = 0;
  double best_bound_ = 0;  ///< of the last call to `generate`
  /// The last basis for each shape of program: its rows, and its columns before the pool.
  std::map<std::pair<std::size_t, std::size_t>, Basis> bases_;
  /// Small strata often pose the very same program.
  std::map<std::vector<double>, Mixture> solved_;

  // The loaded program. Its columns are the extras, a slack for each limit, and then the pool.
  std::vector<std::vector<Term>> rows_of_event_;
  std::vector<double> costs_;
  std::vector<double> scratch_;
  std::size_t first_slack_ = 0;
  std::size_t first_type_ = 0;
};

}  // namespace acebound::exact
