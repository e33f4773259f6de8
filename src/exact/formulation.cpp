#include "exact/formulation.h"

#include <algorithm>
#include <utility>

#include "exact/limits.h"

namespace acebound::exact {

Formulation::Formulation(const Problem& problem, const CodedSample& data, Layout layout,
                         const Question& question, const Query& query, Control& control)
    : data_(&data),
      layout_(std::move(layout)),
      population_(problem, data, layout_, question, query) {
  if (!layout_.block.empty()) {
    block_.emplace(problem, data, layout_);
  }
  for (const Piece& piece : question.pieces) {
    control.checkpoint();
    expectations_.emplace_back(problem, layout_, piece, question.demands.instrument, population_,
                               block_ ? &*block_ : nullptr, paths_);
  }
  if (!block_) {
    return;
  }
  check_size(static_cast<double>(block_->nodes() * population_.strata.size()), max_stratum_cells,
             "cells over all covariate strata");
  for (const Stratum& stratum : population_.strata) {
    std::vector<int>& settings = settings_.emplace_back();
    for (const Block::Branch& branch : block_->branches()) {
      Values values = branch.values;
      for (const int variable : layout_.strata) {
        values[variable] = stratum.values[variable];
      }
      const Conditional& table = *population_.tables[branch.member];
      const int setting = table.settings.find(values);
      settings.push_back(table.occurs(setting) ? setting : -1);
    }
  }
}

VariableSet Formulation::gaps() const {
  VariableSet all;
  for (const Expectation& expectation : expectations_) {
    all = unite(all, expectation.gaps());
  }
  return all;
}

std::vector<Frequencies> Formulation::frequencies(std::span<const double> row_weights) const {
  std::vector<std::vector<double>> tallies(population_.tables.size());
  for (const int member : layout_.block) {
    tallies[member] = population_.tables[member]->tally(row_weights);
  }
  std::vector<Frequencies> all;
  for (const std::vector<int>& settings : settings_) {
    Frequencies& own = all.emplace_back();
    own.nodes.resize(block_->nodes());
    own.missing.resize(settings.size());
    for (std::size_t index = 0; index < settings.size(); ++index) {
      if (settings[index] >= 0) {
        const Block::Branch& branch = block_->branches()[index];
        const int size = block_->size_of(branch);
        const double* line = &tallies[branch.member][settings[index] * (size + 1)];
        std::copy_n(line, size, &own.nodes[branch.first_node]);
        own.missing[index] = line[size];
      }
    }
  }
  return all;
}

void Formulation::walk(std::size_t stratum, std::size_t piece, const Pass& pass) const {
  for (const int root : population_.strata[stratum].roots) {
    expectations_[piece].walk_root(root, pass);
  }
}

}  // namespace acebound::exact
