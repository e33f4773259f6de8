#include "exact/pricing.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "exact/limits.h"
#include "support/interval.h"

namespace acebound::exact {
namespace {

/// One table of this size is quicker than several smaller ones.
constexpr double free_table_size = 256;

double table_size(const std::vector<int>& entries, const std::vector<int>& sizes) {
  double size = 1;
  for (const int entry : entries) {
    size *= sizes[entry];
  }
  return size;
}

VariableSet entries_of(const Event& event) {
  VariableSet entries;
  for (const Literal& literal : event) {
    entries.push_back(literal.entry);
  }
  return entries;
}

/// Adds one more, faster varying, dimension to a list of indices.
std::vector<int> spread(const std::vector<int>& indices, int size, int stride) {
  std::vector<int> wider;
  wider.reserve(indices.size() * size);
  for (const int index : indices) {
    for (int level = 0; level < size; ++level) {
      wider.push_back(index + (level * stride));
    }
  }
  return wider;
}

}  // namespace

Pricer::Pricer(const ResponseSpace& space) : sizes_(space.sizes), bucket_of_entry_(sizes_.size()) {
  std::set<VariableSet> scopes;
  for (const Event& event : space.events()) {
    scopes.insert(entries_of(event));
  }
  for (const Restriction& restriction : space.restrictions) {
    scopes.insert({restriction.first, restriction.second});
  }
  std::vector<VariableSet> neighbours(sizes_.size());
  for (const VariableSet& scope : scopes) {
    for (const int entry : scope) {
      neighbours[entry] = unite(neighbours[entry], subtract(scope, {entry}));
    }
  }
  plan_buckets(std::move(neighbours));
  link_buckets();
  for (const Event& event : space.events()) {
    events_.push_back(place(event));
  }
  for (const Restriction& restriction : space.restrictions) {
    for (const auto& [first, second] : restriction.forbidden) {
      forbidden_.push_back(place({{.entry = restriction.first, .level = first},
                                  {.entry = restriction.second, .level = second}}));
    }
  }
}

void Pricer::plan_buckets(std::vector<VariableSet> neighbours) {
  VariableSet left(sizes_.size());
  std::ranges::iota(left, 0);
  const auto cost = [&](int entry) { return table_size(neighbours[entry], sizes_); };
  while (!left.empty()) {
    const int entry = *std::ranges::min_element(left, {}, cost);
    Bucket bucket;
    if (neighbours[entry].size() + 1 == left.size() ||
        (buckets_.empty() && table_size(left, sizes_) <= free_table_size)) {
      bucket.scope = std::exchange(left, {});
    } else {
      bucket.scope = neighbours[entry];
      for (const int other : bucket.scope) {
        neighbours[other] = subtract(unite(neighbours[other], bucket.scope),
                                     {std::min(entry, other), std::max(entry, other)});
      }
      bucket.scope.insert(bucket.scope.begin(), entry);
      left = subtract(left, {entry});
    }
    const double size = table_size(bucket.scope, sizes_);
    work_ += size;
    check_size(work_, max_pricing_work, "steps to find one response type");
    bucket.table.resize(static_cast<std::size_t>(size));
    for (const int member : bucket.scope) {
      bucket_of_entry_[member] = buckets_.size();
    }
    buckets_.push_back(std::move(bucket));
  }
}

void Pricer::link_buckets() {
  for (Bucket& bucket : std::span(buckets_).first(buckets_.size() - 1)) {
    const std::vector<int> rest(bucket.scope.begin() + 1, bucket.scope.end());
    bucket.parent = first_bucket(rest);
    work_ += static_cast<double>(buckets_[bucket.parent].table.size());
    check_size(work_, max_pricing_work, "steps to find one response type");
    const std::vector<int> stride = strides(rest);
    bucket.message_index = {0};
    for (const int entry : buckets_[bucket.parent].scope) {
      bucket.message_index = spread(bucket.message_index, sizes_[entry], stride[entry]);
    }
  }
}

std::size_t Pricer::first_bucket(const std::vector<int>& entries) const {
  std::size_t first = buckets_.size() - 1;
  for (const int entry : entries) {
    first = std::min(first, bucket_of_entry_[entry]);
  }
  return first;
}

std::vector<int> Pricer::strides(const std::vector<int>& scope) const {
  std::vector<int> stride(sizes_.size());
  int step = 1;
  for (std::size_t position = scope.size(); position-- > 0;) {
    stride[scope[position]] = step;
    step *= sizes_[scope[position]];
  }
  return stride;
}

Pricer::Placement Pricer::place(const Event& event) {
  const VariableSet entries = entries_of(event);
  Placement placement{.bucket = first_bucket(entries)};
  Bucket& bucket = buckets_[placement.bucket];
  const std::vector<int> stride = strides(bucket.scope);
  for (const Literal& literal : event) {
    placement.base += literal.level * stride[literal.entry];
  }
  const auto [offsets, is_new] = bucket.offsets.try_emplace(entries, 1, 0);
  if (is_new) {
    for (const int entry : bucket.scope) {
      if (!contains(entries, entry)) {
        offsets->second = spread(offsets->second, sizes_[entry], stride[entry]);
      }
    }
  }
  placement.offsets = &offsets->second;
  work_ += static_cast<double>(offsets->second.size()) / 4;  // most weights are zero
  check_size(work_, 2 * max_pricing_work, "steps to find one response type");
  return placement;
}

void Pricer::add(const Placement& placement, double weight) {
  double* cells = buckets_[placement.bucket].table.data() + placement.base;
  for (const int offset : *placement.offsets) {
    cells[offset] += weight;
  }
}

std::vector<PricedType> Pricer::cheapest(const std::vector<double>& weights, std::size_t count) {
  for (Bucket& bucket : buckets_) {
    std::ranges::fill(bucket.table, 0);
  }
  for (std::size_t event = 0; event < events_.size(); ++event) {
    if (weights[event] != 0) {
      add(events_[event], weights[event]);
    }
  }
  for (const Placement& placement : forbidden_) {
    add(placement, infinity);
  }
  std::vector<double> message;
  for (const Bucket& bucket : std::span(buckets_).first(buckets_.size() - 1)) {
    message.assign(bucket.table.size() / sizes_[bucket.scope.front()], infinity);
    for (std::size_t start = 0; start < bucket.table.size(); start += message.size()) {
      for (std::size_t cell = 0; cell < message.size(); ++cell) {
        message[cell] = std::min(message[cell], bucket.table[start + cell]);
      }
    }
    std::vector<double>& target = buckets_[bucket.parent].table;
    for (std::size_t cell = 0; cell < target.size(); ++cell) {
      target[cell] += message[bucket.message_index[cell]];
    }
  }

  const std::vector<double>& root = buckets_.back().table;
  std::vector<int> cells(root.size());
  std::ranges::iota(cells, 0);
  const auto kept = std::span(cells).first(std::min(count, cells.size()));
  // Ties are scattered, because neighbouring cells are nearly the same type.
  std::ranges::partial_sort(cells, cells.begin() + std::ssize(kept), {}, [&](int cell) {
    return std::pair(root[cell], static_cast<unsigned>(cell) * 2654435761U);
  });
  std::vector<PricedType> found;
  for (const int cell : kept) {
    if (root[cell] < infinity) {
      found.push_back({.levels = decode(cell), .price = root[cell]});
    }
  }
  return found;
}

std::size_t Pricer::links() const {
  std::size_t count = 0;
  for (const Bucket& bucket : std::span(buckets_).first(buckets_.size() - 1)) {
    count += bucket.table.size() / sizes_[bucket.scope.front()];
  }
  return count;
}

std::vector<PartialType> Pricer::partial_types() const {
  std::vector<std::size_t> starts{0};
  for (const Bucket& bucket : buckets_) {
    starts.push_back(starts.back() + bucket.table.size());
  }
  std::vector<PartialType> parts(starts.back());
  for (int event = 0; event < std::ssize(events_); ++event) {
    for (const int offset : *events_[event].offsets) {
      parts[starts[events_[event].bucket] + events_[event].base + offset].events.push_back(event);
    }
  }
  int first_link = 0;
  for (std::size_t index = 0; index + 1 < buckets_.size(); ++index) {
    const Bucket& bucket = buckets_[index];
    const int count = static_cast<int>(bucket.table.size()) / sizes_[bucket.scope.front()];
    for (int cell = 0; cell < std::ssize(bucket.table); ++cell) {
      parts[starts[index] + cell].links.push_back(
          {.index = first_link + (cell % count), .value = 1});
    }
    for (std::size_t cell = 0; cell < bucket.message_index.size(); ++cell) {
      parts[starts[bucket.parent] + cell].links.push_back(
          {.index = first_link + bucket.message_index[cell], .value = -1});
    }
    first_link += count;
  }
  for (const Placement& placement : forbidden_) {
    for (const int offset : *placement.offsets) {
      parts[starts[placement.bucket] + placement.base + offset] = {};
    }
  }
  std::erase_if(parts,
                [](const PartialType& part) { return part.events.empty() && part.links.empty(); });
  return parts;
}

std::vector<int> Pricer::decode(std::size_t root_cell) const {
  std::vector<int> levels(sizes_.size());
  const std::vector<int>& root = buckets_.back().scope;
  for (std::size_t position = root.size(); position-- > 0;) {
    levels[root[position]] = static_cast<int>(root_cell % sizes_[root[position]]);
    root_cell /= sizes_[root[position]];
  }
  for (std::size_t index = buckets_.size() - 1; index-- > 0;) {
    const Bucket& bucket = buckets_[index];
    const int entry = bucket.scope.front();
    std::size_t cell = 0;
    for (const int other : std::span(bucket.scope).subspan(1)) {
      cell = (cell * sizes_[other]) + levels[other];
    }
    const std::size_t stride = bucket.table.size() / sizes_[entry];
    for (int level = 1; level < sizes_[entry]; ++level) {
      if (bucket.table[cell + (level * stride)] < bucket.table[cell + (levels[entry] * stride)]) {
        levels[entry] = level;
      }
    }
  }
  return levels;
}

}  // namespace acebound::exact
