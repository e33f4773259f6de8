#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace acebound {

/// A stable sort by the unsigned member `key`, through `spare`, which is at least as long. Its time
/// per item hardly grows with their number, where that of Boost's spreadsort doubles from a million
/// to ten million.
template <typename Item>
void radix_sort(std::span<Item> items, std::span<Item> spare) {
  constexpr std::size_t few = 32;
  constexpr int most_bits = 11;  // more streams of writes than this outrun the cache
  if (items.size() <= few) {
    for (std::size_t next = 1; next < items.size(); ++next) {
      const Item item = items[next];
      std::size_t place = next;
      for (; place > 0 && item.key < items[place - 1].key; --place) {
        items[place] = items[place - 1];
      }
      items[place] = item;
    }
    return;
  }
  const auto [least, most] = std::ranges::minmax(items, {}, &Item::key);
  if (least.key == most.key) {
    return;
  }
  const int bits = std::min<int>(std::bit_width(items.size()), most_bits);
  const int shift = std::max<int>(std::bit_width(most.key - least.key) - bits, 0);
  const auto digit = [&](const Item& item) { return (item.key - least.key) >> shift; };
  std::vector<std::uint32_t> places(digit(most) + 1);
  for (const Item& item : items) {
    ++places[digit(item)];
  }
  std::exclusive_scan(places.begin(), places.end(), places.begin(), std::uint32_t{0});
  for (const Item& item : items) {
    spare[places[digit(item)]++] = item;
  }
  std::uint32_t first = 0;
  for (const std::uint32_t last : places) {
    std::copy(spare.begin() + first, spare.begin() + last, items.begin() + first);
    if (last - first > 1 && shift > 0) {
      radix_sort(items.subspan(first, last - first), spare.subspan(first));
    }
    first = last;
  }
}

}  // namespace acebound
