#include <algorithm>
#include <cmath>

#include "problem/build.h"
#include "problem/condition.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorKind::argument, message); }

/// Whether the user has said how the treatment acts at values that the data do not show.
bool may_extrapolate(const Problem& problem) {
  const VariableSet children = intersect(problem.diagram.children(problem.treatment),
                                         problem.diagram.ancestors({problem.outcome}));
  return std::ranges::all_of(children, [&](int child) {
    return problem.assumptions.form(child) == EquationForm::linear ||
           std::ranges::any_of(problem.assumptions.all, [&](const Assumption& assumption) {
             return !assumption.is_default && assumption.parent == problem.treatment &&
                    assumption.variable == child;
           });
  });
}

void check_continuous_value(const Problem& problem, const Interval& seen, double value) {
  const std::string name = in_quotes(problem.variable(problem.treatment).name);
  const std::string opening = "the treatment value " + format_number(value) + " lies outside the ";
  for (const Assumption& stated : problem.assumptions.all) {
    if (stated.kind == AssumptionKind::range && stated.variable == problem.treatment &&
        !stated.is_default && (value < stated.range.low || value > stated.range.high)) {
      refuse(opening + "stated " + stated.text);
    }
  }
  if ((value < seen.low || value > seen.high) && !may_extrapolate(problem)) {
    refuse(opening + "observed range of " + name + ", " + format_number(seen.low) + " to " +
           format_number(seen.high) +
           "; choose a value inside it, or state how the treatment acts, with slope, polynomial "
           "or linear");
  }
}

double coded_value(const Problem& problem, const Interval& seen, const TreatmentValue& typed) {
  const Variable& treatment = problem.variable(problem.treatment);
  const std::string text = std::holds_alternative<double>(typed)
                               ? format_number(std::get<double>(typed))
                               : std::string(trimmed(std::get<std::string>(typed)));
  if (treatment.is_discrete()) {
    const std::optional<double> level = find_level(treatment, text);
    if (!level) {
      const bool is_ordinal = treatment.type == VariableType::ordinal;
      refuse("the level " + in_quotes(text) + " never occurs in the treatment " +
             in_quotes(treatment.name) + ", which has " + join_quoted(treatment.labels) +
             (is_ordinal ? "; for other values, declare it continuous" : ""));
    }
    return *level;
  }
  const std::optional<double> value = parse_number(text);
  if (!value || std::abs(*value) > limits::magnitude) {
    refuse("the treatment " + in_quotes(treatment.name) + " is continuous, and " + in_quotes(text) +
           " is not a finite number of ordinary size");
  }
  check_continuous_value(problem, seen, *value);
  return *value;
}

/// Fills in what a treatment with two levels, or `mean` on a discrete one, leaves obvious.
void complete_values(const Variable& treatment, std::optional<double> from, Query& query) {
  const std::vector<double>& levels = treatment.levels;
  const auto other = [&](double level) { return level == levels[0] ? levels[1] : levels[0]; };
  if (query.kind == QueryKind::mean) {
    query.to = query.to.empty() ? levels : query.to;
    from = from.value_or(query.to.empty() ? 0 : query.to.front());
  } else if (levels.size() == 2) {
    from = from.value_or(query.to.size() == 1 ? other(query.to.front()) : levels.front());
    if (query.to.empty()) {
      query.to = {other(*from)};
    }
  }
  if (!from || query.to.empty()) {
    const Interval seen = treatment.observed_range();
    refuse(std::string(query.kind == QueryKind::mean ? "give to" : "give from and to") +
           ", as the treatment " + in_quotes(treatment.name) +
           (treatment.is_discrete()
                ? " has the levels " + join_quoted(treatment.labels)
                : " runs from " + format_number(seen.low) + " to " + format_number(seen.high)));
  }
  query.from = *from;
}

}  // namespace

Query build_query(const Problem& problem, const QueryOptions& options) {
  const Variable& treatment = problem.variable(problem.treatment);
  if (std::isnan(options.level) || options.level <= 0 || options.level >= 1) {
    refuse("the confidence level " + format_number(options.level) +
           " must lie between 0 and 1, as 0.95 does");
  }
  if (options.kind == QueryKind::att && !treatment.is_discrete()) {
    refuse("the effect on the treated needs a discrete treatment, and " +
           in_quotes(treatment.name) + " is continuous");
  }
  check_limit(options.to.size(), limits::treatment_values, "treatment values");
  Query query;
  query.kind = options.kind;
  query.level = options.level;
  if (!problem.input.refusal.empty()) {
    complete_values(treatment, std::nullopt, query);  // the only answer is `falsified`
    return query;
  }
  const Interval seen = treatment.observed_range();
  for (const TreatmentValue& value : options.to) {
    query.to.push_back(coded_value(problem, seen, value));
  }
  std::optional<double> from;
  if (options.from && options.kind != QueryKind::mean) {
    from = coded_value(problem, seen, *options.from);
  }
  complete_values(treatment, from, query);
  query.subgroup = select_subgroup(problem, options.where);
  return query;
}

TreatmentValue shown_value(const Problem& problem, double coded) {
  const Variable& treatment = problem.variable(problem.treatment);
  if (!treatment.is_discrete()) {
    return coded;
  }
  const std::string& label = treatment.labels.at(treatment.level_index(coded));
  const std::optional<double> number = parse_number(label);
  return number && std::isfinite(*number) ? TreatmentValue(*number) : TreatmentValue(label);
}

}  // namespace acebound
