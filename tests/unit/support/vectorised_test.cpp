#include "support/vectorised.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "support/dense.h"

namespace acebound {
namespace {

double sum_of_exponentials(std::span<const double> powers) {
  return sum_over(powers.size(), [&](std::size_t index) { return exponential(powers[index]); });
}

ACEBOUND_VECTORISED double wide_sum_of_exponentials(std::span<const double> powers) noexcept {
  return sum_of_exponentials(powers);
}

TEST(Vectorised, GivesThePlainCopysDigits) {
  std::vector<double> powers;
  double expected = 0;
  for (int count = 0; count < 70; ++count) {
    EXPECT_EQ(wide_sum_of_exponentials(powers), sum_of_exponentials(powers));
    EXPECT_NEAR(wide_sum_of_exponentials(powers), expected, 1e-14 * expected);
    powers.push_back(3 * std::sin(count));
    expected += std::exp(powers.back());
  }
}

template <typename Number>
void expect_exponentials_up_to(double largest) {
  for (int step = -5000; step <= 5000; ++step) {
    const auto power = static_cast<Number>(largest * step / 5000);
    EXPECT_NEAR(exponential(power) / std::exp(double{power}), 1,
                2 * std::numeric_limits<Number>::epsilon());
  }
  EXPECT_EQ(exponential(Number{0}), 1);
  EXPECT_EQ(exponential(Number{-800}), 0);
  EXPECT_EQ(exponential(-std::numeric_limits<Number>::infinity()), 0);
}

TEST(Vectorised, ExponentialIsRightToTheLastPlaces) {
  expect_exponentials_up_to<double>(708);
  expect_exponentials_up_to<float>(87);
}

template <typename Number>
void expect_eigens_products(double tolerance) {
  const Eigen::MatrixX<Number> all = Eigen::MatrixX<Number>::Random(1100, 12);
  for (const int rows : {0, 1, 17, 512, 1099}) {
    for (const auto& [lefts, rights] : {std::pair(0, 2), {1, 1}, {3, 2}, {7, 5}, {2, 9}}) {
      const auto left = all.bottomLeftCorner(rows, lefts);
      const auto right = all.topRightCorner(rows, rights);
      const Eigen::MatrixXd wide = left.template cast<double>();
      const Eigen::MatrixXd expected = wide.transpose().lazyProduct(right.template cast<double>());
      EXPECT_LE((cross_products(left, right) - expected).norm(), tolerance);
      EXPECT_EQ(cross_products(left, left, Entries::symmetric), cross_products(left, left));
    }
  }
}

TEST(CrossProducts, EqualEigensForEveryShapeOfEdge) {
  expect_eigens_products<double>(1e-11);
  expect_eigens_products<float>(1e-3);
}

}  // namespace
}  // namespace acebound
