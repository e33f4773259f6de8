#pragma once

#include <vector>

#include "exact/block.h"
#include "exact/master.h"
#include "exact/products.h"

namespace acebound::exact {

/// The distributions of response types that fit one stratum.
struct StratumLaw {
  std::vector<Cell> cells;
  /// The products in force, and proved limits on their factors' masses, indexed by event.
  std::vector<Product> products;
  std::vector<Interval> box;
  /// The masses under one distribution that fits, if one is known and there are products.
  std::vector<double> member;

  /// One for each cell with a positive target, in order.
  [[nodiscard]] std::vector<Row> rows() const;
  [[nodiscard]] bool is_linear() const;
};

/// How long a branching search may go on: a share of what is left of the ledger's stage, and always
/// a little.
struct Budget {
  double fraction = 0;

  static Budget brief() { return {}; }
  static Budget whole() { return {.fraction = 1}; }
  [[nodiscard]] Budget share(std::size_t parts) const {
    return {.fraction = fraction / static_cast<double>(parts)};
  }
  /// The master's work at which a search that starts now stops.
  [[nodiscard]] double end(const Master& master) const;
};

struct StratumOptimum {
  double bound = infinity;  ///< proved; infinite if nothing fits
  /// The best distribution found, or else the best of a relaxation.
  std::vector<double> masses;
  bool obeys_products = false;
  /// If asked for: the minimum is near `level` plus these times the nodes' masses.
  std::vector<Term> slopes;
  double level = 0;
};

/// Finds the limits on the factors of `products` and keeps those that the limits make usable.
/// False if that shows that nothing fits, or if the stage's share of the time runs out.
[[nodiscard]] bool impose(const std::vector<Product>& products, Master& master, StratumLaw& law);

/// Minimises the sum of `costs` times masses, by spatial branch and bound where it is bilinear.
[[nodiscard]] StratumOptimum minimise_stratum(const StratumLaw& law, std::vector<double> costs,
                                              const Budget& budget, bool with_slopes,
                                              Master& master);

/// Each event that is a factor of one of the products.
[[nodiscard]] std::vector<int> factors_of(const std::vector<Product>& products);

}  // namespace acebound::exact
