#include "plan/complier.h"

#include <algorithm>
#include <array>

#include "estimate/adjustment.h"
#include "estimate/manski.h"
#include "estimate/subgroup.h"
#include "graph/criteria.h"
#include "plan/intersection.h"
#include "plan/notes.h"
#include "support/error.h"

namespace acebound::plan {
namespace {

using namespace estimate;

struct Instrument {
  int variable = 0;
  VariableSet covariates;
  Interval slope;  ///< of the treatment in it
};

/// Prefers one that is stated to have no defiers.
Instrument find_instrument(const Problem& problem) {
  const Diagram& diagram = problem.diagram;
  std::vector<Instrument> found;
  for (const int parent : diagram.parents[problem.treatment]) {
    const auto sets = find_adjustment(diagram, parent, problem.outcome);
    if (problem.variable(parent).levels.size() == 2 && sets &&
        !contains(without_edges_from(diagram, {problem.treatment}).descendants({parent}),
                  problem.outcome) &&
        causal_paths(diagram, parent, problem.treatment).size() == 2) {
      const bool is_enough = closes_back_doors(diagram, parent, problem.treatment, sets->minimal);
      found.push_back({.variable = parent,
                       .covariates = is_enough ? sets->minimal : sets->largest,
                       .slope = problem.assumptions.slope(parent, problem.treatment)});
    }
  }
  const auto has_defiers = [](const Instrument& one) {
    return one.slope.low < 0 && one.slope.high > 0;
  };
  if (!std::ranges::all_of(found, has_defiers)) {
    std::erase_if(found, has_defiers);
  }
  if (found.size() != 1 || problem.variable(problem.treatment).levels.size() != 2) {
    throw Error(
        ErrorKind::unsupported,
        "late needs a treatment with two levels and one instrument with two levels: a parent "
        "of the treatment that is unconfounded given covariates and has no other path to the "
        "outcome; among several, name one with increasing or decreasing");
  }
  return found.front();
}

/// The mean of `outcome` with the instrument set to each of its levels, the encouraging one last.
std::array<Bracket, 2> means_by_instrument(Problem problem, const Instrument& instrument,
                                           int outcome, Overlap& overlap, Control& control) {
  problem.treatment = instrument.variable;
  problem.outcome = outcome;
  Adjustment adjustment(problem, instrument.covariates, control);
  const std::vector<double>& levels = problem.variable(instrument.variable).levels;
  const std::size_t encouraging = instrument.slope.high <= 0 ? 0 : 1;
  std::array<Bracket, 2> means = {adjustment.mean({.value = levels[1 - encouraging], .among = {}}),
                                  adjustment.mean({.value = levels[encouraging], .among = {}})};
  overlap = adjustment.overlap();
  return means;
}

/// Where the two nearly tie, picking the smaller estimate errs on the low side.
Estimate lesser(const Sample& sample, const Estimate& first, const Estimate& second) {
  Estimate least = first.value < second.value ? first : second;
  const double error = standard_error(sample, first - second);
  least.optimism += std::abs(first.value - second.value) < 2.5 * error ? 0.4 * error : 0;
  return least;
}

}  // namespace

Answer complier_answer(const Problem& problem, const Query& query, Control& control) {
  const Problem part = in_subgroup(problem, query);
  const Sample& sample = *part.sample;
  const Instrument instrument = find_instrument(part);
  const std::vector<double>& levels = part.variable(part.treatment).levels;
  Overlap overlap;
  const auto outcomes = means_by_instrument(part, instrument, part.outcome, overlap, control);
  std::array<Bracket, 2> uptake =
      means_by_instrument(part, instrument, part.treatment, overlap, control);
  for (Estimate* end : {&uptake[0].low, &uptake[0].high, &uptake[1].low, &uptake[1].high}) {
    *end = (1 / (levels[1] - levels[0])) * (*end - exactly(levels[0]));
  }
  Bracket total = outcomes[1] - outcomes[0];
  Bracket compliers = uptake[1] - uptake[0];

  Answer answer;
  answer.method = Method::closed_form;
  const std::string& name = part.diagram.names[instrument.variable];
  const std::string given =
      instrument.covariates.empty() ? "" : ", given " + part.diagram.list(instrument.covariates);
  FitTest test;
  if (instrument.slope.low >= 0 || instrument.slope.high <= 0) {
    answer.explanation = "With no defiers, the effect among the compliers of " + name +
                         " is the Wald ratio" + given + ".";
    note_strain(test, sample, -compliers.high.value / standard_error(sample, compliers.high), 1,
                "with no defiers, " + name + " must move the treatment in the stated direction");
  } else {
    // The ratio moves one way with the defiers' share, so the largest share gives both bounds.
    answer.explanation = "The effect among the compliers of " + name + given +
                         " is bounded by allowing as many defiers as the data do, with any effect.";
    const Estimate untreated = exactly(1) - uptake[1].low;
    const Estimate defiers = lesser(sample, uptake[0].high, untreated);
    Query rising = query;
    rising.from = levels[0];
    const Interval effects = possible_effects(part, rising, levels[1]);
    const auto times = [&](double effect) {
      return defiers.value > 0 ? effect * defiers : exactly(0);
    };
    total = {.low = total.low + times(effects.low), .high = total.high + times(effects.high)};
    compliers = {.low = compliers.low + defiers, .high = compliers.high + defiers};
  }
  for (const double to : query.to) {
    const Bracket directed = to > query.from ? total : point(exactly(0)) - total;
    answer.effects.push_back(to == query.from ? effect_of(sample, point(exactly(0)), query.level)
                                              : ratio_of(sample, directed, compliers, query.level));
    answer.effects.back().to = to;
  }
  keep_possible(answer, problem, query);
  answer.guarantee = is_point(answer) ? Guarantee::sharp : Guarantee::valid;
  note_overlap(answer, problem, overlap);
  note_missing(answer, part);
  record_test(answer, test);
  return answer;
}

}  // namespace acebound::plan
