#include "estimate/learner.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <unordered_map>
#include <utility>

#include "inference/sampling.h"

namespace acebound {
namespace {

constexpr int fold_count = 5;

constexpr std::size_t rows_per_task = 16384;
constexpr double widest_logit = 14;

/// Caps the cost of training: each row is kept with a probability that follows its weight. The
/// result has no variables.
Sample draw_training_rows(const Sample& sample, std::size_t inputs, std::uint64_t seed,
                          std::vector<int>& rows) {
  const double most_training_rows = std::clamp(3e6 / static_cast<double>(inputs + 1), 15e3, 60e3);
  const bool keeps_all = static_cast<double>(sample.rows()) <= most_training_rows;
  std::mt19937_64 random(~seed);
  Sample training;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    const double chance = keeps_all ? 1 : std::min(1.0, most_training_rows * sample.weights[row]);
    if (static_cast<double>(random() >> 11U) * 0x1p-53 >= chance) {
      continue;
    }
    rows.push_back(static_cast<int>(row));
    training.weights.push_back(sample.weights[row] / chance);
    training.counts.push_back(1 / ((chance / sample.counts[row]) + (1 - chance)));
    if (!sample.clusters.empty()) {
      training.clusters.push_back(sample.clusters[row]);
    }
  }
  return training;
}

Eigen::ArrayXf to_floats(const std::vector<double>& values) {
  return Eigen::Map<const Eigen::ArrayXd>(values.data(), std::ssize(values)).cast<float>();
}

}  // namespace

Learner::Learner(const Sample& sample, VariableSet inputs, std::uint64_t seed)
    : sample_(&sample), inputs_(std::move(inputs)) {
  const Sample training = draw_training_rows(sample, inputs_.size(), seed, rows_);
  weights_ = to_floats(training.weights);
  counts_ = to_floats(training.counts);
  assign_folds(training, seed);
  for (const int input : inputs_) {
    const Variable& variable = sample.variables[input];
    const InputFeatures& features = design_.inputs.emplace_back(variable, rows_, training.weights);
    std::ranges::transform(rows_, design_.positions.emplace_back(rows_.size()).begin(),
                           [&](int row) { return features.locate(variable.values[row]); });
  }
  design_.tabulate(std::ssize(rows_));
}

void Learner::assign_folds(const Sample& training, std::uint64_t seed) {
  const Eigen::ArrayXXd split = fold_weights(training, fold_count, seed);
  held_out_ = (split.colwise() / split.rowwise().sum().max(1e-300)).cast<float>();
  if (training.clusters.empty()) {
    return;
  }
  fold_of_cluster_.resize(std::ranges::max(sample_->clusters) + 1);
  std::unordered_map<int, int> renumbered;
  for (Eigen::Index index = 0; index < held_out_.rows(); ++index) {
    const int cluster = training.clusters[index];
    held_out_.row(index).maxCoeff(&fold_of_cluster_[cluster]);
    const int next = static_cast<int>(renumbered.size());
    design_.clusters.push_back(renumbered.try_emplace(cluster, next).first->second);
  }
}

FoldModels Learner::fit(const Eigen::VectorXd& target, Control& control) const {
  const Eigen::ArrayXd values = target(rows_);
  const auto known = values.isFinite().eval();
  FoldModels models;
  if (!known.any()) {
    models.span = {.low = 0, .high = 0};
    return models;
  }
  models.span = {.low = known.select(values, infinity).minCoeff(),
                 .high = known.select(values, -infinity).maxCoeff()};
  if (models.span.width() == 0) {
    return models;
  }
  const Eigen::ArrayXd unit = known.select((values - models.span.low) / models.span.width(), 0);
  const Eigen::ArrayXd weights = known.select(weights_.cast<double>(), 0);
  models.logistic = (unit == 0 || unit == 1).all();
  models.scale = 1;
  if (!models.logistic) {
    models.centre = (weights * unit).sum() / weights.sum();
    models.scale = std::sqrt((weights * (unit - models.centre).square()).sum() / weights.sum());
  }
  models.folds.resize(fold_count);
  control.for_each(fold_count, [&](std::size_t fold) {
    const Eigen::ArrayXf seen = 1 - held_out_.col(static_cast<Eigen::Index>(fold));
    Lesson lesson{.target = ((unit - models.centre) / models.scale).cast<float>(),
                  .weights = weights.cast<float>() * seen,
                  .counts = (counts_ * seen).max(1e-6F),
                  .logistic = models.logistic};
    if (lesson.weights.sum() > 0) {
      models.folds[fold] = fit_series(design_, std::move(lesson), control);
    }
  });
  return models;
}

double Learner::predict_at(const FoldModels& models, int fold,
                           const std::vector<Position>& positions) const {
  const Series& series = models.folds[fold];
  double sum = 0;
  for (std::size_t input = 0; input < series.offsets.size(); ++input) {
    sum += series.offsets[input].size() > 0 ? series.offsets[input][positions[input].knot] : 0;
  }
  for (Eigen::Index term = 0; term < series.coefficients.size(); ++term) {
    double product = series.coefficients[term];
    for (const auto [input, feature] : series.terms[term]) {
      product *= design_.inputs[input].value(feature, positions[input]);
    }
    sum += product;
  }
  const double unit = models.logistic
                          ? 1 / (1 + std::exp(-std::clamp(sum, -widest_logit, widest_logit)))
                          : std::clamp(models.centre + (models.scale * sum), 0.0, 1.0);
  return models.span.low + (unit * models.span.width());
}

Eigen::VectorXd Learner::predict(const FoldModels& models, Control& control,
                                 std::optional<Setting> setting, const Loan& loan) const {
  const std::size_t rows = sample_->rows();
  Eigen::VectorXd result = Eigen::VectorXd::Constant(std::ssize(sample_->counts), models.span.low);
  if (models.folds.empty()) {
    return result;
  }
  const auto predict_row = [&](int row, std::vector<Position>& positions) {
    for (std::size_t input = 0; input < inputs_.size(); ++input) {
      const bool is_set = setting && setting->variable == inputs_[input];
      const int source = contains(loan.variables, inputs_[input]) ? loan.lenders[row] : row;
      positions[input] = design_.inputs[input].locate(
          is_set ? setting->value : sample_->variables[inputs_[input]].values[source]);
    }
    if (!fold_of_cluster_.empty()) {
      return predict_at(models, fold_of_cluster_[sample_->clusters[row]], positions);
    }
    const auto index = std::ranges::lower_bound(rows_, row) - rows_.begin();
    if (index == std::ssize(rows_) || rows_[index] != row) {
      return predict_at(models, row % fold_count, positions);
    }
    double sum = 0;
    double shares = 0;
    for (int fold = 0; fold < fold_count; ++fold) {
      if (const double share = held_out_(index, fold); share > 0) {
        sum += share * predict_at(models, fold, positions);
        shares += share;
      }
    }
    return sum / shares;
  };
  control.for_each((rows + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
    std::vector<Position> positions(inputs_.size());
    const auto end = static_cast<int>(std::min(rows, (task + 1) * rows_per_task));
    for (auto row = static_cast<int>(task * rows_per_task); row < end; ++row) {
      result[row] = predict_row(row, positions);
    }
  });
  return result;
}

Eigen::MatrixXd held_out_means(const Sample& sample, const VariableSet& inputs,
                               const Eigen::MatrixXd& targets, std::uint64_t seed,
                               Control& control) {
  const Learner learner(sample, inputs, seed);
  Eigen::MatrixXd means(targets.rows(), targets.cols());
  for (Eigen::Index column = 0; column < targets.cols(); ++column) {
    means.col(column) = learner.predict(learner.fit(targets.col(column), control), control);
  }
  return means;
}

Eigen::MatrixXd held_out_probabilities(const Sample& sample, const VariableSet& inputs,
                                       const std::vector<int>& classes, int class_count,
                                       std::uint64_t seed, Control& control) {
  const Eigen::Map<const Eigen::ArrayXi> labels(classes.data(), std::ssize(classes));
  Eigen::MatrixXd indicators(labels.size(), class_count == 2 ? 1 : class_count);
  for (int column = 0; column < indicators.cols(); ++column) {
    indicators.col(column) = (labels == column).cast<double>();
  }
  Eigen::ArrayXXd chances = held_out_means(sample, inputs, indicators, seed, control);
  if (class_count == 2) {
    chances.conservativeResize(Eigen::NoChange, 2);
    chances.col(1) = 1 - chances.col(0);
  }
  chances = chances.max(1e-6);
  const Eigen::ArrayXd totals = chances.rowwise().sum();
  return chances.colwise() / totals;
}

}  // namespace acebound
