#pragma once

#include <chrono>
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

/// When a branching search gives up.
struct Budget {
  using Clock = std::chrono::steady_clock;
  Clock::time_point deadline = Clock::time_point::max();
  double work = 0;  ///< as `Master::work` counts it

  /// A little work and no deadline, so that the machine's load has no part in the result.
  static Budget brief() { return {.work = 2e4}; }
  static Budget of_seconds(double seconds);
  /// One of `parts` equal shares of the time that is left.
  [[nodiscard]] Budget share(std::size_t parts) const;
  [[nodiscard]] bool has_time() const { return Clock::now() < deadline; }
  [[nodiscard]] bool is_spent(double worked) const;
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
