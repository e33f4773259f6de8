#include "adversarial/subsample.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "adversarial/binning.h"

namespace acebound::adversarial {
namespace {

constexpr double kept_rows = 200000;
/// The share of those that the rare cells may take between them, beyond their own.
constexpr double rare_share = 0.25;

template <typename Values>
Values at_rows(const Values& values, const std::vector<int>& rows) {
  Values kept;
  kept.reserve(rows.size());
  std::ranges::transform(rows, std::back_inserter(kept), [&](int row) { return values[row]; });
  return kept;
}

}  // namespace

bool Subsample::is_needed(const Problem& problem) {
  return static_cast<double>(problem.sample->rows()) > (1 + rare_share) * kept_rows;
}

Subsample::Subsample(Problem problem, const std::optional<Subgroup>& subgroup)
    : problem_(std::move(problem)) {
  if (!is_needed(problem_)) {
    return;
  }
  const Sample& whole = *problem_.sample;
  Groups cells(whole.rows());
  if (problem_.variable(problem_.treatment).is_discrete()) {
    cells.refine(whole, {problem_.treatment});
  }
  if (subgroup) {
    cells.refine(2, [&](std::size_t row) { return subgroup->has_row[row] ? 1 : 0; });
  }
  const RowSample drawn =
      sample_rows(cells, whole.weights, kept_rows, rare_share * kept_rows / cells.count);
  const Anchors& picks = drawn.anchors;
  rows_ = picks.rows;

  Sample sample;
  for (const Variable& variable : whole.variables) {
    sample.variables.push_back({.name = variable.name,
                                .type = variable.type,
                                .values = at_rows(variable.values, rows_),
                                .levels = variable.levels,
                                .labels = variable.labels});
  }
  const Eigen::VectorXd weights = picks.total(as_vector(whole.weights));
  sample.weights.assign(weights.begin(), weights.end());
  // A row counts as the observations whose variance equals its slice's own and that of its draw.
  Eigen::VectorXd variances = as_vector(drawn.exposures);
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    variances[picks.of_row[row]] += whole.weights[row] * whole.weights[row] / whole.counts[row];
  }
  const Eigen::VectorXd counts = weights.cwiseAbs2().cwiseQuotient(variances).cwiseMax(1);
  sample.counts.assign(counts.begin(), counts.end());
  if (!whole.clusters.empty()) {
    Groups clusters(rows_.size());
    clusters.refine(std::ranges::max(whole.clusters) + 1,
                    [&](std::size_t index) { return whole.clusters[rows_[index]]; });
    sample.clusters = std::move(clusters.of_row);
  }
  problem_.sample = std::make_shared<const Sample>(std::move(sample));
  problem_.memo.reset();
}

Query Subsample::restrict(Query query) const {
  if (query.subgroup && !rows_.empty()) {
    query.subgroup->has_row = at_rows(query.subgroup->has_row, rows_);
  }
  return query;
}

}  // namespace acebound::adversarial
