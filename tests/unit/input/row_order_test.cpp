#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <set>

#include "data/sample_builder.h"
#include "support/problems.h"

namespace acebound {
namespace {

using Numbers = std::vector<double>;
using Recoding = std::function<double(double)>;

constexpr int row_count = 120;
constexpr int most_levels = 30;

/// Balanced columns leave the order to the others.
Numbers draw_column(std::mt19937& random, int levels, bool is_balanced) {
  Numbers values(row_count);
  for (int row = 0; row < row_count; ++row) {
    values[row] = is_balanced ? row % levels : static_cast<int>(random() % levels);
  }
  std::ranges::shuffle(values, random);
  return values;
}

Recoding relabelling(std::mt19937& random) {
  Numbers names(most_levels);
  std::ranges::iota(names, 0);
  std::ranges::shuffle(names, random);
  return [names](double value) { return names[static_cast<int>(value)]; };
}

Recoding rescaling(std::mt19937& random) {
  const double factor = (random() % 2 == 0 ? -0.37 : 1e-3) * static_cast<double>(1 + random() % 9);
  return [factor](double value) { return 273.15 + (factor * value); };
}

Sample sample_of(const testing::NamedColumns& columns) {
  const SampleRequest request{.variables = {"site", "dose", "arm", "y"},
                              .types = {{"site", VariableType::categorical}},
                              .outcome = 3,
                              .cluster = "family"};
  return build_sample(testing::make_table(columns), request).sample;
}

double user_value(const Variable& variable, std::size_t row) {
  const double value = variable.values[row];
  const bool is_coded = variable.type == VariableType::categorical;
  return is_coded ? std::stod(variable.labels[static_cast<int>(value)]) : value;
}

TEST(RowOrder, no_coding_of_a_column_moves_a_row) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    const auto draw = [&](int levels) { return draw_column(random, levels, random() % 3 > 0); };
    testing::NamedColumns columns = {{"site", draw(4)},
                                     {"dose", draw(trial % 2 == 0 ? 3 : 20)},
                                     {"arm", draw(2)},
                                     {"y", draw_column(random, trial % 3 == 0 ? 2 : 15, false)},
                                     {"family", draw(most_levels)}};
    columns[3].second[0] = std::nan("");
    const Sample before = sample_of(columns);
    const std::vector<Recoding> recodings = {relabelling(random), rescaling(random),
                                             relabelling(random), rescaling(random),
                                             relabelling(random)};
    for (std::size_t index = 0; index < columns.size(); ++index) {
      Numbers& values = columns[index].second;
      std::ranges::transform(values, values.begin(), recodings[index]);
      std::ranges::reverse(values);
    }
    const Sample after = sample_of(columns);
    ASSERT_EQ(after.counts, before.counts) << trial;
    ASSERT_EQ(after.clusters, before.clusters) << trial;
    for (std::size_t index = 0; index < before.variables.size(); ++index) {
      for (std::size_t row = 0; row < before.rows(); ++row) {
        const double expected = recodings[index](user_value(before.variables[index], row));
        const double found = user_value(after.variables[index], row);
        ASSERT_TRUE(found == expected || (std::isnan(found) && std::isnan(expected))) << trial;
      }
    }
  }
}

TEST(RowOrder, equal_rows_merge_in_a_symmetric_table_too_long_for_a_plain_sort) {
  testing::NamedColumns columns = {
      {"site", {}}, {"dose", {}}, {"arm", {}}, {"y", {}}, {"family", {}}};
  for (int row = 0; row < 3 * 5 * 2 * 7 * 2 * 3; ++row) {
    int rest = row;
    for (int index = 0; const int levels : {3, 5, 2, 7, 2}) {
      columns[index++].second.push_back((rest % levels) - 1.5);
      rest /= levels;
    }
  }
  const Sample sorted = sample_of(columns);
  EXPECT_EQ(sorted.counts, Numbers(3 * 5 * 2 * 7 * 2, 3));

  // With this many copies of each row, they are merged before the sort.
  for (auto& [name, values] : columns) {
    const Numbers once = values;
    values.insert(values.end(), once.rbegin(), once.rend());
  }
  const Sample merged = sample_of(columns);
  EXPECT_EQ(merged.counts, Numbers(sorted.rows(), 6));
  EXPECT_EQ(merged.clusters, sorted.clusters);
  for (std::size_t index = 0; index < sorted.variables.size(); ++index) {
    EXPECT_EQ(merged.variables[index].values, sorted.variables[index].values);
  }
}

TEST(RowOrder, a_long_table_keeps_each_row_whole) {
  constexpr int rows = 100'000;
  const auto dose_of = [](int serial) { return std::round(30 * std::sin(serial)); };
  testing::NamedColumns columns = {{"dose", {}}, {"serial", {}}, {"y", {}}, {"count", {}}};
  for (int serial = 0; serial < rows; ++serial) {
    columns[0].second.push_back(dose_of(serial));
    columns[1].second.push_back(serial);
    columns[2].second.push_back(serial % 7);
    columns[3].second.push_back(serial > 30'000 && serial < 70'000 ? 0 : 1 + (serial % 3));
  }
  SampleRequest request{.variables = {"dose", "serial", "y"}, .outcome = 2};
  request.counts = "count";
  const Sample sample = build_sample(testing::make_table(columns), request).sample;
  std::set<int> serials;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    const auto serial = static_cast<int>(sample.variables[1].values[row]);
    ASSERT_EQ(sample.variables[0].values[row], dose_of(serial));
    ASSERT_EQ(sample.variables[2].values[row], serial % 7);
    ASSERT_EQ(sample.counts[row], columns[3].second[serial]);
    serials.insert(serial);
  }
  EXPECT_EQ(serials.size(), 60'001);
  EXPECT_EQ(sample.rows(), serials.size());
}

}  // namespace
}  // namespace acebound
