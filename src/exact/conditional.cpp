#include "exact/conditional.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "exact/limits.h"

namespace acebound::exact {
namespace {

std::vector<double> grains_of(const Sample& sample) {
  std::vector<double> grains(sample.rows());
  std::vector<double> cluster_weights;
  for (std::size_t row = 0; row < sample.clusters.size(); ++row) {
    const auto cluster = static_cast<std::size_t>(sample.clusters[row]);
    cluster_weights.resize(std::max(cluster_weights.size(), cluster + 1));
    cluster_weights[cluster] += sample.weights[row];
  }
  for (std::size_t row = 0; row < grains.size(); ++row) {
    grains[row] = sample.clusters.empty() ? sample.weights[row] / sample.counts[row]
                                          : cluster_weights[sample.clusters[row]];
  }
  return grains;
}

/// Kish's effective number of observations, or of clusters, with each setting.
std::vector<double> effective_sizes(const Sample& sample, const SettingIndex& settings,
                                    const std::vector<double>& totals) {
  std::vector<double> squares(totals.size());
  std::map<std::pair<int, int>, double> parts;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    if (sample.clusters.empty()) {
      squares[settings.of_row(row)] += std::pow(sample.weights[row], 2) / sample.counts[row];
    } else {
      parts[{settings.of_row(row), sample.clusters[row]}] += sample.weights[row];
    }
  }
  for (const auto& [place, weight] : parts) {
    squares[place.first] += weight * weight;
  }
  std::ranges::transform(totals, squares, squares.begin(),
                         [](double total, double square) { return total * total / square; });
  return squares;
}

}  // namespace

bool next_setting(Values& values, const VariableSet& variables, const std::vector<int>& sizes) {
  for (const int variable : variables) {
    if (++values[variable] < sizes[variable]) {
      return true;
    }
    values[variable] = 0;
  }
  return false;
}

CodedSample::CodedSample(const Problem& problem)
    : sample(problem.sample.get()), codes(sample->variables.size()), grains(grains_of(*sample)) {
  for (int index = 0; index < std::ssize(codes); ++index) {
    const Variable& variable = problem.variable(index);
    sizes.push_back(static_cast<int>(variable.levels.size()));
    if (variable.is_discrete()) {
      for (const double value : variable.values) {
        codes[index].push_back(std::isnan(value) ? sizes.back() : variable.level_index(value));
      }
    }
  }
}

Values CodedSample::values_of_row(std::size_t row) const {
  Values values(codes.size());
  for (std::size_t variable = 0; variable < codes.size(); ++variable) {
    values[variable] = codes[variable].empty() ? 0 : codes[variable][row];
  }
  return values;
}

std::string CodedSample::describe(const std::vector<int>& variables, const Values& values) const {
  std::string text;
  for (const int index : variables) {
    const Variable& variable = sample->variables[index];
    text += (text.empty() ? "" : ", ") + variable.name + " = " + variable.labels[values[index]];
  }
  return text;
}

SettingIndex::SettingIndex(const CodedSample& data, VariableSet variables)
    : variables_(std::move(variables)) {
  Values values(data.codes.size());
  for (std::size_t row = 0; row < data.sample->rows(); ++row) {
    for (const int variable : variables_) {
      values[variable] = data.codes[variable][row];
    }
    of_row_.push_back(number(values));
  }
}

std::u32string SettingIndex::key(const Values& values) const {
  std::u32string levels;
  for (const int variable : variables_) {
    levels.push_back(static_cast<char32_t>(values[variable]));
  }
  return levels;
}

int SettingIndex::find(const Values& values) const {
  const auto place = numbers_.find(key(values));
  return place == numbers_.end() ? -1 : place->second;
}

int SettingIndex::number(const Values& values) {
  return numbers_.try_emplace(key(values), count()).first->second;
}

Conditional::Conditional(const CodedSample& data, int variable, VariableSet given)
    : settings(data, std::move(given)),
      width(data.sizes[variable] + 1),
      totals(settings.count()),
      grains(settings.count()) {
  check_size(static_cast<double>(settings.count()) * width, 4 * max_paths, "cells in one table");
  std::vector<double> squares(data.sample->rows());
  for (std::size_t row = 0; row < squares.size(); ++row) {
    cell_of_row.push_back((settings.of_row(row) * width) + data.codes[variable][row]);
    squares[row] = data.sample->weights[row] * data.grains[row];
  }
  weights = tally(data.sample->weights);
  squares = tally(squares);
  for (std::size_t cell = 0; cell < weights.size(); ++cell) {
    if (weights[cell] > 0) {
      totals[cell / width] += weights[cell];
      grains[cell / width] = std::max(grains[cell / width], squares[cell] / weights[cell]);
    }
  }
  sizes = effective_sizes(*data.sample, settings, totals);
}

std::vector<double> Conditional::tally(std::span<const double> row_weights) const {
  std::vector<double> cells(totals.size() * width);
  for (std::size_t row = 0; row < cell_of_row.size(); ++row) {
    cells[cell_of_row[row]] += row_weights[row];
  }
  return cells;
}

}  // namespace acebound::exact
