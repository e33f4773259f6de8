#include "adversarial/scoring.h"

#include <algorithm>
#include <cmath>

#include "adversarial/arena.h"
#include "inference/sampling.h"

namespace acebound::adversarial {
namespace {

/// Batches are dealt to a fixed number of lanes, so that sums do not depend on the thread count.
constexpr std::size_t lane_count = 16;

class Scorer {
 public:
  Scorer(const Generator& generator, const Critic& critic, const std::vector<Challenge>& challenges)
      : generator_(&generator),
        critic_(&critic),
        challenges_(&challenges),
        model_(&generator.model()),
        anchors_(exact_anchors(generator, critic, model_->sample().weights)),
        weights_(anchors_.total(as_vector(model_->sample().weights))),
        folds_(anchors_.total(model_->folds())),
        contrasts_(critic.contrasts(anchors_.rows, weights_)),
        scores_(challenges.size(), Eigen::MatrixXd(weights_.size(), 2)),
        lanes_(lane_count, std::vector<Sums>(challenges.size())) {}

  std::vector<Score> run(Control& control) {
    const std::size_t batch = generator_->batch_size();
    const std::size_t count = anchors_.rows.size();
    control.for_each(std::min(lane_count, ((count - 1) / batch) + 1), [&](std::size_t lane) {
      for (std::size_t first = lane * batch; first < count; first += lane_count * batch) {
        control.checkpoint();
        score_batch(first, std::min(batch, count - first), lanes_[lane]);
      }
    });
    std::vector<Score> scores(challenges_->size());
    control.for_each(scores.size(),
                     [&](std::size_t index) { scores[index] = summarise(index, control); });
    return scores;
  }

 private:
  struct Sums {
    Gradient gradient;
    double outcome_from = 0;
  };

  void score_batch(std::size_t first, std::size_t count, std::vector<Sums>& sums) {
    PullBack pull_back;
    const Units units =
        generator_->propose(std::span(anchors_.rows).subspan(first, count), &pull_back);
    const int offset = static_cast<int>(first);
    const Moments moments = critic_->moments(units, anchors_.rows, contrasts_, offset);
    const Eigen::VectorXd weights = weights_.segment(offset, units.anchors());
    const Objective& objective = generator_->objective();
    Outcomes outcome_shares(units.first.back(), 4);
    for (std::size_t index = 0; index < sums.size(); ++index) {
      const Challenge& challenge = (*challenges_)[index];
      const Side side = challenge.side.value_or(Side::upper);
      const Eigen::VectorXd payoff = units.payoff.at(index_of(side)) * (challenge.side ? 1 : 0);
      Eigen::VectorXd shares =
          moments.best_response(payoff, challenge.multipliers, challenge.temperature);
      const auto baseline = units.outcomes.col(objective.baseline_column(side));
      for (int anchor = 0; anchor < units.anchors(); ++anchor) {
        score_anchor(index, moments, payoff, anchor, offset + anchor);
        auto own = units.of_anchor(shares, anchor);
        own *= weights[anchor];
        const double emphasis =
            challenge.side ? objective.emphasis_at(anchors_.rows[offset + anchor]) : 0;
        sums[index].outcome_from += emphasis * own.dot(units.of_anchor(baseline, anchor));
        // By the envelope theorem, the bound's gradient is the Lagrangian's at the best response.
        units.of_anchor(outcome_shares, anchor) = own.lazyProduct(
            ((emphasis * objective.prices(side)) +
             critic_->outcome_prices(challenge.multipliers, contrasts_, offset + anchor))
                .eval());
      }
      Eigen::MatrixXd law_shares = Eigen::MatrixXd::Zero(units.anchors(), units.laws.cols());
      if (critic_->size() > 0) {
        law_shares -= weights * challenge.multipliers.head(units.laws.cols()).transpose();
      }
      accumulate(sums[index].gradient, pull_back(outcome_shares, law_shares));
    }
  }

  void score_anchor(std::size_t index, const Moments& moments, const Eigen::VectorXd& payoff,
                    int in_batch, int anchor) {
    const Challenge& challenge = (*challenges_)[index];
    const double in_sample = moments.best_score(in_batch, payoff, challenge.multipliers);
    double held_out = challenge.held_out.empty() ? in_sample : 0;
    for (Eigen::Index fold = 0; fold < std::ssize(challenge.held_out); ++fold) {
      if (folds_(anchor, fold) > 0) {
        held_out += folds_(anchor, fold) / weights_[anchor] *
                    moments.best_score(in_batch, payoff, challenge.held_out[fold]);
      }
    }
    scores_[index].row(anchor) << in_sample, held_out;
  }

  Score summarise(std::size_t index, Control& control) const {
    const Challenge& challenge = (*challenges_)[index];
    const Eigen::RowVector2d means = weights_.transpose() * scores_[index];
    Score score{.in_sample = means[0] - challenge.multipliers.dot(challenge.target),
                .held_out = means[1]};
    for (Eigen::Index fold = 0; fold < std::ssize(challenge.held_out); ++fold) {
      score.held_out -= folds_.col(fold).sum() * challenge.held_out[fold].dot(challenge.target);
    }
    if (challenge.held_out.empty()) {
      score.held_out = score.in_sample;
    }
    Gradient gradient;
    for (const std::vector<Sums>& lane : lanes_) {
      accumulate(gradient, lane[index].gradient);
      score.outcome_from += lane[index].outcome_from;
    }

    const std::vector<double>& emphasis = generator_->objective().emphasis;
    const Influence fitted = model_->influence(gradient, control);
    Eigen::MatrixXd influence = fitted.by_row.replicate(1, 2);
    for (Eigen::Index row = 0; row < influence.rows(); ++row) {
      // The size of the query's population is estimated too.
      const double share = emphasis.empty() || !challenge.side ? 1 : emphasis[row];
      if (const int anchor = anchors_.of_row[row]; anchor >= 0) {
        influence.row(row) += scores_[index].row(anchor) - (share * means);
      }
    }
    score.standard_error =
        std::sqrt(covariance_of_means(model_->sample(), influence).diagonal().maxCoeff() +
                  fitted.hidden_variance);
    score.largest_step = fitted.largest_step;
    return score;
  }

  const Generator* generator_;
  const Critic* critic_;
  const std::vector<Challenge>* challenges_;
  const Model* model_;
  Anchors anchors_;
  Eigen::VectorXd weights_;
  Eigen::MatrixXd folds_;
  Critic::Contrasts contrasts_;
  /// By challenge: a row for each anchor, with its in-sample and its held-out score.
  std::vector<Eigen::MatrixXd> scores_;
  std::vector<std::vector<Sums>> lanes_;
};

}  // namespace

std::vector<Score> score_rows(const Generator& generator, const Critic& critic,
                              const std::vector<Challenge>& challenges, Control& control) {
  return Scorer(generator, critic, challenges).run(control);
}

}  // namespace acebound::adversarial
