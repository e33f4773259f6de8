#pragma once

#include <span>

#include "adversarial/comparison.h"
#include "adversarial/moments.h"

namespace acebound::adversarial {

/// Which functions of a row's level are put against its responses. By default each has a product of
/// mean zero with any response that is independent of the level.
struct ContrastRule {
  /// If not 0, each level less the one below it, times this sign.
  double trend = 0;
  /// If not 0, each of two levels times this factor, less the other.
  double odds = 0;
  /// With `odds`, rows count in proportion to their propensity for this level, unless it is -1.
  int tilt = -1;
  bool is_equality = false;

  /// Whether a true model gives the products a mean of at least zero, and not exactly zero.
  [[nodiscard]] bool is_one_sided() const { return !is_equality && (trend != 0 || odds > 0); }
};

/// How many contrasts each stratum has.
[[nodiscard]] int contrast_count(const Comparison& comparison, const ContrastRule& rule);

/// The contrasts of each of `rows`, with the levels' shares taken from `weights`. Column: stratum *
/// count + contrast.
[[nodiscard]] SparseRows contrast_rows(const Comparison& comparison, const ContrastRule& rule,
                                       std::span<const int> rows, const Eigen::VectorXd& weights);

}  // namespace acebound::adversarial
