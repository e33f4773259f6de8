#include "adversarial/contrasts.h"

namespace acebound::adversarial {
namespace {

/// Rows less likely than this to take a level, against an even share, are not compared with it.
constexpr double min_relative_propensity = 0.02;

/// What a row counts for in its stratum, and in its level once that has the stratum's covariates.
/// Both are 0 if some level is out of its reach.
struct Standing {
  double in_stratum = 0;
  double in_level = 0;
};

Standing standing_of(const Comparison& comparison, const ContrastRule& rule, int row) {
  const int level = comparison.level[row];
  if (level < 0 || comparison.propensity.size() == 0) {
    return level < 0 ? Standing() : Standing{.in_stratum = 1, .in_level = 1};
  }
  if (comparison.levels * comparison.propensity.row(row).minCoeff() < min_relative_propensity) {
    return {};
  }
  const double tilt = rule.tilt >= 0 ? comparison.propensity(row, rule.tilt) : 1;
  return {.in_stratum = tilt, .in_level = tilt / comparison.propensity(row, level)};
}

/// Weights that make each level of a stratum stand for the whole of it.
class LevelWeights {
 public:
  LevelWeights(const Comparison& comparison, const ContrastRule& rule, std::span<const int> rows,
               const Eigen::VectorXd& weights)
      : comparison_(&comparison),
        rule_(&rule),
        reached_(Eigen::MatrixXd::Zero(comparison.strata.count, comparison.levels)),
        exposed_(Eigen::VectorXd::Zero(comparison.strata.count)) {
    for (Eigen::Index anchor = 0; anchor < weights.size(); ++anchor) {
      const int row = rows[anchor];
      if (const Standing own = standing_of(comparison, rule, row); own.in_level > 0) {
        reached_(comparison.strata.of_row[row], comparison.level[row]) +=
            weights[anchor] * own.in_level;
        exposed_[comparison.strata.of_row[row]] += weights[anchor] * own.in_stratum;
      }
    }
  }

  /// 0 for a row that is not compared.
  [[nodiscard]] double of_row(int row) const {
    const double own = standing_of(*comparison_, *rule_, row).in_level;
    const int stratum = comparison_->strata.of_row[row];
    const double reached = own > 0 ? reached_(stratum, comparison_->level[row]) : 0;
    return reached > 0 ? own * exposed_[stratum] / reached : 0;
  }
  /// How many of a stratum's levels below `end` have weight.
  [[nodiscard]] int levels_below(int stratum, int end) const {
    return static_cast<int>((reached_.row(stratum).head(end).array() > 0).count());
  }

 private:
  const Comparison* comparison_;
  const ContrastRule* rule_;
  Eigen::MatrixXd reached_;
  Eigen::VectorXd exposed_;
};

/// Each level less the one before it: two entries a row, however many levels there are.
SparseRows neighbour_contrasts(const Comparison& comparison, const ContrastRule& rule,
                               std::span<const int> rows, const Eigen::VectorXd& weights) {
  const LevelWeights levels(comparison, rule, rows, weights);
  SparseRows contrasts;
  for (const int row : rows) {
    if (const double weight = (rule.trend < 0 ? -1 : 1) * levels.of_row(row); weight != 0) {
      const int stratum = comparison.strata.of_row[row];
      const int before_first = (stratum * (comparison.levels - 1)) - 1;
      const int rank = levels.levels_below(stratum, comparison.level[row]);
      if (rank > 0) {
        contrasts.add({.column = before_first + rank, .value = weight});
      }
      if (rank + 1 < levels.levels_below(stratum, comparison.levels)) {
        contrasts.add({.column = before_first + rank + 1, .value = -weight});
      }
    }
    contrasts.end_row();
  }
  return contrasts;
}

/// Each level, weighted by its inverse propensity, less all the rows that could have taken it.
SparseRows weighted_contrasts(const Comparison& comparison, std::span<const int> rows,
                              const Eigen::VectorXd& weights) {
  const auto for_each_open_level = [&](int row, const auto& visit) {
    for (int level = 0; level < comparison.levels; ++level) {
      const double propensity = comparison.propensity(row, level);
      if (propensity >= comparison.trusted_propensity) {
        visit((comparison.strata.of_row[row] * comparison.levels) + level,
              comparison.level[row] == level ? 1 / propensity : 0);
      }
    }
  };
  std::vector<double> reached(static_cast<std::size_t>(comparison.strata.count) *
                              comparison.levels);
  std::vector<double> exposed(reached.size());
  for (Eigen::Index anchor = 0; anchor < weights.size(); ++anchor) {
    for_each_open_level(rows[anchor], [&](int cell, double inverse) {
      reached[cell] += weights[anchor] * inverse;
      exposed[cell] += weights[anchor];
    });
  }
  SparseRows contrasts;
  for (const int row : rows) {
    for_each_open_level(row, [&](int cell, double inverse) {
      if (reached[cell] > 0) {
        contrasts.add({.column = cell, .value = (inverse * exposed[cell] / reached[cell]) - 1});
      }
    });
    contrasts.end_row();
  }
  return contrasts;
}

/// Each of two levels less the other over the factor, which leaves a very large one in scale.
SparseRows odds_contrasts(const Comparison& comparison, const ContrastRule& rule,
                          std::span<const int> rows, const Eigen::VectorXd& weights) {
  const LevelWeights levels(comparison, rule, rows, weights);
  const int count = contrast_count(comparison, rule);
  SparseRows contrasts;
  for (const int row : rows) {
    const int stratum = comparison.strata.of_row[row];
    const double weight = levels.levels_below(stratum, 2) == 2 ? levels.of_row(row) : 0;
    for (int contrast = 0; contrast < count && weight > 0; ++contrast) {
      contrasts.add({.column = (stratum * count) + contrast,
                     .value = comparison.level[row] == contrast ? weight : -weight / rule.odds});
    }
    contrasts.end_row();
  }
  return contrasts;
}

}  // namespace

int contrast_count(const Comparison& comparison, const ContrastRule& rule) {
  const bool is_chain =
      rule.odds > 0 ? rule.is_equality : rule.trend != 0 || comparison.propensity.size() == 0;
  return comparison.levels < 2 ? 0 : comparison.levels - (is_chain ? 1 : 0);
}

SparseRows contrast_rows(const Comparison& comparison, const ContrastRule& rule,
                         std::span<const int> rows, const Eigen::VectorXd& weights) {
  if (rule.odds > 0) {
    return odds_contrasts(comparison, rule, rows, weights);
  }
  return rule.trend != 0 || comparison.propensity.size() == 0
             ? neighbour_contrasts(comparison, rule, rows, weights)
             : weighted_contrasts(comparison, rows, weights);
}

}  // namespace acebound::adversarial
