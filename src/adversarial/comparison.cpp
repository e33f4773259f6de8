#include "adversarial/comparison.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "adversarial/blueprint.h"
#include "adversarial/grid.h"
#include "adversarial/instrument_score.h"
#include "estimate/learner.h"
#include "support/random.h"

namespace acebound::adversarial {
namespace {

constexpr int max_exact_levels = 32;
constexpr double exact_cell_observations = 20;  // on average
constexpr double quantile_cell_observations = 200;
/// A constraint on the whole population makes one block of all strata, which limits their number.
constexpr double max_tied_cells = 80;
constexpr double min_cell_observations = 5;
constexpr int max_profile_classes = 4;
/// The least trusted propensity, against an even share. A fit's thin tail rests on few
/// rows, and a critic would take its errors for an instrument's pull.
constexpr double trust_per_root = 15;
constexpr Interval trust = {.low = 0.05, .high = 0.2};

/// Bins that narrow towards both ends, where an instrument says most.
Groups bin_by_score(const std::vector<double>& values, std::span<const double> weights, int bins) {
  const std::vector<double> score = oriented(values);
  const Spread spread(score, weights);
  std::vector<double> cuts;
  for (int cut = 1; cut < bins; ++cut) {
    cuts.push_back(spread.quantile((1 - std::cos(std::numbers::pi * cut / bins)) / 2));
  }
  // A value on a cut goes up only if nothing lies above it, so that ties never empty a side.
  const double top = spread.range().high;
  Groups groups(score.size());
  groups.refine(bins, [&](std::size_t row) {
    return score[row] == top
               ? bins - 1
               : static_cast<int>(std::ranges::lower_bound(cuts, score[row]) - cuts.begin());
  });
  return groups;
}

/// The same for a score that goes through all the rows once or several times.
Groups bin_copies(const std::vector<double>& score, std::span<const double> weights, int bins) {
  const Eigen::Index copies = std::ssize(score) / std::ssize(weights);
  const Eigen::VectorXd shares =
      as_vector(weights).replicate(copies, 1) / static_cast<double>(copies);
  return bin_by_score(score, {shares.data(), score.size()}, bins);
}

/// Halves each stratum across the direction in which its rows' profiles vary most.
void split_strata(Groups& strata, const Eigen::MatrixXd& profiles, std::span<const double> weights,
                  Control& control) {
  std::vector<std::vector<int>> members(strata.count);
  for (int row = 0; row < profiles.rows(); ++row) {
    members[strata.of_row[row]].push_back(row);
  }
  std::vector<int> half(weights.size());
  control.for_each(members.size(), [&](std::size_t stratum) {
    const std::vector<int>& rows = members[stratum];
    Eigen::VectorXd mass = as_vector(weights)(rows);
    mass /= mass.sum();
    Eigen::MatrixXd centred = profiles(rows, Eigen::seqN(0, profiles.cols()));
    centred.rowwise() -= (mass.transpose() * centred).eval();
    const Eigen::MatrixXd scatter = centred.transpose() * mass.asDiagonal() * centred;
    Eigen::Index widest = 0;
    scatter.diagonal().maxCoeff(&widest);
    Eigen::VectorXd direction = scatter.col(widest);
    for (int power = 0; power < 30; ++power) {
      direction = (scatter * direction).normalized();
    }
    const Eigen::VectorXd along = centred * direction;
    const std::vector<double> place = oriented({along.begin(), along.end()});
    const double median = Spread(place, {mass.data(), rows.size()}).quantile(0.5 - 1e-9);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      half[rows[index]] = place[index] > median ? 1 : 0;
    }
  });
  strata.refine(2, [&](std::size_t row) { return half[row]; });
}

void drop_small_cells(Comparison& comparison, const Sample& sample) {
  Eigen::MatrixXd observations = Eigen::MatrixXd::Zero(comparison.strata.count, comparison.levels);
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    observations(comparison.strata.of_row[row], comparison.level[row]) += sample.counts[row];
  }
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    int& level = comparison.level[row];
    level = observations(comparison.strata.of_row[row], level) < min_cell_observations ? -1 : level;
  }
}

/// The input that the instruments act through; the instrument itself if it is not one for any.
int moved_by(const Problem& problem, const Blueprint& blueprint, const Constraint& constraint) {
  if (constraint.claim != Claim::independent && constraint.claim != Claim::rising_law) {
    return constraint.independence.instruments.front();
  }
  const VariableSet& inputs = blueprint.equation(constraint.independence.responses.back())->inputs;
  const VariableSet affected =
      intersect(inputs, blueprint.diagram.descendants({problem.treatment}));
  return affected.empty() ? inputs.back() : affected.back();
}

double most_exact_cells(const Problem& problem, const Blueprint& blueprint,
                        const Constraint& constraint) {
  const bool needs_quantile =
      (constraint.claim == Claim::limited_odds || constraint.claim == Claim::rising_law) &&
      setting_count(problem, constraint.independence.responses) == infinity;
  const double cells = problem.sample->observations() /
                       (needs_quantile ? quantile_cell_observations : exact_cell_observations);
  const bool are_tied = std::ranges::any_of(blueprint.constraints, [](const Constraint& other) {
    return other.claim == Claim::rising_mean || other.claim == Claim::common_effect;
  });
  return are_tied ? std::min(cells, max_tied_cells) : cells;
}

/// Renumbers the levels by the score of one row in each.
void put_in_order(Groups& levels, std::span<const double> score) {
  std::vector<std::pair<double, int>> order(levels.count);
  for (std::size_t row = 0; row < score.size(); ++row) {
    order[levels.of_row[row]] = {score[row], levels.of_row[row]};
  }
  std::ranges::sort(order);
  std::vector<int> ranks(levels.count);
  for (int rank = 0; rank < levels.count; ++rank) {
    ranks[order[rank].second] = rank;
  }
  std::ranges::transform(levels.of_row, levels.of_row.begin(),
                         [&](int level) { return ranks[level]; });
}

/// A column on [0, 1], with gaps in the middle.
Eigen::VectorXd unit_scaled(const Problem& problem, int variable) {
  const std::vector<double>& values = problem.variable(variable).values;
  const Interval range = problem.variable(variable).observed_range();
  const Eigen::ArrayXd scaled = (as_vector(values).array() - range.low) / range.width();
  return scaled.isNaN().select(0.5, scaled);
}

}  // namespace

Comparer::Comparer(Problem problem, const Blueprint& blueprint, const Constraint& constraint)
    : problem_(std::move(problem)),
      constraint_(constraint),
      independence_(constraint.independence),
      varied_(moved_by(problem_, blueprint, constraint)),
      follows_covariates_(
          !blueprint.diagram.separated(independence_.instruments, independence_.given, {})),
      exact_levels_(problem_.sample->rows()),
      exact_strata_(problem_.sample->rows()) {
  const Sample& sample = *problem_.sample;
  if (setting_count(problem_, independence_.instruments) < infinity) {
    exact_levels_.refine(sample, independence_.instruments);
    has_exact_levels_ = exact_levels_.count <= max_exact_levels;
  }
  if (setting_count(problem_, independence_.given) < infinity) {
    exact_strata_.refine(sample, independence_.given);
    const double cells = exact_strata_.count * (has_exact_levels_ ? exact_levels_.count : 2.0);
    has_exact_strata_ =
        exact_strata_.count == 1 || cells <= most_exact_cells(problem_, blueprint, constraint);
  }
}

std::shared_ptr<const Comparison> Comparer::at(int levels, int strata, Control& control) const {
  const std::scoped_lock lock(mutex_);
  auto& made = made_[{has_exact_levels_ ? 0 : levels, has_exact_strata_ ? 0 : strata}];
  if (!made) {
    Comparison comparison = by_levels(levels, control);
    comparison.strata = has_exact_strata_ ? exact_strata_ : Groups(problem_.sample->rows());
    for (int reached = 1; !has_exact_strata_ && reached < strata; reached *= 2) {
      split_strata(comparison.strata, covariate_profiles(control), problem_.sample->weights,
                   control);
    }
    drop_small_cells(comparison, *problem_.sample);
    made = std::make_shared<const Comparison>(std::move(comparison));
  }
  return made;
}

Comparison Comparer::by_levels(int levels, Control& control) const {
  const Sample& sample = *problem_.sample;
  Groups groups = has_exact_levels_ ? exact_levels_
                                    : bin_copies(instrument_score(control), sample.weights, levels);
  if (constraint_.claim != Claim::independent) {
    put_in_order(groups, problem_.variable(independence_.instruments.front()).values);
  }
  Comparison comparison;
  comparison.levels = groups.count;
  // Each fold bins by its own learned score, so its propensities must be those of its own bins.
  const bool is_by_fold = groups.of_row.size() > sample.rows();
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    comparison.level.push_back(
        groups.of_row[row + (is_by_fold ? sample.folds[row] * sample.rows() : 0)]);
  }
  if ((is_by_fold || follows_covariates_) && !has_exact_strata_ && groups.count > 1) {
    Eigen::MatrixXd& known = propensities_[has_exact_levels_ ? 0 : levels];
    if (known.size() == 0) {
      known = held_out_probabilities(sample, independence_.given, groups.of_row, groups.count,
                                     fold_seed, control);
    }
    comparison.propensity = known;
    comparison.trusted_propensity =
        std::clamp(trust_per_root / std::sqrt(sample.effective_size()), trust.low, trust.high) /
        groups.count;
  }
  return comparison;
}

bool Comparer::has_learned_score() const {
  return independence_.instruments.size() > 1 ||
         problem_.variable(independence_.instruments.front()).type == VariableType::categorical;
}

/// One numeric instrument is its own score. Others are scored by how far they move `varied_`.
const std::vector<double>& Comparer::instrument_score(Control& control) const {
  if (!has_learned_score()) {
    return problem_.variable(independence_.instruments.front()).values;
  }
  if (score_.empty()) {
    score_ = learned_score(*problem_.sample, independence_.instruments, independence_.given,
                           unit_scaled(problem_, varied_), control);
  }
  return score_;
}

const Eigen::MatrixXd& Comparer::level_means(Control& control) const {
  if (means_.size() == 0) {
    const Comparison coarse = by_levels(2, control);
    const std::vector<double>& values = problem_.variable(independence_.responses.back()).values;
    const int levels = std::min(coarse.levels, max_profile_classes);
    Eigen::MatrixXd targets = Eigen::MatrixXd::Constant(std::ssize(values), levels, std::nan(""));
    for (Eigen::Index row = 0; row < targets.rows(); ++row) {
      targets(row, coarse.level[row] * levels / coarse.levels) = values[row];
    }
    means_ = held_out_means(*problem_.sample, independence_.given, targets, fold_seed, control);
  }
  return means_;
}

/// How often each class of `varied_` occurs at each instrument level, and with what response, given
/// the covariates. Rows with like profiles call for the same critic.
const Eigen::MatrixXd& Comparer::covariate_profiles(Control& control) const {
  if (profiles_.size() > 0) {
    return profiles_;
  }
  const Sample& sample = *problem_.sample;
  const Comparison coarse = by_levels(2, control);
  if (independence_.instruments == VariableSet{varied_} &&
      constraint_.claim != Claim::independent) {
    const Eigen::MatrixXd& means = level_means(control);
    const double width = problem_.variable(independence_.responses.back()).observed_range().width();
    profiles_.resize(means.rows(), means.cols() + coarse.propensity.cols());
    profiles_.leftCols(means.cols()) = means / (width > 0 ? width : 1);
    if (coarse.propensity.size() > 0) {
      profiles_.rightCols(coarse.propensity.cols()) = coarse.propensity / 2;
    }
    return profiles_;
  }
  const Variable& varied = problem_.variable(varied_);
  Groups classes(sample.rows());
  if (varied.is_discrete() && varied.levels.size() <= max_profile_classes) {
    classes.refine(sample, {varied_});
  } else {
    classes = bin_by_score(varied.values, sample.weights, max_profile_classes - 1);
  }
  const Eigen::VectorXd response = unit_scaled(problem_, independence_.responses.back());
  const int levels = std::min(coarse.levels, max_profile_classes);
  Eigen::MatrixXd targets = Eigen::MatrixXd::Zero(response.size(), 2L * levels * classes.count);
  for (Eigen::Index row = 0; row < targets.rows(); ++row) {
    const int level = coarse.level[row];
    const double weight = coarse.propensity.size() == 0
                              ? 1
                              : 1 / std::max(coarse.propensity(row, level) * levels, 0.1);
    const int cell = ((level % levels) * classes.count) + classes.of_row[row];
    targets(row, 2L * cell) = weight * response[row];
    targets(row, (2L * cell) + 1) = weight * (1 - response[row]);
  }
  profiles_ = held_out_means(sample, independence_.given, targets, fold_seed, control);
  return profiles_;
}

}  // namespace acebound::adversarial
