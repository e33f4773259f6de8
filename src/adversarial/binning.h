#pragma once

#include <optional>
#include <span>
#include <vector>

#include "adversarial/anchors.h"
#include "adversarial/critic.h"

namespace acebound::adversarial {

/// Groups the rows by what a generator and a critic read of them.
class Binning {
 public:
  Binning(const Generator& generator, const Critic& critic);

  /// One anchor for each set of rows with weight that cannot be told apart.
  [[nodiscard]] Anchors exact(std::span<const double> weights) const;
  /// Whether that merges rows.
  [[nodiscard]] bool is_table() const { return is_table_; }
  /// About `count` anchors, and at least `least_in_cell` for each cell of the discrete variables.
  /// Each is the central row of a bin.
  [[nodiscard]] Anchors central(double count, double least_in_cell) const;
  /// About `count` bins, each within one of `coarser` if that is not null.
  [[nodiscard]] Groups bins(double count, double least_in_cell, const Anchors* coarser) const;

 private:
  const Generator* generator_;
  bool is_table_ = false;
  Groups cells_;
  std::vector<std::vector<double>> columns_;  ///< those that matter most come first
};

/// A stratified sample of the rows. Each anchor is drawn from a slice of a bin, and stands for it.
struct RowSample {
  Anchors anchors;
  std::vector<int> bins;  ///< by anchor; a bin's anchors are neighbours
  /// By anchor: the variance of its part in a mean, for each unit of variance within its slice.
  std::vector<double> exposures;

  /// What drawing the anchors adds to the variance of the mean of their scores.
  [[nodiscard]] double added_variance(const Eigen::Ref<const Eigen::VectorXd>& scores) const;
};

/// About `count` rows, and at least `least` from each bin that has them.
[[nodiscard]] RowSample sample_rows(const Groups& bins, std::span<const double> weights,
                                    double count, double least = 2);

}  // namespace acebound::adversarial
