#pragma once

#include <span>
#include <vector>

#include "adversarial/algebra.h"
#include "adversarial/moments.h"

namespace acebound::adversarial {

/// The mean and the covariance of one anchor's moments under a mixture of its candidates.
class MixtureMoments {
 public:
  explicit MixtureMoments(const FeatureTable& features);

  /// Takes the candidates from `first_unit` on, with these shares.
  void take(int first_unit, std::span<const double> shares);
  void add_mean(std::span<const Link> links, double factor, Eigen::VectorXd& total) const;
  void add_covariance(std::span<const Link> links, double factor, Banded& total);

 private:
  struct Term {
    int multiplier;
    int place;  ///< of its feature, among those in use
    double weight;
  };

  const FeatureTable* features_;
  std::vector<Entry> units_;  ///< those with a share
  std::vector<double> means_;
  std::vector<int> places_;  ///< by feature; 0 for one that is not in use
  std::vector<double> used_means_;
  std::vector<double> covariance_;
  std::vector<Term> terms_;
};

}  // namespace acebound::adversarial
