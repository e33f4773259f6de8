#include "adversarial/instrument_score.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <ranges>

#include "adversarial/anchors.h"
#include "estimate/learner.h"
#include "estimate/marks.h"
#include "support/random.h"

namespace acebound::adversarial {
namespace {

constexpr std::size_t rivals = 32;

/// Orders rows by their instruments alone, where a fit at its limit cannot tell them apart.
class TieBreak {
 public:
  TieBreak(const Sample& sample, const VariableSet& instruments) {
    std::vector<int> rows(sample.rows());
    std::ranges::iota(rows, 0);
    for (const int index : instruments) {
      columns_.emplace_back(&sample.variables[index], direction_of(sample.variables[index], rows));
    }
  }

  /// 1 if `row` comes after `rival`, 0 if before, and a half if their instruments are equal.
  [[nodiscard]] double operator()(Eigen::Index row, int rival) const {
    for (const auto& [variable, direction] : columns_) {
      if (const double lead = variable->values[row] - variable->values[rival]; lead != 0) {
        return direction * lead > 0 ? 1 : 0;
      }
    }
    return 0.5;
  }

 private:
  std::vector<std::pair<const Variable*, double>> columns_;
};

std::vector<double> score_by(const Learner& learner, FoldModels fitted, const Sample& sample,
                             const VariableSet& instruments, bool as_rank, Control& control) {
  const auto models = std::make_shared<const FoldModels>(std::move(fitted));
  const auto predict = [&](const Loan* loan) {
    return tabulated<double>(sample.rows(), learner.predictor(models, {}, loan), control);
  };
  const Eigen::ArrayXd own = predict(nullptr);
  if (!as_rank) {
    return {own.begin(), own.end()};
  }
  const TieBreak tie_break(sample, instruments);
  const std::vector<double> shares = thin(sample.weights, rivals);
  std::vector<double> ranks(sample.rows());
  for (int rival = 0; rival < std::ssize(shares); ++rival) {
    if (shares[rival] == 0) {
      continue;
    }
    // Whole numbers keep equal ranks equal to the last digit.
    const double picks = std::ceil((shares[rival] * rivals) - 1e-6);
    const Loan loan{.variables = instruments, .lenders = std::vector(sample.rows(), rival)};
    const Eigen::ArrayXd theirs = predict(&loan);
    for (Eigen::Index row = 0; row < own.size(); ++row) {
      ranks[row] += picks * (own[row] == theirs[row] ? tie_break(row, rival)
                                                     : static_cast<double>(own[row] > theirs[row]));
    }
  }
  return ranks;
}

}  // namespace

std::vector<double> learned_score(const Sample& sample, const VariableSet& instruments,
                                  const VariableSet& covariates, const Eigen::VectorXd& target,
                                  Control& control) {
  const Learner learner(sample, unite(instruments, covariates), fold_seed);
  const FoldModels fitted = learner.fit(learner.in_training(target), control);
  std::vector<std::vector<double>> scores(fold_count);
  control.for_each(scores.size(), [&](std::size_t fold) {
    FoldModels models = fitted;
    if (!fitted.folds.empty()) {
      std::ranges::fill(models.folds, fitted.folds[fold]);
    }
    scores[fold] =
        score_by(learner, std::move(models), sample, instruments, !covariates.empty(), control);
  });
  return scores | std::views::join | std::ranges::to<std::vector>();
}

}  // namespace acebound::adversarial
