#include "exact/population.h"

#include <algorithm>

#include "support/error.h"

namespace acebound::exact {
namespace {

void require_discrete(const Problem& problem, const VariableSet& variables) {
  for (const int index : variables) {
    if (!problem.variable(index).is_discrete()) {
      throw Error(ErrorKind::unsupported, "the exact route needs discrete variables, but " +
                                              problem.variable(index).name + " is continuous");
    }
  }
}

}  // namespace

Population::Population(const Problem& problem, const CodedSample& data, const Layout& layout,
                       const Question& question, const Query& query)
    : tables(data.sizes.size()),
      row_in_subgroup(data.sample->rows(), true),
      problem_(&problem),
      layout_(&layout),
      instrument_(question.demands.instrument) {
  if (query.subgroup && std::ranges::includes(layout.covariates, query.subgroup->variables)) {
    row_in_subgroup = query.subgroup->has_row;
  } else if (query.subgroup) {
    drawn_conditions_ = query.subgroup->variables;
  }
  relevant = layout.strata;
  for (const int member : layout.block) {
    relevant = unite(relevant, unite(layout.pillows[member], {member}));
  }
  for (const Piece& piece : question.pieces) {
    relevant = unite(relevant, needed_by(piece));
  }
  require_discrete(problem, unite(relevant, {problem.treatment}));

  if (!drawn_conditions_.empty()) {
    condition_settings_.emplace(data, drawn_conditions_);
    admitted_.resize(condition_settings_->count());
    for (std::size_t row = 0; row < data.sample->rows(); ++row) {
      admitted_[condition_settings_->of_row(row)] = query.subgroup->has_row[row];
    }
  }
  for (const int variable : subtract(relevant, layout.covariates)) {
    const VariableSet& pillow = layout.pillows[variable];
    if (std::ranges::all_of(pillow, [&](int other) { return data.sizes[other] > 0; })) {
      tables[variable].emplace(data, variable, pillow);
    }
  }
  tabulate_roots(data);
}

void Population::tabulate_roots(const CodedSample& data) {
  const SettingIndex root_index(data, intersect(relevant, layout_->covariates));
  const SettingIndex stratum_index(data, layout_->strata);
  roots.resize(root_index.count());
  strata.resize(stratum_index.count());
  for (std::size_t row = 0; row < data.sample->rows(); ++row) {
    Root& root = roots[root_index.of_row(row)];
    Stratum& stratum = strata[stratum_index.of_row(row)];
    if (root.values.empty()) {
      stratum.values = root.values = data.values_of_row(row);
      stratum.roots.push_back(root_index.of_row(row));
    }
    const double weight = data.sample->weights[row];
    root.weight += weight;
    root.subgroup_weight += row_in_subgroup[row] ? weight : 0;
    stratum.weight += weight;
    root_of_row.push_back(root_index.of_row(row));
  }
}

VariableSet Population::needed_by(const Piece& piece) const {
  VariableSet wanted = piece.in_subgroup ? drawn_conditions_ : VariableSet{};
  if (!piece.counts_units) {
    wanted = unite(wanted, {problem_->outcome});
  }
  if (piece.variable >= 0) {
    wanted = unite(wanted, {piece.variable});
  }
  if (piece.compliance) {
    wanted = unite(wanted, subtract(layout_->diagram.parents[problem_->treatment], {instrument_}));
  }
  return layout_->needed_for(wanted, problem_->treatment);
}

bool Population::admits(const Values& values) const {
  if (!condition_settings_) {
    return true;
  }
  const int setting = condition_settings_->find(values);
  return setting >= 0 && admitted_[setting];
}

}  // namespace acebound::exact
