#pragma once

#include <vector>

#include "exact/block.h"
#include "exact/master.h"

namespace acebound::exact {

/// Says that, given the right event, the odds of the left event change by a factor of at most
/// `odds`. With a factor of 1 they are independent: the joint mass is the product of theirs.
struct Product {
  int left = 0;
  int right = 0;
  int joint = 0;
  double odds = 1;
  /// Whether the search branches on it. Otherwise it counts only where the data fix the left mass,
  /// which makes it linear.
  bool branches = false;
  int pairing = 0;  ///< numbers the list of products that it belongs to
  /// Whether the rest of that list, as equalities, implies it.
  bool is_implied = false;
  int limited = -1;  ///< the entry whose confounding it limits, if any
  /// An event that holds the other three, and within which the odds are taken.
  int given = 0;

  /// Whether these limits, which are indexed by event, fix the left event's odds.
  [[nodiscard]] bool is_left_fixed(const std::vector<Interval>& box) const;
  /// How far the masses are from obeying it.
  [[nodiscard]] double residual(const std::vector<double>& masses) const;
  /// Appends rows that hold for all masses within the limits, which are indexed by event.
  void relax(const std::vector<Interval>& box, std::vector<Row>& rows) const;
  /// Appends its first-order form about these masses.
  void linearise(const std::vector<double>& masses, std::vector<Row>& rows) const;
};

/// The probability whose odds are `factor` times those of `probability`.
[[nodiscard]] inline double shifted(double probability, double factor) {
  return factor * probability / (1 + ((factor - 1) * probability));
}

/// Whether limits leave a mass no room.
[[nodiscard]] inline bool is_fixed(const Interval& limits) { return limits.width() < 1e-7; }

/// What separate hidden causes and limited confounding demand of a block's response types.
struct Products {
  std::vector<Product> all;
  /// Whether every distribution of types that obeys them all comes from a model of the graph...
  bool sufficient = true;
  /// ...and from one that obeys the limit on confounding.
  bool limit_is_sufficient = true;
  /// Whether they hold each independence in full and the data fix one side of each.
  bool is_whole_and_linear = true;
};

[[nodiscard]] Products make_products(const Problem& problem, const CodedSample& data,
                                     const Layout& layout, Block& block);

}  // namespace acebound::exact
