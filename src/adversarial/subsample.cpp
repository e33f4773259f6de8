#include "adversarial/subsample.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "adversarial/binning.h"
#include "estimate/subgroup.h"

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
  const Eigen::VectorXd weights = picks.total(as_vector(whole.weights));
  // A row counts as the observations whose variance equals its slice's own and that of its draw.
  Eigen::VectorXd variances = as_vector(drawn.exposures);
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    variances[picks.of_row[row]] += whole.weights[row] * whole.weights[row] / whole.counts[row];
  }
  estimate::Flags is_kept = estimate::Flags::Constant(std::ssize(whole.counts), false);
  is_kept(picks.rows) = true;
  rows_ = picks.rows;
  std::ranges::sort(rows_);
  Sample sample = *estimate::on_rows(problem_, is_kept).sample;
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    const int pick = picks.of_row[rows_[index]];
    sample.weights[index] = weights[pick];
    sample.counts[index] = std::max(weights[pick] * weights[pick] / variances[pick], 1.0);
  }
  problem_.sample = std::make_shared<const Sample>(std::move(sample));
  problem_.memo.reset();
}

Query Subsample::restrict(Query query) const {
  if (query.subgroup && !rows_.empty()) {
    const std::vector<bool> all = std::exchange(query.subgroup->has_row, {});
    for (const int row : rows_) {
      query.subgroup->has_row.push_back(all[row]);
    }
  }
  return query;
}

}  // namespace acebound::adversarial
