#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "problem/problem.h"

namespace acebound::exact {

/// A level for each variable of the diagram.
using Values = std::vector<int>;

/// Steps `variables` to their next joint setting; false once all are back at level 0.
bool next_setting(Values& values, const VariableSet& variables, const std::vector<int>& sizes);

/// The discrete columns of a sample as level indices.
struct CodedSample {
  explicit CodedSample(const Problem& problem);

  const Sample* sample;
  std::vector<int> sizes;  ///< each variable's number of levels; 0 if continuous
  /// By variable and then by row. A missing value has the code after the last level.
  std::vector<std::vector<int>> codes;
  /// The weight of the independent unit, observation or cluster, that each row's weight comes in.
  std::vector<double> grains;

  [[nodiscard]] Values values_of_row(std::size_t row) const;
  [[nodiscard]] const std::vector<double>& levels(int variable) const {
    return sample->variables[variable].levels;
  }
  /// "A = 1, B = no".
  [[nodiscard]] std::string describe(const std::vector<int>& variables, const Values& values) const;
};

/// Numbers the joint settings of some variables, first those that occur in the sample.
class SettingIndex {
 public:
  SettingIndex(const CodedSample& data, VariableSet variables);

  [[nodiscard]] int count() const { return static_cast<int>(numbers_.size()); }
  [[nodiscard]] int of_row(std::size_t row) const { return of_row_[row]; }
  /// -1 if the setting has no number.
  [[nodiscard]] int find(const Values& values) const;
  /// Gives a new setting the next number.
  int number(const Values& values);

 private:
  [[nodiscard]] std::u32string key(const Values& values) const;

  VariableSet variables_;
  std::unordered_map<std::u32string, int> numbers_;
  std::vector<int> of_row_;
};

/// The sample's law of one variable given others. It has a line of cells for each setting of those
/// others that occurs: one cell for each level, and a last one for missing values.
struct Conditional {
  Conditional(const CodedSample& data, int variable, VariableSet given);

  SettingIndex settings;
  int width;
  std::vector<int> cell_of_row;
  std::vector<double> weights;  ///< by cell
  std::vector<double> totals;   ///< by line
  std::vector<double> sizes;    ///< each line's effective number of observations
  /// The weight of one independent observation in each line, taken from its coarsest cell.
  std::vector<double> grains;

  [[nodiscard]] bool occurs(int setting) const {
    return setting >= 0 && setting < std::ssize(totals);
  }
  [[nodiscard]] double share(int setting, int level) const {
    return weights[(setting * width) + level] / totals[setting];
  }
  /// The cells' weights if the rows had these.
  [[nodiscard]] std::vector<double> tally(std::span<const double> row_weights) const;
};

}  // namespace acebound::exact
