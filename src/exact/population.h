#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "exact/conditional.h"
#include "exact/layout.h"
#include "exact/question.h"

namespace acebound::exact {

/// One setting of the covariates that occurs.
struct Root {
  Values values;
  double weight = 0;
  double subgroup_weight = 0;
};

struct Stratum {
  Values values;
  double weight = 0;
  std::vector<int> roots;
};

/// The sample, tabulated for one layout and one question.
struct Population {
  /// Throws an `unsupported` error if a variable that matters is continuous.
  Population(const Problem& problem, const CodedSample& data, const Layout& layout,
             const Question& question, const Query& query);

  /// The variables that a piece has to know.
  [[nodiscard]] VariableSet needed_by(const Piece& piece) const;
  [[nodiscard]] bool draws_subgroup() const { return !drawn_conditions_.empty(); }
  /// Whether drawn values lie in the subgroup, where the covariates alone do not decide that.
  [[nodiscard]] bool admits(const Values& values) const;

  VariableSet relevant;                            ///< all that any piece or the block needs
  std::vector<std::optional<Conditional>> tables;  ///< by variable, given its pillow
  std::vector<Root> roots;
  std::vector<int> root_of_row;
  std::vector<bool> row_in_subgroup;  ///< all true where `admits` decides instead
  std::vector<Stratum> strata;

 private:
  void tabulate_roots(const CodedSample& data);

  const Problem* problem_;
  const Layout* layout_;
  int instrument_;
  VariableSet drawn_conditions_;
  std::optional<SettingIndex> condition_settings_;
  std::vector<bool> admitted_;
};

}  // namespace acebound::exact
