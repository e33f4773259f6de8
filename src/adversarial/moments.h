#pragma once

#include <Eigen/Core>
#include <memory>
#include <span>
#include <vector>

namespace acebound::adversarial {

struct Entry {
  int column = 0;
  double value = 0;
};

/// A sparse matrix that is written and read a row at a time.
template <typename Item>
struct RaggedRows {
  std::vector<Item> entries;
  std::vector<int> first = {0};

  void add(const Item& item) { entries.push_back(item); }
  void end_row() { first.push_back(static_cast<int>(entries.size())); }
  [[nodiscard]] int rows() const { return static_cast<int>(first.size()) - 1; }
  [[nodiscard]] std::span<const Item> row(int index) const {
    return {entries.data() + first[index], entries.data() + first[index + 1]};
  }
};
using SparseRows = RaggedRows<Entry>;

[[nodiscard]] inline double dot(std::span<const Entry> entries, const double* dense) {
  double sum = 0;
  for (const Entry& entry : entries) {
    sum += entry.value * dense[entry.column];
  }
  return sum;
}

/// What the critic reads off each candidate: `width` of the `count` features, the rest being zero.
struct FeatureTable {
  int count = 0;
  int width = 0;
  std::vector<Entry> entries;

  [[nodiscard]] std::span<const Entry> row(int unit) const {
    return {entries.data() + (static_cast<std::size_t>(unit) * width),
            static_cast<std::size_t>(width)};
  }
};

/// A run of features that, times `weight`, is a run of an anchor's moments.
struct Link {
  int feature = 0;
  int multiplier = 0;
  int length = 0;
  double weight = 0;
};

/// What the multipliers pay for each feature, through these links.
void price_features(std::span<const Link> links, const Eigen::VectorXd& multipliers,
                    std::span<double> prices);

/// Turns scores into each candidate's share of its anchor, in place, and returns the weighted sum
/// of the anchors' smoothed maxima. `weights` may be empty.
double soften(std::span<double> scores, std::span<const int> first, std::span<const double> weights,
              double temperature);

/// What the critic sees of each candidate: moments whose mean is zero under every true model. They
/// are kept as products, since an anchor's candidates share its links and folds share the features.
struct Moments {
  std::span<const int> first;  ///< as in `Units`
  std::shared_ptr<const FeatureTable> features;
  RaggedRows<Link> links;  ///< by anchor, in the order of their multipliers
  SparseRows of_anchor;    ///< subtracted from each of the anchor's candidates

  /// Each candidate's payoff plus multipliers . moments, without the anchor's own moments.
  [[nodiscard]] Eigen::VectorXd scores(const Eigen::VectorXd& payoff,
                                       const Eigen::VectorXd& multipliers) const;
  /// The most that one of the anchor's candidates scores. `prices` is room to work in.
  [[nodiscard]] double best_score(int anchor, const Eigen::VectorXd& payoff,
                                  const Eigen::VectorXd& multipliers,
                                  std::vector<double>& prices) const;
  /// The generator's best response: each candidate's share of its anchor.
  [[nodiscard]] Eigen::VectorXd best_response(const Eigen::VectorXd& payoff,
                                              const Eigen::VectorXd& multipliers,
                                              double temperature) const;
};

}  // namespace acebound::adversarial
