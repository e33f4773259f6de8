#include "adversarial/subsample.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "adversarial/binning.h"
#include "estimate/subgroup.h"
#include "inference/sampling.h"
#include "support/random.h"

namespace acebound::adversarial {
namespace {

constexpr double kept_rows = 200000;
/// The share of those that the rare cells may take between them, beyond their own.
constexpr double rare_share = 0.25;

}  // namespace

bool Subsample::is_needed(const Problem& problem) {
  return static_cast<double>(problem.sample->rows()) > (1 + rare_share) * kept_rows;
}

Subsample::Subsample(Problem problem, const std::optional<Subgroup>& subgroup)
    : problem_(std::move(problem)) {
  if (is_needed(problem_)) {
    thin_rows(subgroup);
  }
  deal_folds();
}

void Subsample::thin_rows(const std::optional<Subgroup>& subgroup) {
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
  const Eigen::VectorXd weights = picks.total(as_vector(whole.weights));
  // A row counts as the observations whose variance equals its slice's own and that of its draw.
  Eigen::VectorXd variances = as_vector(drawn.exposures);
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    variances[picks.of_row[row]] += whole.weights[row] * whole.weights[row] / whole.counts[row];
  }
  rows_ = picks.rows;
  std::ranges::sort(rows_);
  Sample sample = estimate::pick_rows(whole, rows_);
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const int pick = picks.of_row[rows_[index]];
    sample.weights[index] = weights[pick];
    sample.counts[index] = std::max(weights[pick] * weights[pick] / variances[pick], 1.0);
  }
  problem_.sample = std::make_shared<const Sample>(std::move(sample));
  problem_.memo.reset();
}

/// Instruments and covariates are binned by held-out predictions, which differ from fold to fold.
/// Equal observations that stayed one row would share a bin because they share a treatment and an
/// outcome, and the bins would seem to move both.
void Subsample::deal_folds() {
  const Sample& merged = *problem_.sample;
  const Eigen::MatrixXd split = fold_weights(merged, fold_count, fold_seed);
  std::vector<int> sources;
  std::vector<std::uint8_t> folds;
  for (int row = 0; row < split.rows(); ++row) {
    for (std::uint8_t fold = 0; fold < fold_count; ++fold) {
      if (split(row, fold) > 0) {
        sources.push_back(row);
        folds.push_back(fold);
      }
    }
  }
  Sample dealt = estimate::pick_rows(merged, sources);
  for (std::size_t index = 0; index < sources.size(); ++index) {
    int& source = sources[index];
    dealt.weights[index] = split(source, folds[index]);
    const double whole = std::floor(merged.counts[source]);
    const double taken = std::round(whole * dealt.weights[index] / merged.weights[source]);
    dealt.counts[index] = taken * (merged.counts[source] / whole);
    source = rows_.empty() ? source : rows_[source];
  }
  dealt.folds = std::move(folds);
  rows_ = std::move(sources);
  problem_.sample = std::make_shared<const Sample>(std::move(dealt));
}

Query Subsample::restrict(Query query) const {
  if (query.subgroup) {
    const std::vector<bool> all = std::exchange(query.subgroup->has_row, {});
    for (const int row : rows_) {
      query.subgroup->has_row.push_back(all[row]);
    }
  }
  return query;
}

}  // namespace acebound::adversarial
