#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "adversarial/layout.h"
#include "adversarial/reading.h"

namespace acebound::adversarial {

/// Where the independence of separate hidden causes is linearised: for each separation and stratum
/// in turn, the law of the left features and then that of the right ones.
struct Tangent {
  Eigen::VectorXd laws;
  /// How much the generator pays for leaving these laws, as a share of the penalty; 0 for nothing.
  double stiffness = 0;
};

/// The critic's check that responses with separate hidden causes are independent. That constraint,
/// E[f g] = E[f] E[g], is not linear in the generator, so it is taken at a tangent (a, b), as
/// E[(f - a)(g - b)] = 0. Further moments, f - a and g - b, hold the generator near the tangent.
class Products {
 public:
  /// The multipliers are numbered from `first`. Separations that are too large are left out.
  Products(const Generator& generator, int first);
  Products() = default;

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] int law_count() const { return law_count_; }
  [[nodiscard]] std::vector<Run> runs() const;
  void refine(Groups& groups) const;

  /// A candidate's moments in its own strata are its features: `feature_count`, of which `width`
  /// may not be zero.
  [[nodiscard]] int feature_count() const;
  [[nodiscard]] int width() const;
  void read(const Tangent& tangent, const Units& units, int unit, int row, int first,
            std::span<Entry> features) const;
  void add_links(int row, int first_feature, RaggedRows<Link>& links) const;
  /// The part of the moments that is the same for all of a row's candidates, negated.
  void add_offsets(const Tangent& tangent, int row, SparseRows& offsets) const;
  void add_metric(const Tangent& tangent, SparseRows& metric) const;

  /// The laws of a generator that gives each candidate this weight.
  [[nodiscard]] Eigen::VectorXd laws(const Units& units, std::span<const int> rows,
                                     const Eigen::VectorXd& weights) const;

  /// Positive numbers, scaled so that each law among them sums to 1.
  [[nodiscard]] Eigen::VectorXd normalised(Eigen::VectorXd laws) const;

  /// Means over strata, for a move of the laws by `step`.
  struct Move {
    double squared_length = 0;
    double error = 0;  ///< of the linearised Lagrangian, at these multipliers
  };
  [[nodiscard]] Move measure(const Eigen::VectorXd& step, const Eigen::VectorXd& multipliers) const;
  /// Zeroes the entries of the moments that only hold the generator near the tangent.
  void keep_products(Eigen::VectorXd& moments) const;

 private:
  struct Pair {
    Reading left;
    Reading right;
    int lefts = 0;
    int rights = 0;
    Groups strata;
    Eigen::VectorXd mass;  ///< by stratum
    int first = 0;
    int first_law = 0;

    /// A stratum's multipliers: the products, left index slowest, then the two laws.
    [[nodiscard]] int start(int stratum) const {
      return first + (stratum * ((lefts * rights) + lefts + rights));
    }
    [[nodiscard]] int width() const {
      return ((rights + 1) * left.width()) + ((lefts + 1) * right.width());
    }
    /// The unit's left features and then its right ones.
    [[nodiscard]] std::vector<Entry> read(const Units& units, int unit, int row) const;
    [[nodiscard]] int law(int stratum) const { return first_law + (stratum * (lefts + rights)); }
  };

  std::vector<Pair> pairs_;
  int size_ = 0;
  int law_count_ = 0;
};

}  // namespace acebound::adversarial
