#include "exact/chooser.h"

#include <algorithm>
#include <utility>

#include "exact/limits.h"
#include "support/error.h"

namespace acebound::exact {
namespace {

bool is_equation_form(const Assumption& assumption) {
  return assumption.kind == AssumptionKind::polynomial ||
         assumption.kind == AssumptionKind::additive || assumption.kind == AssumptionKind::linear;
}

}  // namespace

void refuse_equation_forms(const Problem& problem, const VariableSet& variables) {
  for (const Assumption& assumption : problem.assumptions.all) {
    if (is_equation_form(assumption) && contains(variables, assumption.variable)) {
      throw Error(ErrorKind::unsupported, "the exact route cannot honour " + assumption.text);
    }
  }
}

Chooser::Chooser(const Problem& problem, const CodedSample& data, const Question& question,
                 const Query& query, Control& control, Ledger& ledger)
    : problem_(&problem),
      data_(&data),
      question_(&question),
      query_(&query),
      control_(&control),
      ledger_(&ledger),
      essential_(essential_variables(problem, question.demands)) {}

std::unique_ptr<Program> Chooser::best() const {
  std::unique_ptr<Program> program = needs_treatment_block(*problem_, question_->demands)
                                         ? with_treatment_block()
                                         : with_other_block();
  refuse_equation_forms(*problem_, sorted(program->layout().order));
  return program;
}

std::unique_ptr<Program> Chooser::build(int anchor, bool whole) const {
  return std::make_unique<Program>(*problem_, *data_,
                                   make_layout(*problem_, question_->demands, anchor, whole),
                                   *question_, *query_, *control_, *ledger_);
}

std::unique_ptr<Program> Chooser::try_build(int anchor, bool whole) const {
  std::unique_ptr<Program> program;
  return is_possible([&] { program = build(anchor, whole); }) ? std::move(program) : nullptr;
}

std::unique_ptr<Program> Chooser::with_treatment_block() const {
  const Diagram& diagram = problem_->diagram;
  if (!std::ranges::includes(essential_,
                             diagram.component(problem_->treatment, diagram.variables()))) {
    if (auto whole = try_build(problem_->treatment, true);
        whole && (whole->products().sufficient || whole->products().is_whole_and_linear)) {
      return whole;
    }
  }
  return build(problem_->treatment, false);
}

/// With the treatment's own factor out of play, the block goes where it can narrow the gaps.
std::unique_ptr<Program> Chooser::with_other_block() const {
  std::unique_ptr<Program> plain = build(-1, false);
  const VariableSet gaps = plain->gaps();
  std::vector<int> anchors = other_anchors(plain->layout());
  std::ranges::reverse(anchors);
  for (const int anchor : anchors) {
    const VariableSet members = problem_->diagram.component(anchor, essential_);
    const bool has_gaps = !intersect(members, gaps).empty();
    if (has_gaps && has_restriction(members)) {
      return build(anchor, false);
    }
    // A program that holds only part of the independences could blur an identified factor.
    if (auto other = has_gaps || (gaps.empty() && has_restriction(members))
                         ? try_build(anchor, false)
                         : nullptr;
        other && other->products().sufficient && (has_gaps || other->products().all.empty())) {
      return other;
    }
  }
  return plain;
}

bool Chooser::has_restriction(const VariableSet& members) const {
  return std::ranges::any_of(members, [&](int member) { return is_restricted(*problem_, member); });
}

VariableSet Chooser::other_anchors(const Layout& layout) const {
  const VariableSet affected =
      subtract(layout.diagram.descendants({problem_->treatment}), {problem_->treatment});
  std::vector<int> anchors;
  for (const VariableSet& members : layout.diagram.components(essential_)) {
    const VariableSet candidates = intersect(members, affected);
    if (!candidates.empty() && !layout.in_block(candidates.back()) &&
        (members.size() > 1 || has_restriction(members))) {
      anchors.push_back(candidates.back());
    }
  }
  return sorted(anchors);
}

std::string Chooser::describe_loss(const Program& program, const VariableSet& gaps) const {
  const Layout& layout = program.layout();
  const Diagram& diagram = problem_->diagram;
  if (program.dropped_products()) {
    return "within the time limit, the program could not be held to what the hidden causes of " +
           diagram.list(sorted(layout.block)) + " imply";
  }
  if (!program.products().sufficient || !program.products().limit_is_sufficient) {
    return "the program holds only part of what the hidden causes of " +
           diagram.list(sorted(layout.block)) + " imply";
  }
  const VariableSet projected =
      subtract(essential_, unite(layout.covariates, sorted(layout.order)));
  for (const Assumption& assumption : problem_->assumptions.all) {
    if (contains(projected, assumption.variable) &&
        (is_equation_form(assumption) || assumption.kind == AssumptionKind::confounding)) {
      return assumption.text + " was not used";
    }
  }
  if (!layout.lossless) {
    return "variables that share hidden causes but do not affect the outcome were left out";
  }
  for (const int variable : gaps) {
    const VariableSet members = diagram.component(variable, diagram.variables());
    if (members.size() > 1 || has_restriction(members)) {
      return "where the data leave " + diagram.names[variable] +
             " open, neither its hidden causes nor assumptions on it were used";
    }
  }
  if (problem_->variable(problem_->outcome).has_missing() &&
      std::ssize(layout.pillows[problem_->outcome]) + 1 < diagram.size()) {
    return "missing outcomes are bounded given only the variables that the outcome depends on";
  }
  return "";
}

}  // namespace acebound::exact
