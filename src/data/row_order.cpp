#include "data/row_order.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "support/radix_sort.h"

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
  double count = 0;
  Key company = 0;  ///< a digest of the runs that its rows are in
  Key rank = 0;

  [[nodiscard]] auto standing() const { return std::pair(-count, company); }
};

/// Rows in the table's order, with their counts.
struct Tally {
  Rows rows;
  std::vector<double> counts;  ///< empty if all are 1

  [[nodiscard]] double count(std::size_t at) const { return counts.empty() ? 1 : counts[at]; }
};

/// Merges equal rows in one pass, unless there are too many kinds for that to pay.
void merge_if_few_kinds(const std::vector<const CodedColumn*>& columns, Tally& tally) {
  const std::size_t most_kinds = std::min<std::size_t>(tally.rows.size() / 4, 1U << 16U);
  std::vector<int> slots(std::bit_ceil(2 * most_kinds + 1), -1);
  Tally kinds;
  std::vector<double> known;  // each kind's values in turn
  std::vector<double> values(columns.size());
  const auto is_kind = [&](int kind) {
    return std::ranges::equal(values, std::span(known).subspan(kind * values.size(), values.size()),
                              {}, key_of, key_of);
  };
  for (std::size_t at = 0; at < tally.rows.size(); ++at) {
    Key digest = 0;
    for (std::size_t index = 0; index < columns.size(); ++index) {
      values[index] = (*columns[index])[tally.rows[at]];
      digest = std::rotl(digest, 7) + key_of(values[index]);
    }
    std::size_t slot = scrambled(digest) & (slots.size() - 1);
    while (slots[slot] >= 0 && !is_kind(slots[slot])) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    if (slots[slot] < 0) {
      if (kinds.rows.size() == most_kinds) {
        return;
      }
      slots[slot] = static_cast<int>(kinds.rows.size());
      kinds.rows.push_back(tally.rows[at]);
      kinds.counts.push_back(0);
      known.insert(known.end(), values.begin(), values.end());
    }
    kinds.counts[slots[slot]] += tally.count(at);
  }
  tally = std::move(kinds);
}

/// Splits runs of rows that are equal so far, one column at a time.
class Sorter {
 public:
  explicit Sorter(Tally tally) : tally_(std::move(tally)), starts_(tally_.rows.size()) {
    entries_.reserve(tally_.rows.size());
    for (std::uint32_t at = 0; at < tally_.rows.size(); ++at) {
      entries_.push_back({.key = 0, .row = tally_.rows[at], .at = at});
    }
    starts_.front() = true;
    spare_.resize(entries_.size());
    tied_ = {{.first = 0, .last = static_cast<std::uint32_t>(entries_.size())}};
  }

  [[nodiscard]] std::size_t runs() const { return runs_; }

  /// Returns false if the data so far leave some of the column's order open; the rows concerned
  /// stay together. With `force`, the values settle it.
  bool split_by_variable(const CodedColumn& column, bool force) {
    if (runs_ == entries_.size()) {
      return true;
    }
    if (column.type() == VariableType::categorical || has_two_values_at_most(column)) {
      return split_by_levels(column, force);
    }
    const std::optional<double> sign = direction(column);
    if (sign || force) {
      split_by_value(column, sign.value_or(1));
    }
    return sign || force;
  }

  void split_by_value(const CodedColumn& column, double sign) {
    split(column, [&](double value) { return key_of(sign * value); });
  }

  std::vector<double> finish(Rows& rows) && {
    std::vector<double> counts;
    counts.reserve(runs_);
    rows = std::move(tally_.rows);
    rows.clear();
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      if (starts_[at]) {
        rows.push_back(entries_[at].row);
        counts.push_back(0);
      }
      counts.back() += tally_.count(entries_[at].at);
    }
    return counts;
  }

 private:
  struct Entry {
    Key key;
    std::uint32_t row;
    std::uint32_t at;  ///< its place in the tally
  };
  struct Run {
    std::uint32_t first;
    std::uint32_t last;  ///< one past its end
  };
  using Levels = std::unordered_map<Key, Level>;

  /// Calls `visit(value, count)` for each row that is no gap, in the order that is quickest to
  /// read.
  template <typename Visit>
  void each_value(const CodedColumn& column, const Visit& visit) const {
    for (std::size_t at = 0; at < tally_.rows.size(); ++at) {
      if (const double value = column[tally_.rows[at]]; !std::isnan(value)) {
        visit(value, tally_.count(at));
      }
    }
  }

  /// The same, with a digest of the row's run as a third argument.
  template <typename Visit>
  void each_value_by_run(const CodedColumn& column, const Visit& visit) const {
    Key run = 0;
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      run += starts_[at] ? 1 : 0;
      if (const double value = column[entries_[at].row]; !std::isnan(value)) {
        visit(value, tally_.count(entries_[at].at), scrambled(run));
      }
    }
  }

  [[nodiscard]] bool has_two_values_at_most(const CodedColumn& column) const {
    Key one = gap_key;
    Key other = gap_key;
    return std::ranges::all_of(tally_.rows, [&](std::uint32_t row) {
      const Key key = key_of(column[row]);
      return key == one || key == other || key == gap_key ||
             std::exchange(other, std::exchange(one, key)) == gap_key;
    });
  }

  /// False if some levels share a rank.
  static bool rank(Levels& levels, bool force) {
    std::vector<Levels::value_type*> order;
    order.reserve(levels.size());
    for (auto& level : levels) {
      order.push_back(&level);
    }
    std::ranges::sort(order, {}, [](const auto* level) {
      return std::pair(level->second.standing(), level->first);
    });
    Key last = 0;
    for (std::size_t at = 0; at < order.size(); ++at) {
      Level& level = order[at]->second;
      last += at > 0 && (force || level.standing() != order[at - 1]->second.standing()) ? 1 : 0;
      level.rank = last;
    }
    return last + 1 >= levels.size();
  }

  bool split_by_levels(const CodedColumn& column, bool force) {
    Levels levels;
    each_value(column, [&](double value, double count) { levels[key_of(value)].count += count; });
    bool is_settled = rank(levels, false);
    if (!is_settled) {
      each_value_by_run(column, [&](double value, double count, Key digest) {
        levels[key_of(value)].company += static_cast<Key>(std::min(count, 0x1p53)) * digest;
      });
      is_settled = rank(levels, force);
    }
    const Key after_all = levels.size();
    levels[gap_key].rank = after_all;
    split(column, [&](double value) { return levels[key_of(value)].rank; });
    return is_settled;
  }

  /// 1 if the numbers lean to the right, -1 if to the left, and empty if neither way.
  [[nodiscard]] std::optional<double> direction(const CodedColumn& column) const {
    // Sums run from one of the values, or a distant origin would drown them in rounding.
    std::optional<double> origin;
    double total = 0;
    double mean = 0;
    each_value(column, [&](double value, double count) {
      origin = origin.value_or(value);
      total += count;
      mean += count * (value - *origin);
    });
    mean /= total;
    Lean lean;
    each_value(column, [&](double value, double count) {
      const double offset = value - *origin - mean;
      lean.add(count * offset * offset * offset);
    });
    if (!lean.is_clear()) {
      lean = {};
      each_value_by_run(column, [&](double value, double count, Key digest) {
        lean.add(count * (value - *origin - mean) * static_cast<double>(digest >> 11U));
      });
    }
    return lean.is_clear() ? std::optional(std::copysign(1.0, lean.sum)) : std::nullopt;
  }

  /// Sorts each run by its rows' keys.
  template <typename KeyOfValue>
  void split(const CodedColumn& column, const KeyOfValue& key_of_value) {
    constexpr std::size_t lookahead = 32;
    std::size_t fetched = 0;
    std::vector<Run> tied;
    for (std::size_t index = 0; index < tied_.size(); ++index) {
      const auto [first, last] = tied_[index];
      // Scattered reads overlap if they are asked for early: in short runs, several runs early.
      for (; fetched < std::min(index + (lookahead / 2), tied_.size()); ++fetched) {
        column.prefetch(entries_[tied_[fetched].first].row);
        column.prefetch(entries_[tied_[fetched].last - 1].row);
      }
      for (std::size_t at = first; at < last; ++at) {
        column.prefetch(entries_[std::min<std::size_t>(at + lookahead, last - 1)].row);
        entries_[at].key = key_of_value(column[entries_[at].row]);
      }
      split_run(tied_[index], tied);
    }
    tied_ = std::move(tied);
  }

  void split_run(Run run, std::vector<Run>& tied) {
    const std::size_t size = run.last - run.first;
    radix_sort(std::span(entries_).subspan(run.first, size), std::span(spare_));
    for (std::uint32_t first = run.first, at = first + 1; at <= run.last; ++at) {
      if (at < run.last && entries_[at].key == entries_[at - 1].key) {
        continue;
      }
      if (at - first > 1) {
        tied.push_back({.first = first, .last = at});
      }
      runs_ += first > run.first ? 1 : 0;
      starts_[first] = true;
      first = at;
    }
  }

  Tally tally_;
  std::vector<Entry> entries_;
  std::vector<Entry> spare_;
  std::vector<bool> starts_;
  std::vector<Run> tied_;  ///< the runs of several rows
  std::size_t runs_ = 1;
};

}  // namespace

std::vector<const CodedColumn*> RowColumns::distinguishing() const {
  std::vector<const CodedColumn*> columns = variables;
  columns.insert(columns.end(), {cluster, weights});
  std::erase(columns, nullptr);
  return columns;
}

std::vector<double> sort_and_merge(const RowColumns& columns, Rows& rows) {
  Tally tally{.rows = std::move(rows), .counts = {}};
  if (columns.counts != nullptr) {
    tally.counts.resize(tally.rows.size());
    std::ranges::transform(tally.rows, tally.counts.begin(),
                           [&](std::uint32_t row) { return std::round((*columns.counts)[row]); });
  }
  merge_if_few_kinds(columns.distinguishing(), tally);
  Sorter sorter(std::move(tally));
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
    sorter.split_by_value(*columns.weights, 1);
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
