#include "adversarial/scoring.h"

#include <algorithm>
#include <cmath>

#include "adversarial/binning.h"
#include "inference/sampling.h"

namespace acebound::adversarial {
namespace {

/// Batches are dealt to a fixed number of lanes, so that sums do not depend on the thread count.
constexpr std::size_t lane_count = 16;
/// A first sample has rows for about this many candidates, and at least `least_sampled_rows`.
constexpr double sampled_candidates = 1e5;
constexpr double least_sampled_rows = 1000;
/// Sampling the rows may add this share to a bound's variance, or an error of this many observed
/// ranges of the outcome.
constexpr double added_variance_share = 0.02;
constexpr double added_error = 1e-4;

/// A size up to `most` that cuts the anchors into an even number of like batches, for threads to
/// share, unless they are few.
std::size_t even_batch(std::size_t count, std::size_t most) {
  const std::size_t batches = 2 * (((count - 1) / (2 * most)) + 1);
  return std::max(((count - 1) / batches) + 1, std::min<std::size_t>(most, 256));
}

/// One pass of some challenges over weighted anchors.
class Scorer {
 public:
  /// `folds` splits each anchor's weight. The anchors must outlive the scorer. A rough pass finds
  /// only held-out scores.
  Scorer(const Generator& generator, const Critic& critic, const std::vector<Challenge>& challenges,
         const Anchors& anchors, Eigen::VectorXd weights, Eigen::MatrixXd folds, bool is_rough,
         Control& control)
      : is_rough_(is_rough),
        generator_(&generator),
        critic_(&critic),
        challenges_(&challenges),
        model_(&generator.model()),
        anchors_(&anchors),
        weights_(std::move(weights)),
        folds_(std::move(folds)),
        contrasts_(critic.contrasts(anchors.rows, weights_)),
        scores_(challenges.size(), Eigen::MatrixXd(weights_.size(), 2)),
        lanes_(lane_count, std::vector<Sums>(challenges.size())) {
    const std::size_t count = anchors.rows.size();
    const std::size_t batch = even_batch(count, generator.batch_size());
    control.for_each(std::min(lane_count, ((count - 1) / batch) + 1), [&](std::size_t lane) {
      for (std::size_t first = lane * batch; first < count; first += lane_count * batch) {
        control.checkpoint();
        score_batch(first, std::min(batch, count - first), lanes_[lane]);
      }
    });
  }

  /// A row for each anchor, with its in-sample and its held-out score.
  [[nodiscard]] const Eigen::MatrixXd& scores(std::size_t index) const { return scores_[index]; }

  [[nodiscard]] Score rough_summary(std::size_t index) const {
    const Challenge& challenge = (*challenges_)[index];
    const Eigen::RowVector2d means = weights_.transpose() * scores_[index];
    Score score{.in_sample = means[0], .held_out = means[1]};
    if (!is_rough_) {
      score.in_sample -= challenge.multipliers.dot(challenge.target);
    }
    for (Eigen::Index fold = 0; fold < std::ssize(challenge.held_out); ++fold) {
      score.held_out -= folds_.col(fold).sum() * challenge.held_out[fold].dot(challenge.target);
    }
    if (challenge.held_out.empty()) {
      score.held_out = score.in_sample;
    }
    const double variance =
        weights_.dot((scores_[index].col(1).array() - means[1]).square().matrix());
    score.standard_error = std::sqrt(variance / model_->sample().effective_size());
    return score;
  }

  [[nodiscard]] Score summary(std::size_t index, Control& control) const {
    Score score = rough_summary(index);
    Gradient gradient;
    for (const std::vector<Sums>& lane : lanes_) {
      accumulate(gradient, lane[index].gradient);
      score.outcome_from += lane[index].outcome_from;
    }
    const Eigen::RowVector2d means = weights_.transpose() * scores_[index];
    const Influence fitted = model_->influence(gradient, control);
    Eigen::MatrixXd influence = fitted.by_row.replicate(1, 2);
    for (Eigen::Index row = 0; row < influence.rows(); ++row) {
      // The size of the query's population is estimated too.
      const double share =
          (*challenges_)[index].side ? generator_->objective().emphasis_at(row) : 1;
      if (const int anchor = anchors_->of_row[row]; anchor >= 0) {
        influence.row(row) += scores_[index].row(anchor) - (share * means);
      }
    }
    score.standard_error =
        std::sqrt(covariance_of_means(model_->sample(), influence).diagonal().maxCoeff() +
                  fitted.hidden_variance);
    score.largest_step = fitted.largest_step;
    return score;
  }

 private:
  struct Sums {
    Gradient gradient;
    double outcome_from = 0;
  };

  void score_batch(std::size_t first, std::size_t count, std::vector<Sums>& sums) {
    PullBack pull_back;
    const auto rows = std::span(anchors_->rows).subspan(first, count);
    const Units units = generator_->propose(rows, is_rough_ ? nullptr : &pull_back);
    const int offset = static_cast<int>(first);
    const Moments moments =
        critic_->moments(units, critic_->features(units, rows), rows, contrasts_, offset);
    const Eigen::VectorXd flat = Eigen::VectorXd::Zero(units.first.back());
    for (std::size_t index = 0; index < sums.size(); ++index) {
      const Challenge& challenge = (*challenges_)[index];
      const Eigen::VectorXd& payoff =
          challenge.side ? units.payoff.at(index_of(*challenge.side)) : flat;
      score_anchors(index, moments, payoff, offset);
      if (!is_rough_) {
        const Eigen::VectorXd shares =
            moments.best_response(payoff, challenge.multipliers, challenge.temperature);
        follow_generator(challenge, units, moments, shares, offset, pull_back, sums[index]);
      }
    }
  }

  void score_anchors(std::size_t index, const Moments& moments, const Eigen::VectorXd& payoff,
                     int offset) {
    const Challenge& challenge = (*challenges_)[index];
    std::vector<double> prices;
    for (int anchor = offset; anchor < offset + moments.links.rows(); ++anchor) {
      const auto best = [&](const Eigen::VectorXd& multipliers) {
        return moments.best_score(anchor - offset, payoff, multipliers, prices);
      };
      const double in_sample = is_rough_ ? 0 : best(challenge.multipliers);
      double held_out = challenge.held_out.empty() ? in_sample : 0;
      for (Eigen::Index fold = 0; fold < std::ssize(challenge.held_out); ++fold) {
        if (folds_(anchor, fold) > 0) {
          held_out += folds_(anchor, fold) / weights_[anchor] * best(challenge.held_out[fold]);
        }
      }
      scores_[index].row(anchor) << in_sample, held_out;
    }
  }

  /// By the envelope theorem, the bound's gradient is the Lagrangian's at the best response.
  void follow_generator(const Challenge& challenge, const Units& units, const Moments& moments,
                        const Eigen::VectorXd& shares, int offset, const PullBack& pull_back,
                        Sums& sums) const {
    const Objective& objective = generator_->objective();
    const Side side = challenge.side.value_or(Side::upper);
    const auto baseline = units.outcomes.col(objective.baseline_column(side));
    const auto weights = weights_.segment(offset, units.anchors());
    Outcomes outcome_shares = Outcomes::Zero(units.first.back(), 4);
    for (int anchor = 0; anchor < units.anchors(); ++anchor) {
      const double emphasis =
          challenge.side ? objective.emphasis_at(anchors_->rows[offset + anchor]) : 0;
      const Eigen::RowVector4d prices =
          (emphasis * objective.prices(side)) +
          critic_->outcome_prices(moments.links.row(anchor), challenge.multipliers);
      for (int unit = units.first[anchor]; unit < units.first[anchor + 1]; ++unit) {
        if (const double share = weights[anchor] * shares[unit]; share > 0) {
          sums.outcome_from += emphasis * share * baseline[unit];
          outcome_shares.row(unit) = share * prices;
        }
      }
    }
    Eigen::MatrixXd law_shares = Eigen::MatrixXd::Zero(units.anchors(), units.laws.cols());
    if (critic_->size() > 0) {
      law_shares -= weights * challenge.multipliers.head(units.laws.cols()).transpose();
    }
    accumulate(sums.gradient, pull_back(outcome_shares, law_shares));
  }

  bool is_rough_;
  const Generator* generator_;
  const Critic* critic_;
  const std::vector<Challenge>* challenges_;
  const Model* model_;
  const Anchors* anchors_;
  Eigen::VectorXd weights_;
  Eigen::MatrixXd folds_;
  Critic::Contrasts contrasts_;
  std::vector<Eigen::MatrixXd> scores_;  ///< by challenge
  std::vector<std::vector<Sums>> lanes_;
};

}  // namespace

std::vector<Score> score_rows(const Generator& generator, const Critic& critic,
                              const Anchors* trained_on, const std::vector<Challenge>& challenges,
                              Control& control) {
  const Model& model = generator.model();
  const std::vector<double>& weights = model.sample().weights;
  const double least_error = added_error * model.spread(model.problem().outcome).range().width();
  const Binning binning(generator, critic);
  double count = std::max(sampled_candidates / generator.mean_candidates(), least_sampled_rows);
  std::vector<Score> scores(challenges.size());
  double excess = infinity;
  while (excess > 1) {
    // A critic has seen only its bins' totals, so any row of a bin can stand for those in a fold.
    const bool is_whole = binning.is_table() || 2 * count > static_cast<double>(weights.size());
    const RowSample sample =
        is_whole ? RowSample{.anchors = binning.exact(weights), .bins = {}, .exposures = {}}
                 : sample_rows(binning.bins(count / 4, 1, trained_on), weights, count);
    const Scorer scorer(generator, critic, challenges, sample.anchors,
                        sample.anchors.total(as_vector(weights)),
                        sample.anchors.total(model.folds()), false, control);
    control.for_each(scores.size(),
                     [&](std::size_t index) { scores[index] = scorer.summary(index, control); });
    excess = 0;
    for (std::size_t index = 0; index < scores.size(); ++index) {
      const double added = sample.added_variance(scorer.scores(index).col(1));
      const double variance = std::pow(scores[index].standard_error, 2);
      if (added > 0) {
        excess = std::max(
            excess, added / std::max(added_variance_share * variance, least_error * least_error));
      }
      scores[index].standard_error = std::sqrt(variance + added);
    }
    count *= std::max(std::sqrt(excess), 2.0);
  }
  return scores;
}

std::vector<Score> screen_rows(const Generator& generator, const Critic& critic,
                               std::span<const double> panel,
                               const std::vector<Challenge>& challenges, Control& control) {
  const Model& model = generator.model();
  const Binning binning(generator, critic);
  const std::span<const double> weights = binning.is_table() ? model.sample().weights : panel;
  const Anchors anchors = binning.exact(weights);
  const Eigen::VectorXd raised =
      as_vector(weights).cwiseQuotient(as_vector(model.sample().weights));
  const Scorer scorer(generator, critic, challenges, anchors, anchors.total(as_vector(weights)),
                      anchors.total(raised.asDiagonal() * model.folds()), true, control);
  std::vector<Score> scores(challenges.size());
  for (std::size_t index = 0; index < challenges.size(); ++index) {
    scores[index] = scorer.rough_summary(index);
  }
  return scores;
}

}  // namespace acebound::adversarial
