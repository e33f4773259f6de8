#include <algorithm>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "data/sample_builder.h"
#include "problem/binding.h"
#include "problem/build.h"
#include "support/limits.h"
#include "support/scanner.h"
#include "support/text.h"

namespace acebound {
namespace {

/// The variable that is named, or else the one that the graph marks with `role`.
int find_role(const Graph& graph, const Diagram& diagram, std::string name, NodeRole role) {
  const bool is_outcome = role == NodeRole::outcome;
  const std::string noun = is_outcome ? "outcome" : "treatment";
  if (name.empty()) {
    const std::vector<std::string> marked = graph.names_with(role);
    if (marked.size() != 1) {
      throw Error(ErrorKind::argument,
                  "name the " + noun + ", or mark exactly one node " +
                      (is_outcome ? "[outcome]" : "[exposure]") + " in the graph" +
                      (marked.empty() ? "" : ", which marks " + join_quoted(marked)));
    }
    name = marked.front();
  }
  if (const std::optional<int> node = graph.find(name); node && graph.nodes()[*node].latent) {
    throw Error(ErrorKind::graph,
                "the " + noun + " " + in_quotes(name) + " is latent; it must be observed");
  }
  return find_variable(diagram, name, ErrorKind::graph, "the " + noun);
}

std::vector<Statement> parse_all(const std::vector<std::string>& texts) {
  std::vector<Statement> statements;
  for (const std::string& text : texts) {
    const std::vector<Statement> parsed = parse_statements(text);
    statements.insert(statements.end(), parsed.begin(), parsed.end());
    check_limit(statements.size(), limits::assumptions, "assumptions");
  }
  return statements;
}

SampleRequest sample_request(const Problem& problem, const ProblemOptions& options) {
  for (const auto& [name, type] : options.types) {
    std::ignore = find_variable(problem.diagram, name, ErrorKind::argument, "a declared type");
  }
  const std::vector<std::string>& names = problem.diagram.names;
  if (std::ranges::contains(names, options.counts)) {
    throw Error(ErrorKind::argument, "the counts column " + in_quotes(options.counts) +
                                         " cannot also be a variable of the graph");
  }
  if (!options.counts.empty() && options.counts == options.weights) {
    throw Error(ErrorKind::argument,
                "column " + in_quotes(options.counts) + " cannot hold both counts and weights");
  }
  return {.variables = names,
          .types = options.types,
          .outcome = static_cast<std::size_t>(problem.outcome),
          .outcome_level = options.outcome_level,
          .counts = options.counts,
          .weights = options.weights,
          .cluster = options.cluster,
          .drop_incomplete = options.missing == MissingPolicy::drop};
}

/// How a variable's labels became numbers, where the numbers have a meaning.
void note_coding(const Variable& variable, std::vector<std::string>& notes) {
  const std::string opening = "In " + variable.name + ", ";
  if (variable.levels == std::vector<double>{0, 1}) {
    notes.push_back(opening + in_quotes(variable.labels[1]) + " counts as 1 and " +
                    in_quotes(variable.labels[0]) + " as 0.");
  } else if (variable.type == VariableType::ordinal) {
    std::vector<std::string> scores;
    scores.reserve(variable.levels.size());
    for (std::size_t level = 0; level < variable.levels.size(); ++level) {
      scores.push_back(in_quotes(variable.labels[level]) + " as " +
                       format_number(variable.levels[level]));
    }
    notes.push_back(opening + "the levels are scored by their order: " + join(scores) + ".");
  }
  std::set<std::string> spellings;
  for (const std::string& label : variable.labels) {
    if (!spellings.insert(lower_case(label)).second) {
      notes.push_back(opening + "labels that differ only in letter case, such as " +
                      in_quotes(label) + ", are separate levels.");
      return;
    }
  }
}

InputReport report_input(const Table& table, const BuiltSample& built) {
  InputReport report{.assumptions = {},
                     .notes = table.notes(),
                     .rows_used = built.rows_used,
                     .rows_dropped = built.rows_incomplete,
                     .refusal = {}};
  if (built.rows_incomplete > 0) {
    report.assumptions.emplace_back("missing completely at random");
    report.notes.push_back("Dropped " + counted(built.rows_incomplete, "row") +
                           " with a missing value.");
  }
  for (std::size_t index = 0; index < built.is_labelled.size(); ++index) {
    if (built.is_labelled[index]) {
      note_coding(built.sample.variables[index], report.notes);
    }
  }
  return report;
}

void add_level(Variable& variable, double level, std::string label) {
  const int position = variable.level_index(level);
  variable.levels.insert(variable.levels.begin() + position, level);
  variable.labels.insert(variable.labels.begin() + position, std::move(label));
}

/// A discrete variable takes only its levels. So where the treatment can move one, the ends of a
/// stated range become levels: ignoring them would make the bounds narrower than was asked.
void add_ends_as_levels(Problem& problem) {
  std::shared_ptr<Sample> widened;
  const VariableSet moved =
      unite(subtract(problem.diagram.descendants({problem.treatment}), {problem.treatment}),
            {problem.outcome});
  for (const int index : moved) {
    const Variable& original = problem.variable(index);
    const bool is_stated = std::ranges::any_of(problem.assumptions.all, [&](const auto& stated) {
      return stated.kind == AssumptionKind::range && stated.variable == index;
    });
    if (original.type != VariableType::ordinal || !is_stated) {
      continue;
    }
    const Interval range = problem.assumptions.range(index);
    if (!range.is_finite()) {
      throw Error(ErrorKind::assumption, "the range of the discrete " + in_quotes(original.name) +
                                             " must be finite; or declare it continuous");
    }
    for (const double end : {range.low, range.high}) {
      if (!std::ranges::binary_search(original.levels, end)) {
        widened = widened ? widened : std::make_shared<Sample>(*problem.sample);
        add_level(widened->variables[index], end, format_number(end));
        problem.input.notes.push_back(original.name + " may also take the value " +
                                      format_number(end) +
                                      ", an end of its stated range that the data never show.");
      }
    }
  }
  if (widened) {
    problem.sample = std::move(widened);
  }
}

/// A constant treatment is an error, yet its data can contradict the graph, as where an instrument
/// moves the outcome, and that is the more useful finding. So a discrete table with a third
/// variable keeps the error for later, and gets a second level for the sake of the test.
void handle_constant_treatment(Problem& problem, Sample& sample) {
  Variable& treatment = sample.variables[problem.treatment];
  if (treatment.levels.size() != 1) {
    return;
  }
  problem.input.refusal = "the treatment " + in_quotes(treatment.name) +
                          " is constant: every row has " + in_quotes(treatment.labels.front()) +
                          ", so the data hold no comparison";
  if (sample.variables.size() == 2 || sample.variables[problem.outcome].levels.size() < 2 ||
      !std::ranges::all_of(sample.variables, &Variable::is_discrete) ||
      !contains(problem.diagram.ancestors({problem.outcome}), problem.treatment)) {
    throw Error(ErrorKind::data, problem.input.refusal);
  }
  const double unseen = treatment.levels.front() == 0 ? 1 : 0;
  add_level(treatment, unseen,
            treatment.type == VariableType::ordinal ? format_number(unseen)
                                                    : "not " + treatment.labels.front());
}

void check_outcome_varies(const Problem& problem) {
  const Variable& outcome = problem.variable(problem.outcome);
  const Interval limits = problem.limits(problem.outcome);
  if (limits.width() == 0 || (!limits.is_finite() && outcome.observed_range().width() == 0)) {
    throw Error(ErrorKind::data,
                "the outcome " + in_quotes(outcome.name) +
                    " is constant, so the data do not show what else it could be; code it as a "
                    "number and state that, as in range(" +
                    typed_name(outcome.name) + ", 0, 1)");
  }
}

Problem assuming(Problem problem, const std::vector<Statement>& statements) {
  problem.assumptions = bind_assumptions(problem, statements);
  add_ends_as_levels(problem);
  check_outcome_varies(problem);
  return problem;
}

}  // namespace

std::vector<std::string> columns_used(const Graph& graph, const ProblemOptions& options) {
  std::vector<std::string> names = graph.observed_names();
  for (const std::string& extra : {options.counts, options.weights, options.cluster}) {
    if (!extra.empty() && !std::ranges::contains(names, extra)) {
      names.push_back(extra);
    }
  }
  return names;
}

void check_assumption_syntax(const std::string& text) { std::ignore = parse_statements(text); }

Problem build_problem(const Graph& graph, const Table& table, const ProblemOptions& options) {
  if (graph.observed_names().empty()) {
    throw Error(ErrorKind::graph, "the graph has no observed nodes");
  }
  Problem problem;
  problem.settings = options.settings;
  problem.diagram = graph.diagram();
  if (options.settings.noise == NoiseModel::per_component) {
    problem.diagram = problem.diagram.with_merged_causes();
  }
  problem.treatment = find_role(graph, problem.diagram, options.treatment, NodeRole::exposure);
  problem.outcome = find_role(graph, problem.diagram, options.outcome, NodeRole::outcome);
  if (problem.treatment == problem.outcome) {
    throw Error(ErrorKind::argument, in_quotes(problem.diagram.names[problem.outcome]) +
                                         " cannot be both the treatment and the outcome");
  }
  const std::vector<Statement> statements = parse_all(options.assumptions);

  BuiltSample built = build_sample(table, sample_request(problem, options));
  problem.input = report_input(table, built);
  handle_constant_treatment(problem, built.sample);
  problem.sample = std::make_shared<const Sample>(std::move(built.sample));
  return assuming(std::move(problem), statements);
}

Problem with_assumptions(const Problem& problem, const std::vector<std::string>& added) {
  std::vector<Statement> statements = parse_all(added);
  for (const Assumption& assumption : problem.assumptions.all) {
    if (!assumption.is_default) {
      statements.push_back(as_statement(problem.diagram, assumption));
    }
  }
  return assuming(problem, statements);
}

}  // namespace acebound
