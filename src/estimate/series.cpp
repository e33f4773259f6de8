#include "estimate/series.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "estimate/algebra.h"
#include "estimate/candidates.h"
#include "support/dense.h"

namespace acebound {
namespace {

constexpr int most_rounds = 8;
constexpr std::size_t most_added_terms = 100;
/// Keeps logistic coefficients finite where the inputs separate the classes.
constexpr double logistic_ridge = 0.01;

Eigen::MatrixXf pick(const Eigen::MatrixXf& columns, const std::vector<int>& chosen) {
  Eigen::MatrixXf picked(columns.rows(), std::ssize(chosen));
  for (Eigen::Index index = 0; index < picked.cols(); ++index) {
    picked.col(index) = columns.col(chosen[index]);
  }
  return picked;
}

class SeriesFitter {
 public:
  SeriesFitter(const Design& design, const FeatureTable& table, Lesson lesson)
      : design_(design), table_(table), lesson_(std::move(lesson)) {
    Eigen::ArrayXf& weights = lesson_.weights;
    weights /= weights.sum();
    weights /= (weights.square() / lesson_.counts).sum();
    std::vector<Term> linear = {{}};
    for (const Factor& factor : table.factors) {
      if (factor.feature < design.inputs[factor.input].always_used()) {
        linear.push_back({factor});
      }
    }
    append(linear, term_columns(design, table, linear));
    offset_ = Eigen::ArrayXf::Zero(weights.size());
    for (const InputFeatures& input : design.inputs) {
      series_.offsets.emplace_back(Eigen::ArrayXf::Zero(input.offsets()));
    }
    if (lesson_.logistic) {
      const double ones = (weights * lesson_.target).sum();
      series_.coefficients[0] = std::log((ones + 0.5) / (weights.sum() - ones + 0.5));
    }
  }

  Series fit(Control& control) {
    const std::size_t most_terms = series_.terms.size() + most_added_terms;
    refit();
    for (int round = 0; round < most_rounds && series_.terms.size() < most_terms; ++round) {
      control.checkpoint();
      const Candidates candidates(design_, table_, series_, score_, lesson_.counts);
      if (!admit(candidates.near()) && !admit(candidates.distant())) {
        break;
      }
      refit();
    }
    weigh_evidence();
    refit();
    return series_;
  }

 private:
  void append(const std::vector<Term>& terms, const Eigen::MatrixXf& columns) {
    series_.terms.insert(series_.terms.end(), terms.begin(), terms.end());
    const Eigen::Index size = std::ssize(series_.terms);
    columns_.conservativeResize(columns.rows(), size);
    columns_.rightCols(columns.cols()) = columns;
    series_.coefficients.conservativeResizeLike(Eigen::VectorXd::Zero(size));
    penalty_ = Eigen::VectorXd::Constant(size, lesson_.logistic ? logistic_ridge : 0);
    information_.resize(0, 0);
  }

  [[nodiscard]] Eigen::MatrixXd inner_products(const Eigen::MatrixXf& left,
                                               const Eigen::MatrixXf& right) const {
    const Eigen::MatrixXf weighted = curvature_.matrix().asDiagonal() * right;
    return cross_products(left, weighted, &left == &right ? Entries::symmetric : Entries::all);
  }

  /// Updates each row's score and curvature, and returns the loss.
  double assess() {
    Eigen::ArrayXf fitted = columns_ * series_.coefficients.cast<float>();
    fitted += offset_;
    const double prior = series_.coefficients.cwiseAbs2().dot(penalty_) / 2;
    if (!lesson_.logistic) {
      curvature_ = lesson_.weights;
      score_ = lesson_.weights * (lesson_.target - fitted);
      return prior + ((score_ * (lesson_.target - fitted)).sum() / 2);
    }
    // The clamp keeps the arithmetic clear of denormal numbers.
    const Eigen::ArrayXf odds = (-fitted.abs().min(16.0F)).exp();
    const Eigen::ArrayXf loss = fitted.max(0.0F) - lesson_.target * fitted + (1 + odds).log();
    curvature_ = lesson_.weights * odds / (1 + odds).square();
    fitted = 0.5F + fitted.sign() * (1 / (1 + odds) - 0.5F);
    score_ = lesson_.weights * (lesson_.target - fitted);
    return prior + (lesson_.weights * loss).cast<double>().sum();
  }

  [[nodiscard]] Eigen::VectorXd gradient(const Eigen::MatrixXf& columns) const {
    return cross_products(columns, Columns<float>(score_.matrix()));
  }

  /// The small ridge covers collinear terms and single precision.
  [[nodiscard]] Eigen::MatrixXd covariance() const {
    Eigen::MatrixXd precision = information_;
    precision.diagonal() += penalty_ + 1e-5 * information_.diagonal();
    return inverse(precision);
  }

  /// Shrinks each category's mean residual less than their spread suggests, since bias costs a
  /// doubly robust estimate more than noise does. Noisy odds do cost it, through their inverse.
  void update_offsets(int input) {
    Eigen::ArrayXf& offsets = series_.offsets[input];
    const std::vector<Position>& positions = design_.positions[input];
    Eigen::ArrayXf pulls = Eigen::ArrayXf::Zero(offsets.size());
    Eigen::ArrayXf sizes = pulls;
    for (Eigen::Index row = 0; row < score_.size(); ++row) {
      pulls[positions[row].knot] += score_[row];
      sizes[positions[row].knot] += curvature_[row];
    }
    pulls += sizes * offsets;
    const float noise =
        lesson_.logistic ? 1 : (score_.square() / lesson_.counts).sum() / sizes.sum();
    const float spread = (sizes > 0).select(pulls.square() / sizes - noise, 0).sum() / sizes.sum();
    const float leeway = lesson_.logistic ? 2 : 16;
    const Eigen::ArrayXf steps =
        (pulls / (sizes + 1e-6F + noise / std::max(leeway * spread, 1e-6F)) - offsets)
            .max(-3)
            .min(3);
    offsets += steps;
    for (Eigen::Index row = 0; row < score_.size(); ++row) {
      offset_[row] += steps[positions[row].knot];
    }
  }

  void refit() {
    fit_coefficients();
    for (int pass = 0; pass < 3; ++pass) {
      for (int input = 0; input < std::ssize(series_.offsets); ++input) {
        if (series_.offsets[input].size() > 0) {
          update_offsets(input);
          fit_coefficients();
        }
      }
    }
  }

  /// Newton's method with step halving.
  void fit_coefficients() {
    double loss = assess();
    for (int iteration = 0; iteration < (lesson_.logistic ? 20 : 1); ++iteration) {
      if (lesson_.logistic || information_.size() == 0) {
        information_ = inner_products(columns_, columns_);
      }
      const Eigen::VectorXd start = series_.coefficients;
      Eigen::VectorXd step = covariance() * (gradient(columns_) - penalty_.cwiseProduct(start));
      const double before = loss;
      for (int halving = 0; halving < 12; ++halving, step /= 2) {
        series_.coefficients = start + step;
        loss = assess();
        if (loss <= before * (1 + 1e-5)) {
          break;
        }
      }
      if (before - loss < 1) {
        break;
      }
    }
  }

  /// The score's variance for each unit of information along a column, robust to unequal variance
  /// and to clusters.
  [[nodiscard]] double dispersion(const Eigen::ArrayXf& column) const {
    const Eigen::ArrayXf parts = score_ * column;
    double variance = (parts.square() / lesson_.counts).sum();
    if (!design_.clusters.empty()) {
      Eigen::ArrayXf totals = Eigen::ArrayXf::Zero(parts.size());
      for (Eigen::Index row = 0; row < parts.size(); ++row) {
        totals[design_.clusters[row]] += parts[row];
      }
      variance = std::max<double>(variance, totals.square().sum());
    }
    const double least = lesson_.logistic ? 1 : 1e-6;
    // Residuals understate the noise by the share of the observations that the terms use up.
    const double size = lesson_.weights.sum();
    variance *= size / std::max(size - static_cast<double>(columns_.cols()), 0.1 * size);
    return std::max(least, variance / ((curvature_ * column.square()).sum() + 1e-20));
  }

  /// The squared score that admits a term grows with the number of its rivals (Foster and George
  /// 1994). A product or a step has far more of them than a curve.
  [[nodiscard]] double threshold(const Term& term) const {
    const bool is_curve =
        term.size() == 1 && term[0].feature < design_.inputs[term[0].input].size();
    const Eigen::Index rivals =
        is_curve ? table_.values.cols() : 200 + (2 * table_.interacting * columns_.cols());
    return 2 * std::log(static_cast<double>(rivals) + 10);
  }

  /// Adds the significant candidates, best first, each judged given the model so far.
  bool admit(const std::vector<Term>& candidates) {
    if (candidates.empty()) {
      return false;
    }
    const Eigen::MatrixXf columns = term_columns(design_, table_, candidates);
    const Eigen::MatrixXd cross = inner_products(columns_, columns);
    Eigen::MatrixXd left = inner_products(columns, columns);
    const Eigen::ArrayXd least = 1e-3 * left.diagonal().array() + 1e-12;
    const Eigen::MatrixXd projection = covariance() * cross;
    left -= cross.transpose() * projection;
    Eigen::VectorXd scores = gradient(columns) - projection.transpose() * gradient(columns_);
    const double typical = dispersion(columns_.col(0));
    Eigen::ArrayXd hurdles(columns.cols());
    for (Eigen::Index index = 0; index < hurdles.size(); ++index) {
      hurdles[index] =
          threshold(candidates[index]) * std::max(typical, dispersion(columns.col(index)));
    }
    std::vector<int> chosen;
    std::vector<Term> terms;
    while (true) {
      const Eigen::ArrayXd sizes = left.diagonal();
      const Eigen::ArrayXd gains =
          (sizes > least).select(scores.array().square() / sizes / hurdles, 0);
      int best = 0;
      if (!(gains.maxCoeff(&best) > 1)) {
        break;
      }
      chosen.push_back(best);
      terms.push_back(candidates[best]);
      const Eigen::VectorXd pivot = left.col(best);
      scores -= pivot * (scores[best] / pivot[best]);
      left -= pivot * pivot.transpose() / pivot[best];
    }
    if (!terms.empty()) {
      append(terms, pick(columns, chosen));
    }
    return !terms.empty();
  }

  /// Sets each coefficient's penalty to maximise the marginal likelihood.
  void weigh_evidence() {
    const Eigen::VectorXd pull = information_ * series_.coefficients + gradient(columns_);
    const double noise = dispersion(columns_.col(0));
    const double least = lesson_.logistic ? logistic_ridge : 0;
    penalty_.tail(penalty_.size() - 1).array() += noise;
    for (int iteration = 0; iteration < 8; ++iteration) {
      const Eigen::MatrixXd spread = covariance();
      const Eigen::VectorXd estimate = spread * pull;
      for (Eigen::Index term = 1; term < penalty_.size(); ++term) {
        const double determined = std::max(1 - (penalty_[term] * spread(term, term)), 1e-6);
        const double penalty = noise * determined / (std::pow(estimate[term], 2) + 1e-20);
        penalty_[term] = std::clamp(penalty, least, least + (1e3 * information_(0, 0)));
      }
    }
  }

  const Design& design_;
  const FeatureTable& table_;
  Lesson lesson_;
  Series series_;
  Eigen::MatrixXf columns_;
  Eigen::VectorXd penalty_;
  Eigen::MatrixXd information_;
  Eigen::ArrayXf offset_;
  Eigen::ArrayXf score_;
  Eigen::ArrayXf curvature_;
};

}  // namespace

FeatureTable::FeatureTable(const Design& design, Eigen::Index rows) {
  const std::vector<InputFeatures>& inputs = design.inputs;
  for (const bool leading : {true, false}) {
    interacting = std::ssize(factors);
    for (int input = 0; input < std::ssize(inputs); ++input) {
      for (int feature = 0; feature < inputs[input].size(); ++feature) {
        if ((feature < inputs[input].interacting()) == leading) {
          factors.push_back({.input = input, .feature = feature});
        }
      }
    }
  }
  values.resize(rows, std::ssize(factors));
  for (Eigen::Index column = 0; column < values.cols(); ++column) {
    const auto [input, feature] = factors[column];
    for (Eigen::Index row = 0; row < rows; ++row) {
      values(row, column) = inputs[input].value(feature, design.positions[input][row]);
    }
  }
}

Series fit_series(const Design& design, const FeatureTable& table, Lesson lesson,
                  Control& control) {
  return SeriesFitter(design, table, std::move(lesson)).fit(control);
}

}  // namespace acebound
