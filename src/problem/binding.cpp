#include "problem/binding.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "problem/build.h"
#include "support/text.h"

namespace acebound {
namespace {

constexpr int shown_digits = 6;

[[noreturn]] void refuse(const Assumption& assumption, const std::string& reason) {
  throw Error(ErrorKind::assumption, assumption.text + ": " + reason);
}

void require_order(const Problem& problem, const Assumption& assumption, int index) {
  const Variable& variable = problem.variable(index);
  if (variable.type == VariableType::categorical && variable.levels.size() > 2) {
    refuse(assumption, in_quotes(variable.name) +
                           " has unordered levels; code them as numbers or as an ordered factor");
  }
}

void check_edge(const Problem& problem, const Assumption& assumption) {
  const Diagram& diagram = problem.diagram;
  if (!contains(diagram.parents[assumption.variable], assumption.parent)) {
    refuse(assumption, "the graph has no edge from " + in_quotes(diagram.names[assumption.parent]) +
                           " to " + in_quotes(diagram.names[assumption.variable]));
  }
  require_order(problem, assumption, assumption.parent);
}

void check_range(const Variable& variable, const Assumption& assumption) {
  const Interval seen = variable.observed_range();
  if (seen.low < assumption.range.low || seen.high > assumption.range.high) {
    refuse(assumption, "the data lie outside this range: " + in_quotes(variable.name) +
                           " runs from " + format_number(seen.low) + " to " +
                           format_number(seen.high) + "; widen the range or correct the data");
  }
}

void check(const Problem& problem, const Assumption& assumption) {
  const Variable& variable = problem.variable(assumption.variable);
  const std::string name = in_quotes(variable.name);
  const AssumptionKind kind = assumption.kind;
  if (assumption.parent >= 0) {
    check_edge(problem, assumption);
  }
  if ((kind == AssumptionKind::linear || kind == AssumptionKind::additive) &&
      variable.is_discrete()) {
    refuse(assumption, "this applies to continuous variables, and " + name +
                           " is discrete; declare it continuous if it is a measurement");
  }
  if (kind == AssumptionKind::confounding && variable.levels.size() != 2) {
    refuse(assumption, "this applies to a variable with two levels, and " + name + " is not one");
  }
  if (kind == AssumptionKind::selection && assumption.variable != problem.treatment) {
    refuse(assumption, "this applies to the treatment, and " + name + " is not the treatment");
  }
  if (kind == AssumptionKind::monotone_instrument &&
      (assumption.variable == problem.outcome ||
       contains(problem.diagram.descendants({problem.treatment}), assumption.variable))) {
    refuse(assumption, "an instrument cannot be the outcome, the treatment or an effect of it");
  }
  require_order(problem, assumption, assumption.variable);
  if (kind == AssumptionKind::range) {
    check_range(variable, assumption);
  }
}

Assumption bound(const Problem& problem, const Statement& statement) {
  const std::string text = statement.text();
  const auto index = [&](const std::optional<std::string>& name) {
    return name ? find_variable(problem.diagram, *name, ErrorKind::assumption, text) : -1;
  };
  return {.kind = statement.kind,
          .variable = index(statement.variable),
          .parent = index(statement.parent),
          .range = statement.range,
          .number = statement.number,
          .is_default = false,
          .text = text};
}

/// A bare `linear` becomes one statement for each continuous variable.
std::vector<Statement> expanded(const Problem& problem, const Statement& statement) {
  if (statement.variable) {
    return {statement};
  }
  std::vector<Statement> statements;
  for (const Variable& variable : problem.sample->variables) {
    if (!variable.is_discrete()) {
      statements.push_back(statement);
      statements.back().variable = variable.name;
    }
  }
  if (statements.empty()) {
    throw Error(ErrorKind::assumption,
                "linear: this applies to continuous variables, and there is none; declare a "
                "variable continuous if it is a measurement");
  }
  return statements;
}

bool states(const Assumptions& assumptions, AssumptionKind kind, int variable, int parent = -1) {
  return std::ranges::any_of(assumptions.all, [&](const Assumption& assumption) {
    return assumption.kind == kind && assumption.variable == variable &&
           assumption.parent == parent;
  });
}

double standard_deviation(const Sample& sample, const Variable& variable) {
  double mean = 0;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    mean += sample.weights[row] * variable.values[row];
  }
  double variance = 0;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    variance += sample.weights[row] * (variable.values[row] - mean) * (variable.values[row] - mean);
  }
  return std::sqrt(variance);
}

std::vector<Assumption> default_ranges(const Problem& problem, const Assumptions& stated) {
  std::vector<Assumption> defaults;
  for (const int index : problem.diagram.variables()) {
    const Variable& variable = problem.variable(index);
    if (!variable.is_discrete() && stated.form(index) == EquationForm::free &&
        !states(stated, AssumptionKind::range, index)) {
      defaults.push_back({.kind = AssumptionKind::range,
                          .variable = index,
                          .range = variable.observed_range(),
                          .text = {}});
    }
  }
  return defaults;
}

std::vector<Assumption> default_slopes(const Problem& problem, const Assumptions& stated) {
  const Diagram& diagram = problem.diagram;
  VariableSet path =
      intersect(diagram.descendants({problem.treatment}), diagram.ancestors({problem.outcome}));
  std::erase_if(path, [&](int index) { return problem.variable(index).is_discrete(); });
  std::vector<double> deviations(diagram.size());
  std::vector<Assumption> defaults;
  for (const int child : path) {
    deviations[child] = standard_deviation(*problem.sample, problem.variable(child));
    if (stated.form(child) == EquationForm::linear) {
      continue;
    }
    const Interval range = stated.range(child);
    const double width =
        (range.is_finite() ? range : problem.variable(child).observed_range()).width();
    for (const int parent : intersect(diagram.parents[child], path)) {
      if (!stated.degree(parent, child) && !states(stated, AssumptionKind::slope, child, parent)) {
        defaults.push_back({.kind = AssumptionKind::slope,
                            .variable = child,
                            .parent = parent,
                            .range = {},
                            .number = width / deviations[parent],
                            .text = {}});
      }
    }
  }
  return defaults;
}

}  // namespace

int find_variable(const Diagram& diagram, const std::string& name, ErrorKind kind,
                  const std::string& context) {
  const auto found = std::ranges::find(diagram.names, name);
  if (found != diagram.names.end()) {
    return static_cast<int>(found - diagram.names.begin());
  }
  const std::optional<std::string> similar = similar_name(name, diagram.names);
  throw Error(kind, context + ": the graph has no observed variable " + in_quotes(name) +
                        (similar ? ", but it has " + in_quotes(*similar)
                                 : ", only " + join_quoted(diagram.names)));
}

Statement as_statement(const Diagram& diagram, const Assumption& assumption) {
  return {.kind = assumption.kind,
          .variable = diagram.names[assumption.variable],
          .parent = assumption.parent < 0 ? std::nullopt
                                          : std::optional(diagram.names[assumption.parent]),
          .range = assumption.range,
          .number = assumption.number};
}

std::string assumption_text(const Diagram& diagram, const Assumption& assumption) {
  Statement statement = as_statement(diagram, assumption);
  if (assumption.is_default) {
    statement.number = parse_number(format_number(statement.number, shown_digits)).value_or(0);
  }
  return statement.text();
}

Assumptions bind_assumptions(const Problem& problem, const std::vector<Statement>& statements) {
  Assumptions assumptions;
  std::set<std::string> seen;
  for (const Statement& typed : statements) {
    if (!typed.variable && !seen.insert(typed.text()).second) {
      continue;
    }
    for (const Statement& statement : expanded(problem, typed)) {
      if (seen.insert(statement.text()).second) {
        assumptions.all.push_back(bound(problem, statement));
        check(problem, assumptions.all.back());
      }
    }
  }
  std::ranges::sort(assumptions.all, {}, [](const Assumption& assumption) {
    return std::tie(assumption.kind, assumption.variable, assumption.parent, assumption.text);
  });
  for (const auto& defaults :
       {default_ranges(problem, assumptions), default_slopes(problem, assumptions)}) {
    for (Assumption assumption : defaults) {
      assumption.is_default = true;
      assumption.text = assumption_text(problem.diagram, assumption);
      assumptions.all.push_back(std::move(assumption));
    }
  }
  return assumptions;
}

}  // namespace acebound
