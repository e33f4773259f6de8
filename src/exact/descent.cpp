#include "exact/descent.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "support/random.h"

namespace acebound::exact {
namespace {

/// The penalty is the rows' chi-square misfit over twice the softness, which falls level by level.
constexpr double hardening = 0.25;
constexpr double last_softness = 1e-11;
/// Below this the objective hardly falls any more.
constexpr double settled_softness = 1e-5;
/// As shares of the softness: the gain that is worth another step, and the least probability. A
/// state that has died early could not come back.
constexpr double least_gain = 1e-3;
constexpr double least_chance = 1e-4;
/// The range of the logarithms of a cluster's first probabilities.
constexpr double spread = 3;
constexpr double max_pace = 1e7;
/// Multiplications in a unit of work.
constexpr double products_per_work = 2000;

/// Damped Gauss-Newton steps. Their metric is Fisher's on each distribution, so that rare states
/// move as readily as common ones, with Coleman and Li's scaling for what is heading for 0.
class Descent {
 public:
  Descent(LatentModel& model, std::uint64_t seed)
      : model_(&model),
        rows_(std::ssize(model.task().rows)),
        variances_(Eigen::Map<const Eigen::VectorXd>(model.task().variances.data(), rows_)),
        point_(model.parameters()),
        pulls_(Eigen::VectorXd::Zero(model.parameters())),
        roots_(model.parameters()) {
    std::mt19937_64 random(seed);
    for (std::size_t index = 0; index < model.tables().size(); ++index) {
      const LatentModel::Table& table = model.tables()[index];
      for (double& chance : point_.segment(table.start, table.contexts * table.corners)) {
        chance = std::exp((index < model.task().causes.size() ? 1 : spread) * uniform_draw(random));
      }
    }
    normalise(point_);
    values_ = model.values(point_);
  }

  /// Tries one step, and says whether more could help at this softness.
  bool step(double softness) {
    floor_ = least_chance * softness;
    Eigen::MatrixXd gram = scaled_gram();
    const Eigen::VectorXd pull = gram.col(rows_).head(rows_);
    const double fall = gram(rows_, rows_);
    gram.conservativeResize(rows_, rows_);
    gram.diagonal() += (softness * variances_) + (1e-14 * gram.diagonal());
    const Eigen::LLT<Eigen::MatrixXd> solver(gram);
    Eigen::VectorXd prices(rows_ + 1);
    prices << solver.solve(pull - values_.head(rows_)), -1;
    Eigen::VectorXd expected(rows_ + 1);
    expected << -softness * variances_.cwiseProduct(prices.head(rows_)),
        values_[rows_] + pull.dot(prices.head(rows_)) - fall;
    const double before = merit(values_, softness);
    const double promise = before - merit(expected, softness);

    const Eigen::VectorXd change = relative_change(prices);
    Eigen::VectorXd next = moved(change);
    Eigen::VectorXd values = model_->values(next);
    // Corrections for the rows' curvature, without which a hard penalty allows only tiny steps.
    for (int round = 0; round < 2 && before - merit(values, softness) < promise / 2; ++round) {
      prices.head(rows_) += solver.solve((expected - values).head(rows_));
      next = moved(relative_change(prices));
      values = model_->values(next);
      work_ += model_->size() + (30 * static_cast<double>(point_.size()));
    }
    const double gain = before - merit(values, softness);
    if (solver.info() != Eigen::Success || !(gain > 0)) {
      pace_ /= 4;
      return solver.info() != Eigen::Success || promise > 1e-10;
    }
    pulls_ = (-change).cwiseMax(0).cwiseProduct((pulls_.array() + (1 / pace_)).matrix());
    point_ = std::move(next);
    values_ = std::move(values);
    pace_ = std::min(pace_ * (gain > promise / 2 ? 2 : (gain > promise / 5 ? 1 : 0.5)), max_pace);
    return gain > std::max(least_gain * softness, 1e-8);
  }

  /// The work since the last call.
  [[nodiscard]] double take_work() { return std::exchange(work_, 0) / products_per_work; }

  [[nodiscard]] double objective() const { return values_[rows_]; }

  [[nodiscard]] Landing landing() {
    const Eigen::VectorXd masses = model_->masses(point_);
    return {.masses = {masses.begin(), masses.end()},
            .objective = values_[rows_],
            .worst_misfit = values_.head(rows_).lpNorm<Eigen::Infinity>()};
  }

 private:
  [[nodiscard]] double merit(const Eigen::VectorXd& values, double softness) const {
    return values[rows_] +
           (values.head(rows_).cwiseAbs2().cwiseQuotient(variances_).sum() / (2 * softness));
  }

  void normalise(Eigen::VectorXd& point) const {
    for (const LatentModel::Table& table : model_->tables()) {
      for (Eigen::Index context = 0; context < table.contexts; ++context) {
        auto law = point.segment(table.start + (context * table.corners), table.corners);
        law /= law.sum();
      }
    }
  }

  /// Turns the slopes into those along steps of unit length that keep each sum at 1, and returns
  /// their inner products.
  Eigen::MatrixXd scaled_gram() {
    model_->linearise(point_);
    work_ += (3 * model_->size()) + (std::pow(rows_, 3) / 8) + 5000;
    Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(rows_ + 1, rows_ + 1);
    for (LatentModel::Table& table : model_->tables()) {
      for (Eigen::Index context = 0; context < table.contexts; ++context) {
        const Eigen::Index first = table.start + (context * table.corners);
        auto room = roots_.segment(first, table.corners);
        room =
            point_.segment(first, table.corners).array() /
            (table.weights[context] * (pulls_.segment(first, table.corners).array() + (1 / pace_)));
        auto slopes = table.slopes.middleCols(context * table.corners, table.corners);
        mean_.noalias() = slopes.lazyProduct(room / room.sum());
        room = room.cwiseSqrt();
        slopes = (slopes.colwise() - mean_) * room.asDiagonal();
      }
      own_.setZero(table.slopes.rows(), table.slopes.rows());
      own_.selfadjointView<Eigen::Lower>().rankUpdate(table.slopes);
      gram(table.rows, table.rows) += Eigen::MatrixXd(own_.selfadjointView<Eigen::Lower>());
      work_ += 1000 + (static_cast<double>(table.slopes.cols()) * 60) +
               (static_cast<double>(table.slopes.size()) *
                (10 + (static_cast<double>(own_.rows()) / 4)));
    }
    return gram;
  }

  /// Each parameter's step at these prices on the rows, as a share of its value.
  [[nodiscard]] Eigen::VectorXd relative_change(const Eigen::VectorXd& prices) const {
    Eigen::VectorXd change(point_.size());
    for (const LatentModel::Table& table : model_->tables()) {
      change.segment(table.start, table.slopes.cols()).noalias() =
          table.slopes.transpose() * prices(table.rows).eval();
    }
    return change.cwiseProduct(roots_).cwiseQuotient(point_);
  }

  /// Follows the step until a parameter nears 0, and then bends to keep it positive.
  [[nodiscard]] Eigen::VectorXd moved(const Eigen::VectorXd& change) const {
    constexpr double bend = 0.1;
    Eigen::VectorXd next =
        point_
            .cwiseProduct(change.unaryExpr([](double share) {
              return 1 + share > bend ? 1 + share : bend * bend / ((2 * bend) - 1 - share);
            }))
            .cwiseMax(point_.cwiseMin(floor_));
    normalise(next);
    return next;
  }

  LatentModel* model_;
  Eigen::Index rows_;
  Eigen::VectorXd variances_;
  Eigen::VectorXd point_;
  Eigen::VectorXd values_;
  Eigen::VectorXd pulls_;  ///< how hard the last step drew each parameter towards 0
  Eigen::VectorXd roots_;  ///< the square root of each parameter's room to move
  Eigen::VectorXd mean_;
  Eigen::MatrixXd own_;
  double pace_ = 1;
  double floor_ = 0;
  double work_ = 0;
};

}  // namespace

std::optional<Landing> descend(LatentModel& model, int start, double to_beat, Ledger& ledger,
                               Control& control) {
  Descent descent(model, start);
  const int steps = 15 + (5 * std::min(start, 40));
  double softness = start % 2 == 0 ? 0.1 : 0.03;
  while (softness > last_softness) {
    bool helps = true;
    for (int step = 0; helps && step < (ledger.is_spent() ? 4 : steps); ++step) {
      control.checkpoint();
      helps = descent.step(softness);
      ledger.charge(descent.take_work());
      if (ledger.is_overdrawn()) {
        return std::nullopt;
      }
    }
    if (softness < settled_softness && descent.objective() > to_beat) {
      return std::nullopt;
    }
    softness *= hardening;
  }
  return descent.landing();
}

}  // namespace acebound::exact
