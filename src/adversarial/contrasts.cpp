#include "adversarial/contrasts.h"

namespace acebound::adversarial {
namespace {

/// Rows less likely than this to take a level, against an even share, are not compared with it.
constexpr double min_relative_propensity = 0.02;

/// Each level less the one before it: two entries a row, however many levels there are.
SparseRows neighbour_contrasts(const Comparison& comparison, double sign, std::span<const int> rows,
                               const Eigen::VectorXd& weights) {
  Eigen::MatrixXd mass = Eigen::MatrixXd::Zero(comparison.strata.count, comparison.levels);
  for (Eigen::Index anchor = 0; anchor < weights.size(); ++anchor) {
    if (const int level = comparison.level[rows[anchor]]; level >= 0) {
      mass(comparison.strata.of_row[rows[anchor]], level) += weights[anchor];
    }
  }
  SparseRows contrasts;
  for (const int row : rows) {
    const int stratum = comparison.strata.of_row[row];
    const int level = comparison.level[row];
    if (level >= 0 && mass(stratum, level) > 0) {
      const double weight = sign * mass.row(stratum).sum() / mass(stratum, level);
      const int before_first = (stratum * (comparison.levels - 1)) - 1;
      const auto rank = static_cast<int>((mass.row(stratum).head(level).array() > 0).count());
      if (rank > 0) {
        contrasts.add({.column = before_first + rank, .value = weight});
      }
      if (mass.row(stratum).tail(comparison.levels - level - 1).sum() > 0) {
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
      if (propensity * comparison.levels >= min_relative_propensity) {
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

/// Weights that give each of two levels the covariates of the whole stratum, as tilted.
SparseRows odds_contrasts(const Comparison& comparison, const ContrastRule& rule,
                          std::span<const int> rows, const Eigen::VectorXd& weights) {
  const bool is_weighted = comparison.propensity.size() > 0;
  const auto tilt = [&](int row) {
    if (comparison.level[row] < 0 ||
        (is_weighted && 2 * comparison.propensity.row(row).minCoeff() < min_relative_propensity)) {
      return 0.0;
    }
    return is_weighted && rule.tilt >= 0 ? comparison.propensity(row, rule.tilt) : 1.0;
  };
  const auto inverse = [&](int row) {
    return is_weighted ? tilt(row) / comparison.propensity(row, comparison.level[row]) : 1.0;
  };
  Eigen::MatrixX2d reached = Eigen::MatrixX2d::Zero(comparison.strata.count, 2);
  Eigen::VectorXd exposed = Eigen::VectorXd::Zero(comparison.strata.count);
  for (Eigen::Index anchor = 0; anchor < weights.size(); ++anchor) {
    if (const int row = rows[anchor]; tilt(row) > 0) {
      reached(comparison.strata.of_row[row], comparison.level[row]) +=
          weights[anchor] * inverse(row);
      exposed[comparison.strata.of_row[row]] += weights[anchor] * tilt(row);
    }
  }
  const int count = contrast_count(comparison, rule);
  SparseRows contrasts;
  for (const int row : rows) {
    const int stratum = comparison.strata.of_row[row];
    const int level = comparison.level[row];
    for (int contrast = 0; contrast < count && tilt(row) > 0 && reached.row(stratum).minCoeff() > 0;
         ++contrast) {
      // The factor is shared out, so that a very large one leaves the contrasts in scale.
      const double factor = level == contrast ? 1 : -1 / rule.odds;
      contrasts.add({.column = (stratum * count) + contrast,
                     .value = factor * inverse(row) * exposed[stratum] / reached(stratum, level)});
    }
    contrasts.end_row();
  }
  return contrasts;
}

}  // namespace

int contrast_count(const Comparison& comparison, const ContrastRule& rule) {
  const bool is_chain = rule.odds > 0 ? rule.is_equality : comparison.propensity.size() == 0;
  return comparison.levels < 2 ? 0 : comparison.levels - (is_chain ? 1 : 0);
}

SparseRows contrast_rows(const Comparison& comparison, const ContrastRule& rule,
                         std::span<const int> rows, const Eigen::VectorXd& weights) {
  if (rule.odds > 0) {
    return odds_contrasts(comparison, rule, rows, weights);
  }
  return comparison.propensity.size() == 0
             ? neighbour_contrasts(comparison, rule.trend < 0 ? -1 : 1, rows, weights)
             : weighted_contrasts(comparison, rows, weights);
}

}  // namespace acebound::adversarial
