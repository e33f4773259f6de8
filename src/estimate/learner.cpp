#include "estimate/learner.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <random>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "inference/sampling.h"
#include "support/random.h"

namespace acebound {
namespace {

constexpr double widest_logit = 14;
constexpr int guess_bins = 12;

Eigen::ArrayXf to_floats(const std::vector<double>& values) {
  return Eigen::Map<const Eigen::ArrayXd>(values.data(), std::ssize(values)).cast<float>();
}

template <typename Array>
void mix(std::size_t& key, const Array& array) {
  const std::string_view bytes(reinterpret_cast<const char*>(array.data()),
                               array.size() * sizeof(*array.data()));
  boost::hash_combine(key, std::hash<std::string_view>()(bytes));
}

/// Sums of residuals, and their variances, in groups of rows.
struct Pulls {
  Eigen::ArrayXd sums;
  Eigen::ArrayXd variances;

  template <typename Group>
  [[nodiscard]] Pulls by(int groups, const Group& group_of) const {
    Pulls grouped{.sums = Eigen::ArrayXd::Zero(groups), .variances = Eigen::ArrayXd::Zero(groups)};
    for (Eigen::Index row = 0; row < sums.size(); ++row) {
      grouped.sums[group_of(row)] += sums[row];
      grouped.variances[group_of(row)] += variances[row];
    }
    return grouped;
  }

  /// The squared score of a function of the groups. `floor` keeps one row from deciding.
  [[nodiscard]] double score(const Eigen::ArrayXd& feature, double floor) const {
    return std::pow((feature * sums).sum(), 2) /
           ((feature.square() * variances).sum() + (floor * feature.square().maxCoeff()));
  }
};

}  // namespace

Sample draw_training_rows(const Sample& sample, std::size_t inputs, std::uint64_t seed,
                          std::vector<int>& rows) {
  // The fits' error must go on falling as the intervals narrow.
  const double growth = std::max(std::sqrt(static_cast<double>(sample.rows()) / 5e5), 1.0);
  const double most_training_rows =
      growth * std::clamp(3e6 / static_cast<double>(inputs + 1), 15e3, 60e3);
  const bool keeps_all = static_cast<double>(sample.rows()) <= most_training_rows;
  std::mt19937_64 random(~seed);
  Sample training;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    const double chance = keeps_all ? 1 : std::min(1.0, most_training_rows * sample.weights[row]);
    if (!keeps_all && uniform_draw(random) >= chance) {
      continue;
    }
    rows.push_back(static_cast<int>(row));
    training.weights.push_back(sample.weights[row] / chance);
    training.counts.push_back(1 / ((chance / sample.counts[row]) + (1 - chance)));
    if (!sample.clusters.empty()) {
      training.clusters.push_back(sample.clusters[row]);
    }
    if (!sample.folds.empty()) {
      training.folds.push_back(sample.folds[row]);
    }
  }
  return training;
}

Learner::Learner(const Sample& sample, VariableSet inputs, std::uint64_t seed)
    : sample_(&sample), inputs_(std::move(inputs)) {
  const Sample training = draw_training_rows(sample, inputs_.size(), seed, rows_);
  weights_ = to_floats(training.weights);
  counts_ = to_floats(training.counts);
  assign_folds(training, seed);
  for (const int input : inputs_) {
    const InputFeatures& features = design_.inputs.emplace_back(
        sample.variables[input], rows_, training.weights, design_.positions.emplace_back());
    mix(key_, design_.positions.back());
    boost::hash_combine(key_, input);
    boost::hash_combine(key_, features.knots());
  }
  mix(key_, weights_);
  mix(key_, held_out_);
}

void Learner::assign_folds(const Sample& training, std::uint64_t seed) {
  const Eigen::ArrayXXd split = fold_weights(training, fold_count, seed);
  held_out_ = (split.colwise() / split.rowwise().sum().max(1e-300)).cast<float>();
  fold_of_row_.resize(sample_->rows());
  std::vector<std::uint8_t> fold_of_cluster(
      training.clusters.empty() ? 0 : std::ranges::max(sample_->clusters) + 1);
  std::unordered_map<int, int> renumbered;
  for (std::size_t index = 0; index < training.clusters.size(); ++index) {
    const int cluster = training.clusters[index];
    held_out_.row(static_cast<Eigen::Index>(index)).maxCoeff(&fold_of_cluster[cluster]);
    const int next = static_cast<int>(renumbered.size());
    design_.clusters.push_back(renumbered.try_emplace(cluster, next).first->second);
  }
  if (!sample_->folds.empty()) {
    fold_of_row_ = sample_->folds;
    return;
  }
  for (std::size_t row = 0; row < fold_of_row_.size(); ++row) {
    fold_of_row_[row] = fold_of_cluster.empty() ? static_cast<std::uint8_t>(row % fold_count)
                                                : fold_of_cluster[sample_->clusters[row]];
  }
  for (Eigen::Index index = 0; fold_of_cluster.empty() && index < held_out_.rows(); ++index) {
    std::uint8_t fold = 0;
    fold_of_row_[rows_[index]] =
        held_out_.row(index).maxCoeff(&fold) == 1 ? fold : std::uint8_t{fold_count};
  }
}

Eigen::ArrayXd Learner::in_training(const std::function<double(Eigen::Index)>& values) const {
  Eigen::ArrayXd result(rows_.size());
  std::ranges::transform(rows_, result.begin(), std::cref(values));
  return result;
}

std::size_t Learner::key(const Eigen::ArrayXd& target) const {
  std::size_t key = key_;
  mix(key, target);
  return key;
}

FoldModels Learner::fit(const Eigen::ArrayXXd& target, Control& control) const {
  const auto known = target.isFinite().eval();
  FoldModels models;
  if (!known.any()) {
    models.span = {.low = 0, .high = 0};
    return models;
  }
  models.span = {.low = known.select(target, infinity).minCoeff(),
                 .high = known.select(target, -infinity).maxCoeff()};
  if (models.span.width() == 0) {
    return models;
  }
  const Eigen::ArrayXXd unit = known.select((target - models.span.low) / models.span.width(), 0);
  const Eigen::ArrayXXd weights =
      known.select(weights_.cast<double>().replicate(1, target.cols()), 0);
  models.logistic = (unit == 0 || unit == 1).all();
  models.scale = 1;
  if (!models.logistic) {
    models.centre = (weights * unit).sum() / weights.sum();
    models.scale = std::sqrt((weights * (unit - models.centre).square()).sum() / weights.sum());
  }
  models.folds.resize(fold_count);
  const FeatureTable table(design_, std::ssize(rows_));
  control.for_each(fold_count, [&](std::size_t fold) {
    const Eigen::ArrayXf seen = 1 - held_out_.col(static_cast<Eigen::Index>(fold));
    const Eigen::Index own = static_cast<Eigen::Index>(fold) % target.cols();
    Lesson lesson{.target = ((unit.col(own) - models.centre) / models.scale).cast<float>(),
                  .weights = weights.col(own).cast<float>() * seen,
                  .counts = (counts_ * seen).max(1e-6F),
                  .logistic = models.logistic};
    if (lesson.weights.sum() > 0) {
      models.folds[fold] = fit_series(design_, table, std::move(lesson), control);
    }
  });
  return models;
}

double Learner::predict_at(const FoldModels& models, int fold,
                           std::span<const Position> positions) const {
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

double Learner::predict_row(const FoldModels& models, int row,
                            std::span<const Position> positions) const {
  if (fold_of_row_[row] < fold_count) {
    return predict_at(models, fold_of_row_[row], positions);
  }
  const auto index = std::ranges::lower_bound(rows_, row) - rows_.begin();
  double sum = 0;
  double shares = 0;
  for (int fold = 0; fold < fold_count; ++fold) {
    if (const double share = held_out_(index, fold); share > 0) {
      sum += share * predict_at(models, fold, positions);
      shares += share;
    }
  }
  return sum / shares;
}

std::function<double(Eigen::Index)> Learner::predictor(std::shared_ptr<const FoldModels> models,
                                                       std::optional<Setting> setting,
                                                       const Loan* loan) const {
  if (models->folds.empty()) {
    return [value = models->span.low](Eigen::Index) { return value; };
  }
  struct Source {
    const double* values = nullptr;  ///< null for an input held at `held`
    const int* lenders = nullptr;
    Position held;
  };
  std::vector<Source> sources(inputs_.size());
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    if (setting && setting->variable == inputs_[input]) {
      sources[input].held = design_.inputs[input].locate(setting->value);
      continue;
    }
    sources[input].values = sample_->variables[inputs_[input]].values.data();
    if (loan != nullptr && contains(loan->variables, inputs_[input])) {
      sources[input].lenders = loan->lenders.data();
    }
  }
  constexpr Eigen::Index lookahead = 8;
  const Eigen::Index last_row = std::ssize(fold_of_row_) - 1;
  return [this, models = std::move(models), sources, last_row](Eigen::Index row) {
    boost::container::small_vector<Position, 64> positions(sources.size(),
                                                           boost::container::default_init);
    for (std::size_t input = 0; input < sources.size(); ++input) {
      const auto& [values, lenders, held] = sources[input];
      if (lenders != nullptr) {
        __builtin_prefetch(values + lenders[std::min(row + lookahead, last_row)]);
      }
      positions[input] =
          values == nullptr
              ? held
              : design_.inputs[input].locate(values[lenders == nullptr ? row : lenders[row]]);
    }
    return predict_row(*models, static_cast<int>(row), {positions.data(), positions.size()});
  };
}

bool Learner::is_explained(const Eigen::ArrayXd& target, const Eigen::ArrayXd& guess,
                           const Eigen::ArrayXd& variance) const {
  const Eigen::ArrayXd weights = target.isNaN().select(0, weights_.cast<double>());
  Pulls rows{.sums = (weights > 0).select(weights * (target - guess), 0),
             .variances = weights.square() / counts_.cast<double>() * variance};
  const Eigen::ArrayXd squares = rows.sums.square();
  if (!(squares.sum() > 0)) {
    return true;
  }
  rows.variances *= squares.sum() / rows.variances.sum();
  const double floor = squares.square().sum() / squares.sum();
  const double top = guess.maxCoeff();
  const Pulls levels = rows.by(guess_bins, [&](Eigen::Index row) {
    return static_cast<int>(std::sqrt(guess[row] / top) * (guess_bins - 1e-6));
  });
  double worst = (levels.sums.square() / (levels.variances + floor)).maxCoeff();
  double tests = guess_bins;
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    const InputFeatures& features = design_.inputs[input];
    if (features.offsets() > 0) {
      return false;  // no feature tells its many categories apart
    }
    const Pulls knots = rows.by(
        features.knots(), [&](Eigen::Index row) { return design_.positions[input][row].knot; });
    for (int feature = 0; feature < features.size(); ++feature, ++tests) {
      const Eigen::ArrayXd values =
          Eigen::ArrayXd::NullaryExpr(features.knots(), [&](Eigen::Index knot) {
            return features.value(feature, {.knot = static_cast<int>(knot)});
          });
      worst = std::max(worst, knots.score(values, floor));
    }
  }
  return worst < (2 * std::log(tests)) + 3;
}

namespace {

/// A column of predictions for each of `count` targets, which `target` gives for training.
Eigen::MatrixXd fit_each(const Sample& sample, const Learner& learner, Eigen::Index count,
                         const std::function<Eigen::ArrayXXd(Eigen::Index)>& target,
                         Control& control) {
  Eigen::MatrixXd means(std::ssize(sample.counts), count);
  control.for_each(count, [&](std::size_t task) {
    const auto column = static_cast<Eigen::Index>(task);
    auto models = std::make_shared<const FoldModels>(learner.fit(target(column), control));
    means.col(column) =
        tabulated<double>(sample.rows(), learner.predictor(std::move(models)), control);
  });
  return means;
}

}  // namespace

Eigen::MatrixXd held_out_means(const Sample& sample, const VariableSet& inputs,
                               const Eigen::MatrixXd& targets, std::uint64_t seed,
                               Control& control) {
  const Learner learner(sample, inputs, seed);
  return fit_each(
      sample, learner, targets.cols(),
      [&](Eigen::Index column) { return learner.in_training(targets.col(column)); }, control);
}

Eigen::MatrixXd held_out_probabilities(const Sample& sample, const VariableSet& inputs,
                                       const std::vector<int>& classes, int class_count,
                                       std::uint64_t seed, Control& control) {
  const Learner learner(sample, inputs, seed);
  const auto labels = Eigen::Map<const Eigen::ArrayXi>(classes.data(), std::ssize(classes))
                          .reshaped(std::ssize(sample.counts), Eigen::AutoSize);
  const Eigen::ArrayXXi trained = labels(learner.training_rows(), Eigen::seqN(0, labels.cols()));
  Eigen::ArrayXXd chances = fit_each(
      sample, learner, class_count == 2 ? 1 : class_count,
      [&](Eigen::Index column) -> Eigen::ArrayXXd {
        return (trained == static_cast<int>(column)).cast<double>();
      },
      control);
  if (class_count == 2) {
    chances.conservativeResize(Eigen::NoChange, 2);
    chances.col(1) = 1 - chances.col(0);
  }
  chances = chances.max(1e-6);
  const Eigen::ArrayXd totals = chances.rowwise().sum();
  return chances.colwise() / totals;
}

}  // namespace acebound
