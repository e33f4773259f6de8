#include "data/row_order.h"

#include <algorithm>
#include <bit>
#include <boost/sort/spreadsort/integer_sort.hpp>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <utility>

namespace acebound {
namespace {

using Key = std::uint64_t;

constexpr Key sign_bit = Key{1} << 63U;
constexpr Key gap_key = std::numeric_limits<Key>::max();
/// A sum that is this small beside its terms may owe its sign to rounding.
constexpr double negligible = 1e-6;

/// Keys ascend as the numbers do, and gaps come last.
Key key_of(double value) {
  const auto bits = std::bit_cast<Key>(value);
  const Key key = (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
  return std::isnan(value) ? gap_key : key;
}

double value_of(Key key) {
  return std::bit_cast<double>((key & sign_bit) != 0 ? key & ~sign_bit : ~key);
}

/// Bits that follow no pattern in `number`.
Key scrambled(Key number) {
  constexpr Key odd = 0x9E3779B97F4A7C15;
  for (int round = 0; round < 3; ++round) {
    number = (number + 1) * odd;
    number ^= number >> 29U;
  }
  return number;
}

/// A sum of which only the sign matters.
struct Lean {
  double sum = 0;
  double size = 0;

  void add(double term) {
    sum += term;
    size += std::abs(term);
  }
  [[nodiscard]] bool is_clear() const { return std::abs(sum) > negligible * size; }
};

struct Level {
  Key key = 0;
  double count = 0;
  Key company = 0;  ///< a digest of the runs that its rows are in
  Key rank = 0;

  [[nodiscard]] auto standing() const { return std::pair(-count, company); }
};

/// Splits runs of rows that are equal so far, one column at a time.
class Sorter {
 public:
  Sorter(const Rows& rows, const CodedColumn* counts)
      : counts_(counts), entries_(rows.size()), starts_(rows.size()) {
    std::ranges::transform(rows, entries_.begin(), [](auto row) { return Entry{0, row}; });
    starts_.front() = true;
  }

  [[nodiscard]] std::size_t runs() const { return runs_; }

  /// Returns false if the data so far leave some of the column's order open; the rows concerned
  /// stay together. With `force`, the values settle it.
  bool split_by_variable(const CodedColumn& column, bool force) {
    if (!load(column)) {
      return true;
    }
    const bool has_levels = column.type() == VariableType::categorical || has_two_values_at_most();
    if (has_levels) {
      const bool is_settled = rank_levels(force);
      split();
      return is_settled;
    }
    if (!orient() && !force) {
      return false;
    }
    split();
    return true;
  }

  void split_by_value(const CodedColumn& column) {
    if (load(column)) {
      split();
    }
  }

  std::vector<bool> finish(Rows& rows) && {
    std::ranges::transform(entries_, rows.begin(), &Entry::row);
    return std::move(starts_);
  }

 private:
  struct Entry {
    Key key;
    std::uint32_t row;
  };

  /// False if there is nothing left to split.
  bool load(const CodedColumn& column) {
    if (runs_ == entries_.size()) {
      return false;
    }
    for (Entry& entry : entries_) {
      entry.key = key_of(column[entry.row]);
    }
    return true;
  }

  /// Calls `visit(key, count, digest of the run)` for each row that is no gap.
  template <typename Visit>
  void each_value(const Visit& visit) const {
    Key run = 0;
    Key digest = 0;
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      if (starts_[at]) {
        digest = scrambled(run++);
      }
      if (const auto [key, row] = entries_[at]; key != gap_key) {
        visit(key, counts_ == nullptr ? 1 : std::round((*counts_)[row]), digest);
      }
    }
  }

  [[nodiscard]] bool has_two_values_at_most() const {
    Key one = gap_key;
    Key other = gap_key;
    return std::ranges::all_of(entries_, [&](const Entry& entry) {
      if (entry.key == gap_key || entry.key == one || entry.key == other) {
        return true;
      }
      return std::exchange(other, std::exchange(one, entry.key)) == gap_key;
    });
  }

  /// Replaces each level's key by its rank. False if some share one.
  bool rank_levels(bool force) {
    std::unordered_map<Key, Level> levels;
    each_value([&](Key key, double count, Key digest) {
      Level& level = levels[key];
      level.key = key;
      level.count += count;
      level.company += static_cast<Key>(std::min(count, 0x1p53)) * digest;
    });
    std::vector<Level*> order;
    order.reserve(levels.size());
    for (auto& [key, level] : levels) {
      order.push_back(&level);
    }
    std::ranges::sort(order, {},
                      [](const Level* level) { return std::pair(level->standing(), level->key); });
    bool is_settled = true;
    for (std::size_t at = 1; at < order.size(); ++at) {
      const bool is_tied = !force && order[at]->standing() == order[at - 1]->standing();
      order[at]->rank = order[at - 1]->rank + (is_tied ? 0 : 1);
      is_settled = is_settled && !is_tied;
    }
    for (Entry& entry : entries_) {
      entry.key = entry.key == gap_key ? order.size() : levels[entry.key].rank;
    }
    return is_settled;
  }

  /// Reverses the keys if the numbers lean to the left. False if they lean neither way.
  bool orient() {
    const double least = value_of(std::ranges::min(entries_, {}, &Entry::key).key);
    double total = 0;
    double mean = 0;
    each_value([&](Key key, double count, Key) {
      total += count;
      mean += count * (value_of(key) - least);
    });
    mean /= total;
    Lean skew;
    Lean company;
    each_value([&](Key key, double count, Key digest) {
      const double offset = value_of(key) - least - mean;
      skew.add(count * offset * offset * offset);
      company.add(count * offset * static_cast<double>(digest >> 11U));
    });
    const Lean& lean = skew.is_clear() ? skew : company;
    if (lean.is_clear() && lean.sum < 0) {
      for (Entry& entry : entries_) {
        entry.key = entry.key == gap_key ? gap_key : ~entry.key;
      }
    }
    return lean.is_clear();
  }

  /// Sorts each run by its keys, with a radix sort if it is long.
  void split() {
    for (std::size_t first = 0, last = 1; first < entries_.size(); first = last++) {
      while (last < entries_.size() && !starts_[last]) {
        ++last;
      }
      boost::sort::spreadsort::integer_sort(
          entries_.data() + first, entries_.data() + last,
          [](const Entry& entry, unsigned bits) { return entry.key >> bits; },
          [](const Entry& one, const Entry& other) { return one.key < other.key; });
      for (std::size_t at = first + 1; at < last; ++at) {
        if (entries_[at].key != entries_[at - 1].key) {
          starts_[at] = true;
          ++runs_;
        }
      }
    }
  }

  const CodedColumn* counts_;
  std::vector<Entry> entries_;
  std::vector<bool> starts_;
  std::size_t runs_ = 1;
};

}  // namespace

std::vector<bool> sort_rows(const RowColumns& columns, Rows& rows) {
  Sorter sorter(rows, columns.counts);
  std::vector<const CodedColumn*> open = columns.variables;
  const auto split_by_open = [&] {
    const std::size_t runs = sorter.runs();
    std::vector<const CodedColumn*> still_open;
    for (const CodedColumn* column : open) {
      if (!sorter.split_by_variable(*column, false)) {
        still_open.push_back(column);
      }
    }
    open = std::move(still_open);
    return sorter.runs() > runs;
  };
  split_by_open();
  if (columns.weights != nullptr) {
    sorter.split_by_value(*columns.weights);
  }
  while (!open.empty()) {
    if (!split_by_open() && !open.empty()) {
      sorter.split_by_variable(*open.front(), true);
      open.erase(open.begin());
    }
  }
  if (columns.cluster != nullptr) {
    sorter.split_by_variable(*columns.cluster, true);
  }
  return std::move(sorter).finish(rows);
}

}  // namespace acebound
