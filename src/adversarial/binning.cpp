#include "adversarial/binning.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <ranges>
#include <utility>

#include "support/random.h"

namespace acebound::adversarial {
namespace {

constexpr double max_bins = 256;
constexpr double least_binned_columns = 2;
constexpr std::size_t max_binned_covariates = 4;
constexpr double max_covariate_cells = 2000;

/// Splits rows by everything discrete that the generator or the critic reads.
Groups discrete_cells(const Generator& generator, const Critic& critic, VariableSet variables) {
  const Problem& problem = generator.model().problem();
  const Objective& objective = generator.objective();
  const bool reads_dose =
      contains(variables, problem.treatment) && !problem.variable(problem.treatment).is_discrete();
  std::erase_if(variables, [&](int index) { return !problem.variable(index).is_discrete(); });
  Groups groups(problem.sample->rows());
  groups.refine(*problem.sample, variables);
  for (const Comparison* comparison : critic.comparisons()) {
    groups.refine(comparison->strata.count,
                  [&](std::size_t row) { return comparison->strata.of_row[row]; });
    groups.refine(comparison->levels + 1,
                  [&](std::size_t row) { return comparison->level[row] + 1; });
  }
  critic.products().refine(groups);
  if (!objective.emphasis.empty()) {
    groups.refine(2, [&](std::size_t row) { return objective.emphasis[row] > 0 ? 1 : 0; });
  }
  if (reads_dose) {
    const std::vector<double>& taken = problem.variable(problem.treatment).values;
    groups.refine(3, [&](std::size_t row) {
      return taken[row] == objective.to ? 1 : 2 * static_cast<int>(taken[row] == objective.from);
    });
  }
  return groups;
}

/// Each row's distance from the guide for its own treatment; empty if there are no such guides.
std::vector<double> own_residuals(const Model& model) {
  const Problem& problem = model.problem();
  const std::vector<double>& taken = problem.variable(problem.treatment).values;
  std::vector<double> residuals;
  for (const Guide& guide : model.guides()) {
    for (std::size_t row = 0; guide.treatment && row < taken.size(); ++row) {
      residuals.resize(taken.size());
      if (taken[row] == guide.treatment) {
        residuals[row] = problem.variable(guide.variable()).values[row] - guide.centres[row];
      }
    }
  }
  return residuals;
}

}  // namespace

Binning::Binning(const Generator& generator, const Critic& critic) : generator_(&generator) {
  const Model& model = generator.model();
  const Problem& problem = model.problem();
  // Many covariates cannot be binned; each anchor's own values then stand for its group's.
  const bool skips_covariates = model.covariates().size() > max_binned_covariates &&
                                setting_count(problem, model.covariates()) > max_covariate_cells;
  const VariableSet read =
      unite(model.anchored(), skips_covariates ? VariableSet() : model.covariates());
  cells_ = discrete_cells(generator, critic, read);
  std::vector<double> residuals = critic.size() > 0 ? own_residuals(model) : std::vector<double>();
  const bool has_residuals = !residuals.empty();
  if (has_residuals) {
    columns_.push_back(oriented(std::move(residuals)));
  }
  const auto add_continuous = [&](const VariableSet& variables) {
    for (const int index : variables | std::views::reverse) {
      // Beside a residual, the value matters only near the ends of its range.
      if (!problem.variable(index).is_discrete() && (!has_residuals || index != problem.outcome)) {
        columns_.push_back(oriented(problem.variable(index).values));
      }
    }
  };
  const VariableSet responding =
      intersect(model.anchored(), problem.diagram.descendants({problem.treatment}));
  add_continuous(responding);
  for (const Comparison* comparison : critic.comparisons()) {
    if (comparison->propensity.size() > 0) {
      std::vector<double>& own = columns_.emplace_back();
      for (const int level : comparison->level) {
        own.push_back(level < 0 ? 1 : comparison->propensity(std::ssize(own), level));
      }
    }
  }
  add_continuous(subtract(read, responding));
  is_table_ = columns_.empty() && !skips_covariates;
}

Anchors Binning::exact(std::span<const double> weights) const {
  if (is_table_) {
    return choose_anchors(cells_, weights, {});
  }
  Groups apart(weights.size());
  std::ranges::iota(apart.of_row, 0);
  apart.count = static_cast<int>(weights.size());
  return choose_anchors(apart, weights, {});
}

Groups Binning::bins(double count, double least_in_cell, const Anchors* coarser) const {
  Groups groups = cells_;
  if (coarser != nullptr) {
    groups.of_row = coarser->of_row;
    groups.count = static_cast<int>(coarser->rows.size());
  }
  const double in_cell = std::max(count / cells_.count, least_in_cell);
  // Even halving each of many columns would leave almost every row in a bin of its own.
  const double binned = std::min(std::max(std::ceil(std::log2(in_cell)), least_binned_columns),
                                 static_cast<double>(columns_.size()));
  const int bins = static_cast<int>(
      std::clamp(std::round(std::pow(in_cell, 1 / std::max(binned, 1.0))), 2.0, max_bins));
  for (const std::vector<double>& column :
       std::span(columns_).first(static_cast<std::size_t>(binned))) {
    const std::vector<double> edges =
        Spread(column, generator_->model().sample().weights, 4096).knots(bins + 1);
    groups.refine(bins + 1, [&](std::size_t row) {
      return std::isnan(column[row]) ? bins : mix_between(edges, column[row]).left;
    });
  }
  return groups;
}

Anchors Binning::central(double count, double least_in_cell) const {
  return choose_anchors(bins(count, least_in_cell, nullptr), generator_->model().sample().weights,
                        {columns_.begin(), columns_.end()});
}

RowSample sample_rows(const Groups& bins, std::span<const double> weights, double count,
                      double least) {
  std::vector<std::vector<int>> members(bins.count);
  for (int row = 0; row < std::ssize(weights); ++row) {
    members[bins.of_row[row]].push_back(row);
  }
  const auto total = [&](std::span<const int> rows) { return as_vector(weights)(rows).sum(); };
  std::mt19937_64 random(
      fold_seed);  // NOLINT(bugprone-random-generator-seed,cert-msc*): as the folds
  RowSample sample;
  sample.anchors.of_row.resize(weights.size());
  for (int bin = 0; bin < bins.count; ++bin) {
    const std::span<const int> rows = members[bin];
    const auto slices =
        std::min(static_cast<std::size_t>(std::lround(std::max({count * total(rows), least, 1.0}))),
                 rows.size());
    for (std::size_t index = 0; index < slices; ++index) {
      const std::size_t start = index * rows.size() / slices;
      const auto slice = rows.subspan(start, ((index + 1) * rows.size() / slices) - start);
      const double mass = total(slice);
      double left = uniform_draw(random) * mass;
      const auto pick = std::find_if(slice.begin(), slice.end() - 1,
                                     [&](int row) { return (left -= weights[row]) < 0; });
      for (const int row : slice) {
        sample.anchors.of_row[row] = static_cast<int>(sample.anchors.rows.size());
      }
      sample.anchors.rows.push_back(*pick);
      sample.bins.push_back(bin);
      sample.exposures.push_back(
          std::max((mass * mass) - as_vector(weights)(slice).squaredNorm(), 0.0));
    }
  }
  return sample;
}

double RowSample::added_variance(const Eigen::Ref<const Eigen::VectorXd>& scores) const {
  double variance = 0;
  for (std::size_t anchor = 0; anchor < bins.size(); ++anchor) {
    const std::size_t neighbour =
        anchor > 0 && bins[anchor - 1] == bins[anchor] ? anchor - 1 : anchor + 1;
    if (neighbour < bins.size() && bins[neighbour] == bins[anchor]) {
      const double step =
          scores[static_cast<Eigen::Index>(anchor)] - scores[static_cast<Eigen::Index>(neighbour)];
      variance += exposures[anchor] * step * step / 2;
    }
  }
  return variance;
}

}  // namespace acebound::adversarial
