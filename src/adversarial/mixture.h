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

  /// A moment that varies among the candidates.
  struct Term {
    int multiplier;
    int place;   ///< of its feature, among those in use
    int offset;  ///< in a line of `lines_`
    double weight;
    double* column;  ///< the total's entries from its diagonal down
  };
  /// Multipliers that are updated together, with zeros for the few between that do not vary.
  struct Stretch {
    int multiplier;
    int offset;
    int length;
  };

 private:
  void find_covariance();
  /// Returns the length of a line.
  int list_terms(std::span<const Link> links, Banded& total);

  const FeatureTable* features_;
  std::vector<Entry> units_;  ///< those with a share
  std::vector<double> means_;
  std::vector<int> places_;  ///< by feature; 0 for one that is not in use
  std::vector<double> used_means_;
  std::vector<double> covariance_;
  std::vector<Term> terms_;
  std::vector<Stretch> stretches_;
  std::vector<double> lines_;  ///< each feature's covariances with the moments
};

}  // namespace acebound::adversarial
