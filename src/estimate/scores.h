#pragma once

#include <Eigen/Core>
#include <memory>
#include <vector>

#include "data/sample.h"

namespace acebound::estimate {

/// Past this many degrees of freedom the reference laws no longer change.
inline constexpr double most_degrees = 1e6;

/// The sampling law of an estimate.
struct Noise {
  double error = 0;
  /// Satterthwaite's degrees of freedom, which are few if a few observations or clusters carry the
  /// variance: a rare treatment, or uneven weights.
  double degrees = most_degrees;
  double skewness = 0;
};

/// A centred influence function: a weighted sum of columns that estimates share, so that their
/// arithmetic costs no pass over the rows.
class Scores {
 public:
  Scores() = default;
  /// `unit` times a column whose entries are at most 1 in size.
  Scores(double unit, Eigen::ArrayXf column);

  [[nodiscard]] bool empty() const { return terms_.empty(); }
  void add(double rate, const Scores& other);
  /// The entries of `count` rows from `first` on, divided by `unit`.
  [[nodiscard]] Eigen::ArrayXd segment(Eigen::Index first, Eigen::Index count,
                                       double unit = 1) const;
  /// Honours counts, sampling weights and clusters.
  [[nodiscard]] Noise noise(const Sample& sample) const;

 private:
  struct Term {
    double rate = 0;
    std::shared_ptr<const Eigen::ArrayXf> column;
  };

  std::vector<Term> terms_;
};

}  // namespace acebound::estimate
