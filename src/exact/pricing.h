#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "exact/linear_program.h"
#include "exact/responses.h"
#include "graph/diagram.h"

namespace acebound::exact {

struct PricedType {
  std::vector<int> levels;  ///< one for each entry
  double price = 0;
};

/// A setting of the entries in one table of the elimination.
struct PartialType {
  std::vector<int> events;  ///< those of its table that it meets
  /// Its part in the rows that make neighbouring tables agree on the entries that they share.
  std::vector<Term> links;
};

/// Finds the response types whose events weigh least, by eliminating one entry at a time. The work
/// grows with the entries that interact, not with the number of types.
class Pricer {
 public:
  /// Throws a `limit` error before it allocates too much.
  explicit Pricer(const ResponseSpace& space);

  /// The cheapest type of all, and then up to `count - 1` other cheap ones.
  [[nodiscard]] std::vector<PricedType> cheapest(const std::vector<double>& weights,
                                                 std::size_t count);
  [[nodiscard]] double work() const { return work_; }

  /// Distributions over each table that agree on their links come from one distribution of types,
  /// so these columns make a compact program.
  [[nodiscard]] std::vector<PartialType> partial_types() const;
  [[nodiscard]] std::size_t links() const;

 private:
  /// A table over entries, the first of which varies slowest and is eliminated.
  struct Bucket {
    std::vector<int> scope;
    std::vector<double> table;
    std::size_t parent = 0;
    std::vector<int> message_index;  ///< for each cell of the parent's table
    std::map<VariableSet, std::vector<int>> offsets;
  };
  /// The cells of a bucket where an event holds.
  struct Placement {
    std::size_t bucket = 0;
    int base = 0;
    const std::vector<int>* offsets = nullptr;
  };

  void plan_buckets(std::vector<VariableSet> neighbours);
  void link_buckets();
  [[nodiscard]] std::size_t first_bucket(const std::vector<int>& entries) const;
  [[nodiscard]] std::vector<int> strides(const std::vector<int>& scope) const;
  [[nodiscard]] Placement place(const Event& event);
  void add(const Placement& placement, double weight);
  [[nodiscard]] std::vector<int> decode(std::size_t root_cell) const;

  std::vector<int> sizes_;
  std::vector<Bucket> buckets_;  ///< in order of elimination; the last is kept whole
  std::vector<std::size_t> bucket_of_entry_;
  std::vector<Placement> events_;
  std::vector<Placement> forbidden_;
  double work_ = 0;
};

}  // namespace acebound::exact
