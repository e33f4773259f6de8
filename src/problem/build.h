#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "data/table.h"
#include "graph/graph.h"
#include "problem/problem.h"
#include "problem/query.h"

namespace acebound {

enum class MissingPolicy : std::uint8_t {
  bound,  ///< keep rows that lack only the outcome, and refuse any other gap
  drop,   ///< drop incomplete rows, assuming that values are missing completely at random
};

/// What the user says about a problem. An empty string means "not given".
struct ProblemOptions {
  std::string treatment;  ///< by default the graph's exposure
  std::string outcome;    ///< by default the graph's outcome
  /// Each holds one or more assumptions, parted by `;`, `,` or line breaks.
  std::vector<std::string> assumptions;
  std::map<std::string, VariableType> types;
  std::string counts;   ///< the column of frequencies
  std::string weights;  ///< the column of sampling weights
  std::string cluster;  ///< the column of cluster identifiers
  MissingPolicy missing = MissingPolicy::bound;
  std::string outcome_level;  ///< the outcome's level that counts as 1; all others count as 0
  Settings settings;
};

/// The graph's observed names, then the counts, weights and cluster columns.
[[nodiscard]] std::vector<std::string> columns_used(const Graph& graph,
                                                    const ProblemOptions& options);

/// Checks and types everything. The problem keeps no reference to the arguments.
[[nodiscard]] Problem build_problem(const Graph& graph, const Table& table,
                                    const ProblemOptions& options);

/// The problem as if `added` had been stated too. Its stated assumptions stay, and its defaults are
/// worked out again.
[[nodiscard]] Problem with_assumptions(const Problem& problem,
                                       const std::vector<std::string>& added);

/// The assumption in the language, from its numbers. A default slope limit is shown to 6 digits.
[[nodiscard]] std::string assumption_text(const Diagram& diagram, const Assumption& assumption);

/// Checks an assumption text's syntax alone; its names are checked by `build_problem`.
void check_assumption_syntax(const std::string& text);

/// A number, or text that is a level's label or spells a number.
using TreatmentValue = std::variant<double, std::string>;

/// What the user asks of a fit.
struct QueryOptions {
  QueryKind kind = QueryKind::ace;
  /// A treatment with two levels needs neither `from` nor `to`.
  std::optional<TreatmentValue> from;
  std::vector<TreatmentValue> to;
  std::string where;  ///< a condition such as `age >= 50 and sex == "f"`; empty for everyone
  double level = 0.95;
};

[[nodiscard]] Query build_query(const Problem& problem, const QueryOptions& options);

/// The user's own form of a value in `Query` or `Effect`: a number where the treatment is numeric
/// or its level's label spells one, and otherwise the label.
[[nodiscard]] TreatmentValue shown_value(const Problem& problem, double coded);

}  // namespace acebound
