#pragma once

#include <map>
#include <optional>
#include <vector>

#include "exact/linear_program.h"
#include "support/discrete_models.h"

namespace acebound::testing {

/// A linear program over a list of every response type of the treatment's c-component, with no
/// reduction of the graph. All other variables keep the model's own equations.
class BruteForce {
 public:
  /// Nothing if the list would be long or the component has more than two hidden causes.
  static std::optional<BruteForce> make(const DiscreteModel& model, const Law& law,
                                        const std::vector<Assumption>& assumptions);

  /// The least value of `sign` times the query's numerator less `quotient` times its denominator.
  [[nodiscard]] double least_excess(const ModelQuery& query, double sign, double quotient) const;
  /// False if the list holds only some of the models, because one hidden cause's law was fixed.
  [[nodiscard]] bool is_complete() const { return complete_; }

 private:
  explicit BruteForce(const DiscreteModel& model);
  [[nodiscard]] bool list_types(const std::vector<Assumption>& assumptions);
  [[nodiscard]] std::vector<Unit> units_of(const Unit& type) const;
  template <typename Coefficient>
  void add_row(Interval limits, const Coefficient& coefficient);
  void add_law(const Law& law);
  void add_independence(const VariableSet& left, const VariableSet& right);
  void add_ordering(int variable, double sign);
  void add_confounding(double odds);

  const DiscreteModel* model_;
  VariableSet members_;
  std::vector<Unit> types_;
  std::map<std::vector<Levels>, double> others_;
  std::vector<Interval> rows_;
  std::vector<exact::LpColumn> columns_;
  bool complete_ = true;
};

}  // namespace acebound::testing
