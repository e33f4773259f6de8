#include "exact/question.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "exact/limits.h"
#include "support/error.h"

namespace acebound::exact {
namespace {

/// The graph of the potential outcomes: the treatment's children no longer listen to it.
Diagram with_treatment_set(const Problem& problem) {
  Diagram diagram = problem.diagram;
  for (VariableSet& parents : diagram.parents) {
    parents = subtract(parents, {problem.treatment});
  }
  return diagram;
}

/// How well a parent of the treatment serves as its instrument; 0 if it cannot.
int instrument_rank(const Problem& problem, int parent) {
  const Diagram diagram = with_treatment_set(problem);
  const VariableSet effects = diagram.descendants({parent});
  const VariableSet covariates =
      subtract(problem.diagram.ancestors({problem.outcome}),
               unite(effects, problem.diagram.descendants({problem.treatment})));
  const bool valid = diagram.separated({parent}, {problem.outcome}, covariates) ||
                     diagram.separated({parent}, {problem.outcome}, {});
  if (!valid && !is_restricted(problem, problem.outcome, parent)) {
    return 0;
  }
  return (valid ? 3 : 1) + (is_restricted(problem, problem.treatment, parent) ? 1 : 0);
}

int find_instrument(const Problem& problem) {
  const Diagram& diagram = problem.diagram;
  const VariableSet& parents = diagram.parents[problem.treatment];
  VariableSet best;
  int best_rank = 1;
  for (const int parent : parents) {
    const int rank = instrument_rank(problem, parent);
    if (rank > best_rank) {
      best.clear();
      best_rank = rank;
    }
    if (rank == best_rank) {
      best.push_back(parent);
    }
  }
  const auto refuse = [](const std::string& reason) {
    throw Error(ErrorKind::unsupported, "the query late " + reason);
  };
  if (best.empty()) {
    refuse("needs an instrument with an arrow into " + diagram.names[problem.treatment]);
  }
  if (best.size() > 1) {
    refuse("needs one instrument, but the graph has " + diagram.list(best) +
           "; name one by stating that the treatment is increasing in it");
  }
  const Variable& instrument = problem.variable(best.front());
  if (!instrument.is_discrete() ||
      (instrument.type == VariableType::categorical && instrument.levels.size() > 2)) {
    refuse("needs a binary or ordinal instrument, which " + instrument.name + " is not");
  }
  if (intersect(diagram.descendants(best), parents).size() > 1) {
    refuse("needs " + instrument.name + " to reach the treatment by its own arrow alone");
  }
  return best.front();
}

}  // namespace

double Functional::at(const std::vector<double>& means) const {
  double sum = constant;
  for (std::size_t piece = 0; piece < weights.size(); ++piece) {
    sum += weights[piece] * means[piece];
  }
  return sum;
}

Functional Functional::plus(double factor, const Functional& other) const {
  Functional sum{.weights = weights, .constant = constant + (factor * other.constant)};
  sum.weights.resize(std::max(weights.size(), other.weights.size()));
  for (std::size_t piece = 0; piece < other.weights.size(); ++piece) {
    sum.weights[piece] += factor * other.weights[piece];
  }
  return sum;
}

double Functional::size() const {
  double size = std::abs(constant);
  for (const double weight : weights) {
    size = std::max(size, std::abs(weight));
  }
  return size;
}

double Target::at(const std::vector<double>& means) const {
  return numerator.at(means) / (denominator ? denominator->at(means) : 1);
}

Target Target::negated() const {
  return {.numerator = numerator.times(-1),
          .denominator = denominator,
          .possible = {.low = -possible.high, .high = -possible.low}};
}

Question::Question(const Problem& problem, const Query& query) {
  if (query.subgroup) {
    demands.conditions = query.subgroup->variables;
  }
  if (query.kind == QueryKind::late) {
    demands.instrument = find_instrument(problem);
  }
  for (const double to : query.to) {
    targets.push_back(target(problem, query, to));
  }
  for (const Assumption& assumption : problem.assumptions.all) {
    if (assumption.kind == AssumptionKind::selection) {
      add_ordering(problem, assumption, assumption.number);
    } else if (assumption.kind == AssumptionKind::monotone_instrument) {
      add_ordering(problem, assumption, 1);
    }
  }
}

Functional Question::mean_of(const Piece& piece) {
  const auto index = std::ranges::find(pieces, piece) - pieces.begin();
  if (index == std::ssize(pieces)) {
    pieces.push_back(piece);
  }
  Functional mean{.weights = std::vector<double>(index + 1)};
  mean.weights.back() = 1;
  return mean;
}

Target Question::target(const Problem& problem, const Query& query, double to) {
  const Variable& treatment = problem.variable(problem.treatment);
  const Interval range = problem.limits(problem.outcome);
  Piece after{.treatment_level = treatment.level_index(to),
              .in_subgroup = query.subgroup.has_value()};
  const auto outcome = [&](const Piece& piece) {
    return Functional{.weights = {}, .constant = range.low}.plus(range.width(), mean_of(piece));
  };
  if (query.kind == QueryKind::mean) {
    return {.numerator = outcome(after), .denominator = {}, .possible = range};
  }
  const int from = treatment.level_index(query.from);
  if (query.kind == QueryKind::att) {
    after.variable = problem.treatment;
    after.level = after.treatment_level;
  } else if (query.kind == QueryKind::late) {
    const int low = std::min(from, after.treatment_level);
    const int high = std::max(from, after.treatment_level);
    const bool falls = problem.assumptions.slope(demands.instrument, problem.treatment).high <= 0;
    after.compliance = falls ? std::pair(high, low) : std::pair(low, high);
    const Variable& instrument = problem.variable(demands.instrument);
    notes.push_back(
        "Compliers take " + treatment.name + " = " + treatment.labels[after.compliance->first] +
        " at " + instrument.name + " = " + instrument.labels.front() + ", and " +
        treatment.labels[after.compliance->second] + " at " + instrument.labels.back() + ".");
  }
  Piece before = after;
  before.treatment_level = from;
  if (query.kind == QueryKind::ratio) {
    return {.numerator = outcome(after),
            .denominator = outcome(before),
            .possible = {.low = range.low >= 0 ? 0 : -infinity}};
  }
  Target difference{.numerator = outcome(after).plus(-1, outcome(before)),
                    .denominator = {},
                    .possible = {.low = -range.width(), .high = range.width()}};
  if (query.kind == QueryKind::late) {
    before.counts_units = true;
    difference.denominator = mean_of(before);
  }
  return difference;
}

/// Mean outcomes under each treatment level are ordered by the natural level of one variable
/// (Manski and Pepper 2000).
void Question::add_ordering(const Problem& problem, const Assumption& assumption, double sign) {
  const int variable = assumption.variable;
  // Where the graph makes the means equal, only sampling noise could make the ordering bind.
  if (with_treatment_set(problem).separated({variable}, {problem.outcome}, {})) {
    return;
  }
  const Variable& column = problem.variable(variable);
  if (!column.is_discrete()) {
    throw Error(ErrorKind::unsupported, "the exact route cannot honour " + assumption.text +
                                            ", because " + column.name + " is continuous");
  }
  demands.conditions = unite(demands.conditions, subtract({variable}, {problem.treatment}));
  const std::set<double> seen(column.values.begin(), column.values.end());
  check_size(static_cast<double>(pieces.size() +
                                 (seen.size() * problem.variable(problem.treatment).levels.size())),
             max_ordered_means, "means to honour " + assumption.text);
  for (int level = 0; level < std::ssize(problem.variable(problem.treatment).levels); ++level) {
    std::optional<Functional> previous;
    for (const double value : seen) {
      const Functional mean = mean_of(
          {.treatment_level = level, .variable = variable, .level = column.level_index(value)});
      if (previous) {
        constraints.push_back(
            {.slack = mean.plus(-1, *previous).times(sign), .text = assumption.text});
      }
      previous = mean;
    }
  }
}

}  // namespace acebound::exact
