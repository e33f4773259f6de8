#include "support/radix_sort.h"

#include <gtest/gtest.h>

#include <random>

namespace acebound {
namespace {

struct Item {
  std::uint64_t key = 0;
  int arrival = 0;

  bool operator==(const Item&) const = default;
};

TEST(RadixSort, AgreesWithAStableSortOnKeysOfAnySpread) {
  std::mt19937_64 random(11);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Item> items(random() % (trial % 10 == 0 ? 20'000 : 100));
    const std::uint64_t base = trial % 2 == 0 ? 0 : random();
    const std::uint64_t least_shift = random() % 64;
    int arrivals = 0;
    for (Item& item : items) {
      // Shifts of all sizes crowd most keys into a small part of their range.
      const std::uint64_t shift = std::max(least_shift, trial % 3 == 0 ? random() % 64 : 0);
      item = {.key = base + (random() >> shift), .arrival = arrivals++};
    }
    std::vector<Item> expected = items;
    std::ranges::stable_sort(expected, {}, &Item::key);
    std::vector<Item> spare(items.size());
    radix_sort(std::span(items), std::span(spare));
    ASSERT_TRUE(items == expected) << "trial " << trial;
  }
}

}  // namespace
}  // namespace acebound
