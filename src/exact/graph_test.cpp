#include "exact/graph_test.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "inference/sampling.h"
#include "support/text.h"

namespace acebound::exact {
namespace {

/// Moving each count this far towards its expectation keeps sparse tables from false alarms.
constexpr double continuity_correction = 0.25;
constexpr std::size_t max_terms_shown = 8;

double count_deviance(double count, double expected) {
  count += std::clamp(expected - count, -continuity_correction, continuity_correction);
  return expected > 0 ? 2 * ((count * std::log(count / expected)) - count + expected) : 0;
}

/// The likelihood-ratio test that `extra` adds nothing to what `pillow` says of `variable`.
FitTest test_independence(const Program& program, int variable, const VariableSet& pillow,
                          const VariableSet& extra) {
  const Conditional coarse(program.data(), variable, pillow);
  const Conditional fine(program.data(), variable, unite(pillow, extra));
  std::vector<int> coarse_of(fine.totals.size());
  for (std::size_t row = 0; row < fine.cell_of_row.size(); ++row) {
    coarse_of[fine.settings.of_row(row)] = coarse.settings.of_row(row);
  }
  std::vector<double> grains(coarse.totals.size());
  std::vector<int> lines(coarse.totals.size());
  for (std::size_t line = 0; line < coarse_of.size(); ++line) {
    grains[coarse_of[line]] = std::max(grains[coarse_of[line]], fine.grains[line]);
    ++lines[coarse_of[line]];
  }
  FitTest test;
  for (int line = 0; line < std::ssize(coarse_of); ++line) {
    const double count = fine.totals[line] / grains[coarse_of[line]];
    for (int level = 0; level < fine.width; ++level) {
      test.statistic += count_deviance(count * fine.share(line, level),
                                       count * coarse.share(coarse_of[line], level));
    }
  }
  double degrees = 0;
  for (int line = 0; line < std::ssize(lines); ++line) {
    int levels = 0;
    for (int level = 0; level < coarse.width; ++level) {
      levels += coarse.share(line, level) > 0 ? 1 : 0;
    }
    degrees += (lines[line] - 1.0) * (levels - 1);
  }
  test.p_value = chi_square_upper_tail(test.statistic, degrees);
  const Diagram& diagram = program.layout().diagram;
  test.constraint = "the independence of " + diagram.names[variable] + " from " +
                    diagram.list(extra) + (pillow.empty() ? "" : " given " + diagram.list(pillow));
  return test;
}

/// The assumptions on single variables that bind a block.
std::vector<std::string> block_assumptions(const Problem& problem, const Layout& layout) {
  std::vector<std::string> texts;
  for (const Assumption& assumption : problem.assumptions.all) {
    if (layout.in_block(assumption.variable) &&
        (assumption.parent >= 0 || assumption.kind == AssumptionKind::confounding)) {
      texts.push_back(assumption.text);
    }
  }
  return texts;
}

std::string describe_inequality(const Block& block, const Misfit& misfit) {
  std::string sum;
  for (std::size_t index = 0; index < std::min(misfit.inequality.size(), max_terms_shown);
       ++index) {
    const Term& term = misfit.inequality[index];
    sum += (index == 0 ? "" : " + ") +
           (std::abs(term.value - 1) < 1e-6 ? "" : format_number(term.value, 3) + " ") +
           block.describe(term.index);
  }
  return sum + (misfit.inequality.size() > max_terms_shown ? " + ..." : "") +
         " <= " + format_number(misfit.limit, 4) + " (the data give " +
         format_number(misfit.observed, 4) + ")";
}

std::string describe_misfit(const Problem& problem, const Program& program, std::size_t stratum) {
  const Layout& layout = program.layout();
  const Misfit& misfit = program.misfits()[stratum];
  const std::vector<std::string> assumptions = block_assumptions(problem, layout);
  const std::string members = layout.diagram.list(sorted(layout.block));
  std::string text;
  if (!misfit.inequality.empty()) {
    text = std::string(assumptions.empty() ? "the instrumental inequality " : "the inequality ") +
           describe_inequality(*program.block(), misfit);
  } else if (program.products().all.empty()) {
    text = "the inequalities on " + members;
  } else {
    text = "what the hidden causes of " + members + " allow";
  }
  if (!layout.strata.empty() && misfit.deviance > 0) {
    text += " where " +
            program.data().describe(layout.strata, program.population().strata[stratum].values);
  }
  return text + (assumptions.empty() ? "" : " under " + join(assumptions));
}

/// A cautious count of the independent observations in a stratum.
double stratum_size(const Program& program, std::size_t stratum) {
  double grain = 0;
  for (std::size_t index = 0; index < program.settings(stratum).size(); ++index) {
    if (const int setting = program.settings(stratum)[index]; setting >= 0) {
      const int member = program.block()->branches()[index].member;
      grain = std::max(grain, program.population().tables[member]->grains[setting]);
    }
  }
  return program.population().strata[stratum].weight / grain;
}

}  // namespace

std::vector<FitTest> test_independences(const Problem& problem, const Program& program) {
  const Layout& layout = program.layout();
  const Population& population = program.population();
  // A cause of the treatment that tells of the outcome betrays confounding.
  VariableSet before =
      intersect(unite(population.relevant,
                      unite(layout.diagram.parents[problem.treatment], {problem.treatment})),
                layout.covariates);
  std::erase_if(before, [&](int variable) { return !problem.variable(variable).is_discrete(); });
  std::vector<FitTest> tests;
  for (const int variable : layout.order) {
    const VariableSet extra = subtract(before, layout.pillows[variable]);
    if (population.tables[variable] && !problem.variable(variable).has_missing()) {
      for (const int other : extra) {
        tests.push_back(test_independence(program, variable, layout.pillows[variable], {other}));
      }
      if (extra.size() > 1) {
        tests.push_back(test_independence(program, variable, layout.pillows[variable], extra));
      }
    }
    if (problem.variable(variable).is_discrete()) {
      before = unite(before, {variable});
    }
  }
  return tests;
}

std::vector<FitTest> test_block(const Problem& problem, const Program& program) {
  if (!program.block() ||
      (program.block()->branches().back().inputs.empty() && program.products().all.empty() &&
       program.block()->space().restrictions.empty())) {
    return {};
  }
  FitTest all;
  FitTest worst;
  double degrees = 0;
  std::size_t worst_stratum = 0;
  const std::vector<Misfit>& misfits = program.misfits();
  for (std::size_t stratum = 0; stratum < misfits.size(); ++stratum) {
    const double statistic = misfits[stratum].deviance * stratum_size(program, stratum);
    all.statistic += statistic;
    // Small counts break a constraint seldom but by much, and over many strata that excess adds
    // up. Twice the degrees bound a multinomial's deviance at any size (Agrawal 2020).
    const double own = misfits[stratum].degrees;
    degrees += misfits.size() == 1 ? own : std::max(2 * own, 1.0);
    if (const double tail = chi_square_upper_tail(statistic, misfits[stratum].degrees);
        tail < worst.p_value) {
      worst.p_value = tail;
      worst.statistic = statistic;
      worst_stratum = stratum;
    }
  }
  all.p_value = chi_square_upper_tail(all.statistic, degrees);
  worst.p_value = std::min(worst.p_value * static_cast<double>(misfits.size()), 1.0);
  all.constraint = worst.constraint = describe_misfit(problem, program, worst_stratum);
  return misfits.size() == 1 ? std::vector{all} : std::vector{all, worst};
}

FitTest test_constraints(Program& program, const Question& question, Confidence& confidence) {
  const Strain strain = find_strain(program, program.laws(), question.constraints);
  if (strain.binding.empty()) {
    return {.constraint = question.constraints.front().text};
  }
  program.centre_at(strain.means);
  Margin margin = confidence.margin(strain.evidence, {});
  margin.centre = std::min(margin.centre, strain.shortfall) - 1e-7;  // the solver's precision
  const double statistic = std::pow(margin.z_above_zero(), 2);
  const double tail = chi_square_upper_tail(statistic, static_cast<double>(strain.binding.size()));
  return {.statistic = statistic,
          .p_value = std::min(tail * static_cast<double>(question.constraints.size()) / 2, 1.0),
          .constraint = question.constraints[strain.binding.front()].text};
}

FitTest most_strained(const std::vector<FitTest>& tests) {
  if (tests.empty()) {
    return {};
  }
  FitTest worst = std::ranges::min(tests, {}, &FitTest::p_value);
  worst.p_value = std::min(worst.p_value * static_cast<double>(tests.size()), 1.0);
  return worst;
}

}  // namespace acebound::exact
