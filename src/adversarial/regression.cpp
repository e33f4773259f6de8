#include "adversarial/regression.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "adversarial/algebra.h"
#include "adversarial/anchors.h"
#include "inference/sampling.h"
#include "support/dense.h"

namespace acebound::adversarial {
namespace {

/// Hidden units held at once; small enough to stay in the cache.
constexpr double batch_units = 1e5;
constexpr double max_kept_numbers = 2.5e7;
constexpr double degrees_per_moment = 20;

}  // namespace

Regression::Regression(const Problem& problem, VariableSet variables, Network network,
                       std::optional<Network> instruments, Targets targets,
                       std::span<const double> weights, Control& control)
    : sample_(problem.sample),
      variables_(std::move(variables)),
      network_(std::move(network)),
      instruments_(std::move(instruments)),
      targets_(std::move(targets)) {
  // With x the hidden units, z the instruments' units and y the targets.
  at::Tensor zz = at::zeros({}, at::kDouble);
  at::Tensor zx = zz;
  at::Tensor xx = zz;
  at::Tensor zy = zz;
  double yy = 0;
  for_each_batch(weights, control, [&](const Batch& batch) {
    const at::Tensor mass = gather(weights, batch.rows).unsqueeze(1);
    const at::Tensor weighted = (batch.probes * mass).t();
    zz = zz + weighted.mm(batch.probes);
    zy = zy + weighted.mm(batch.targets);
    yy += (batch.targets.square() * mass).sum().item<double>();
    if (instruments_) {
      zx = zx + weighted.mm(batch.hidden);
      xx = xx + (batch.hidden * mass).t().mm(batch.hidden);
    }
  });

  error_scale_ = yy > 0 ? std::sqrt(yy) : 1;

  // The ridge is a millionth of one observation: it shows only where there are no data.
  const double size = sample_->effective_size();
  const double ridge = std::max(1e-6 / size, 1e-12);
  whitening_ = to_tensor(whitening_of(to_matrix(zz), ridge));
  at::Tensor sensitivity = whitening_.mm(whitening_.t());
  if (instruments_) {
    const at::Tensor first_stage = sensitivity.mm(zx);
    const at::Tensor explained = zx.t().mm(first_stage);
    const at::Tensor root = to_tensor(whitening_of(to_matrix(explained), ridge));
    sensitivity = first_stage.mm(root).mm(root.t());
    whitening_ = to_tensor(whitening_of(to_matrix(xx), ridge));
    const double unexplained =
        -least_eigenvalue(to_matrix(whitening_.t().mm(explained - xx).mm(whitening_)));
    const double spare = std::max(instruments_->width() - network_.width(), 0.0);
    strength_ = unexplained > 0 ? size * (1 - unexplained) / unexplained / (spare + 1) : infinity;
  }
  output_weights_ = sensitivity.t().mm(zy);
  sensitivity_ = to_matrix(sensitivity);
  // Where the ridge is at its floor, an empty cell must still count as less than one observation.
  whitening_ = whitening_ / std::sqrt(std::min(size, 1e-6 / ridge));
  if (!instruments_) {
    mean_squared_error_ = std::max(yy - (output_weights_ * zy).sum().item<double>(), 0.0);
  }
}

void Regression::for_each_batch(std::span<const double> weights, Control& control,
                                const std::function<void(const Batch&)>& visit) const {
  const auto batch_rows = static_cast<std::size_t>(std::max(batch_units / network_.width(), 512.0));
  std::vector<int> rows;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] > 0) {
      rows.push_back(static_cast<int>(row));
    }
    if (rows.size() == batch_rows || (row + 1 == weights.size() && !rows.empty())) {
      control.checkpoint();
      const Values values = observe(*sample_, variables_, rows);
      const at::Tensor hidden = network_.hidden(values);
      visit({.rows = rows,
             .hidden = hidden,
             .probes = instruments_ ? instruments_->hidden(values) : hidden,
             .targets = targets_(rows)});
      rows.clear();
    }
  }
}

at::Tensor Regression::residuals(const Batch& batch) const {
  return batch.targets - batch.hidden.mm(output_weights_);
}

std::vector<double> Regression::residuals(Control& control) const {
  Eigen::VectorXd all = Eigen::VectorXd::Zero(std::ssize(sample_->weights));
  for_each_batch(sample_->weights, control,
                 [&](const Batch& batch) { all(batch.rows) = to_matrix(residuals(batch)).col(0); });
  return {all.begin(), all.end()};
}

at::Tensor Regression::leverage(const at::Tensor& hidden) const {
  return at::matmul(hidden.detach(), whitening_).square_().sum(-1);
}

void Regression::find_errors(Control& control, const std::function<void(Errors)>& take) const {
  for_each_batch(sample_->weights, control, [&](const Batch& batch) {
    const at::Tensor errors = residuals(batch);
    take({.rows = {batch.rows.begin(), batch.rows.end()},
          .probes = to_matrix(batch.probes).cast<float>(),
          .errors = (to_matrix(errors) / error_scale_).cast<float>(),
          .absorbed = to_matrix(leverage(batch.hidden).clamp_max(1)).cast<float>(),
          .pooled = to_matrix(
              (errors * gather(sample_->weights, batch.rows).unsqueeze(1)).t().mm(errors))});
  });
}

bool Regression::keep_errors(Control& control) const {
  if (static_cast<double>(sample_->rows() * (sensitivity_.rows() + output_weights_.size(1))) >
      max_kept_numbers) {
    return false;
  }
  if (const std::scoped_lock lock(errors_mutex_); errors_.empty()) {
    std::vector<Errors> all;
    find_errors(control, [&](Errors part) { all.push_back(std::move(part)); });
    errors_ = std::move(all);
  }
  return true;
}

Influence Regression::influence(const Eigen::MatrixXd& gradient, Control& control) const {
  Eigen::MatrixXd direction = sensitivity_ * gradient;
  // Single precision is enough for a standard error, once the numbers are in scale.
  const double scale = std::max(direction.cwiseAbs().maxCoeff(), 1e-300);
  const Eigen::MatrixXf scaled = (direction / scale).cast<float>();
  Influence influence{.by_row = Eigen::VectorXd::Zero(std::ssize(sample_->weights))};
  Eigen::MatrixXd pooled = Eigen::MatrixXd::Zero(direction.cols(), direction.cols());
  Eigen::MatrixXd exposure = pooled;
  double largest = 0;
  const auto add = [&](const Errors& part) {
    const Eigen::MatrixXf pull = part.probes * scaled;
    influence.by_row(part.rows) =
        pull.cwiseProduct(part.errors).rowwise().sum().cast<double>() * (scale * error_scale_);
    const Eigen::ArrayXd mass = as_vector(sample_->weights)(part.rows);
    const Eigen::ArrayXd each = mass / as_vector(sample_->counts)(part.rows).array();
    const Eigen::VectorXf exposed =
        (mass * each / each.maxCoeff()).cast<float>() * part.absorbed.array();
    pooled += part.pooled;
    exposure += cross_products(Columns<float>(exposed.asDiagonal() * pull), Columns<float>(pull),
                               Entries::symmetric) *
                (scale * scale * each.maxCoeff());
    Eigen::ArrayXf span = pull.rowwise().maxCoeff();
    if (pull.cols() > 1) {
      span -= pull.rowwise().minCoeff().array();
    }
    largest = std::max(largest, scale * (span.abs().cast<double>() * each).maxCoeff());
  };
  if (keep_errors(control)) {
    std::ranges::for_each(errors_, add);
  } else {
    find_errors(control, add);
  }
  const double size = sample_->effective_size();
  pooled = pooled * size / std::max(size - network_.width(), 1.0);
  influence.hidden_variance = pooled.cwiseProduct(exposure).sum();
  // A share can change by 1; a value is taken to change by two standard deviations.
  influence.largest_step = largest * (pooled.size() > 1 ? 1 : 2 * std::sqrt(pooled(0, 0)));
  return influence;
}

FitTest Regression::overidentification(Control& control) const {
  const double spare = instruments_ ? instruments_->width() - network_.width() : 0;
  // With few clusters the moments' covariance is too rough to invert.
  if (spare <= 0 || error_degrees(*sample_) < degrees_per_moment * instruments_->width()) {
    return {};
  }
  Eigen::MatrixXd moments = Eigen::MatrixXd::Zero(std::ssize(sample_->weights),
                                                  static_cast<Eigen::Index>(instruments_->width()));
  for_each_batch(sample_->weights, control, [&](const Batch& batch) {
    moments(batch.rows, Eigen::seqN(0, moments.cols())) =
        to_matrix(batch.probes * residuals(batch));
  });
  const Eigen::MatrixXd covariance = covariance_of_means(*sample_, moments);
  const at::Tensor root = to_tensor(whitening_of(covariance, 1e-12 * covariance.trace()));
  // The statistic is taken at the efficient weights: remove what a change of weights could absorb.
  at::Tensor means = at::zeros({}, at::kDouble);
  at::Tensor slopes = means;
  for_each_batch(sample_->weights, control, [&](const Batch& batch) {
    const at::Tensor weighted =
        (batch.probes * gather(sample_->weights, batch.rows).unsqueeze(1)).mm(root).t();
    means = means + weighted.mm(residuals(batch));
    slopes = slopes + weighted.mm(batch.hidden);
  });
  const Eigen::MatrixXd gram = to_matrix(slopes.t().mm(slopes));
  const at::Tensor absorbed =
      to_tensor(whitening_of(gram, 1e-12 * gram.trace())).t().mm(slopes.t().mm(means));
  const double statistic = (means.square().sum() - absorbed.square().sum()).item<double>();
  return {
      .statistic = statistic, .p_value = chi_square_upper_tail(statistic, spare), .constraint = {}};
}

}  // namespace acebound::adversarial
