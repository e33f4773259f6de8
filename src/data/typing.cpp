#include "data/typing.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

constexpr std::size_t most_default_levels = 10;

/// The distinct values in order, or `most + 1` of them if there are more.
std::vector<double> distinct_values(const std::vector<double>& values, std::size_t most) {
  std::vector<double> distinct;
  for (auto value = values.begin(); value != values.end() && distinct.size() <= most; ++value) {
    const auto place = static_cast<std::size_t>(count_below(distinct, *value));
    if ((place == distinct.size() || distinct[place] != *value) && !std::isnan(*value)) {
      distinct.insert(distinct.begin() + static_cast<std::ptrdiff_t>(place), *value);
    }
  }
  return distinct;
}

void check_spread(const Variable& variable) {
  const double width = variable.observed_range().width();
  if (width > 0 && width < 1 / limits::magnitude) {
    throw Error(ErrorKind::data, "column " + in_quotes(variable.name) + " varies by only " +
                                     format_number(width, 3) + ", under the limit of " +
                                     format_number(1 / limits::magnitude, 3) +
                                     "; use smaller units");
  }
}

void check_level_count(const Variable& variable, double observations) {
  const std::size_t levels = variable.levels.size();
  check_level_limit(variable.name, levels);
  if (variable.type == VariableType::categorical && levels > most_default_levels &&
      2 * static_cast<double>(levels) > observations) {
    fail_on_levels(
        ErrorKind::data, variable.name,
        counted(levels, "level") + " in " + format_number(observations) + " observations");
  }
}

/// A yes-or-no outcome keeps both levels, although one of them may never occur.
void complete_binary_outcome(const CodedColumn& column, Variable& outcome) {
  if (outcome.levels.size() == 1 && column.labels().size() == 2) {
    const std::string other = "not " + column.label_of(outcome.levels.front());
    outcome.levels = {0, 1};
    outcome.labels = column.labels();
    std::ranges::replace(outcome.labels, std::string(), other);
  }
  if (outcome.levels.size() > 2) {
    throw Error(ErrorKind::data, "the outcome " + in_quotes(outcome.name) +
                                     " has the unordered levels " + join_quoted(outcome.labels) +
                                     "; say which level to count as 1 (the outcome level), or "
                                     "give the levels numeric scores");
  }
}

void replace_values_by_positions(Variable& variable) {
  for (double& value : variable.values) {
    if (!std::isnan(value)) {
      value = variable.level_index(value);
    }
  }
  for (std::size_t position = 0; position < variable.levels.size(); ++position) {
    variable.levels[position] = static_cast<double>(position);
  }
}

}  // namespace

Variable typed_variable(const CodedColumn& column, std::vector<double> values, double observations,
                        bool is_outcome) {
  Variable variable;
  variable.name = column.name();
  variable.values = std::move(values);
  const bool is_declared_discrete = column.type() && column.type() != VariableType::continuous;
  variable.levels =
      distinct_values(variable.values, is_declared_discrete ? limits::levels : most_default_levels);
  const std::size_t distinct = variable.levels.size();
  variable.type = column.type().value_or(distinct > most_default_levels ? VariableType::continuous
                                                                        : VariableType::ordinal);
  // A constant has no spread to scale by.
  if (distinct == 1 && !variable.is_discrete() && !is_outcome) {
    variable.type = VariableType::ordinal;
  }
  if (variable.type != VariableType::categorical) {
    check_spread(variable);
  }
  if (!variable.is_discrete()) {
    variable.levels = {};
    return variable;
  }
  check_level_count(variable, observations);
  for (const double level : variable.levels) {
    variable.labels.push_back(column.label_of(level));
  }
  if (variable.type == VariableType::categorical) {
    if (is_outcome) {
      complete_binary_outcome(column, variable);
    }
    replace_values_by_positions(variable);
  }
  std::ranges::transform(variable.labels, variable.labels.begin(), valid_utf8);
  return variable;
}

}  // namespace acebound
