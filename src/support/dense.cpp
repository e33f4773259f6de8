#include "support/dense.h"

#include <algorithm>
#include <array>

#include "support/vectorised.h"

namespace acebound {
namespace {

// A tile's running sums fill 12 of AVX2's 16 registers, and its rows stay in the first cache.
constexpr int tile_lefts = 2;
constexpr int tile_rights = 3;
constexpr Eigen::Index block_bytes = 4096;

/// Columns, as the kernel sees them.
template <typename Number>
struct Strip {
  const Number* data;
  Eigen::Index stride;
  Eigen::Index columns;
};

/// Adds to `out` the products of columns from `first_left` and from `first_right` on.
template <int lefts, int rights, typename Number>
void add_tile(const Strip<Number>& left, Eigen::Index first_left, const Strip<Number>& right,
              Eigen::Index first_right, Eigen::Index rows, double* out) {
  constexpr auto width = static_cast<Eigen::Index>(lanes<Number>);
  const Number* const ones = left.data + (first_left * left.stride);
  const Number* const others = right.data + (first_right * right.stride);
  const auto product = [&](int pair, Eigen::Index row) {
    return ones[((pair % lefts) * left.stride) + row] *
           others[((pair / lefts) * right.stride) + row];
  };
  std::array<std::array<Number, width>, lefts * rights> sums{};
  Eigen::Index row = 0;
  for (; row + width <= rows; row += width) {
#pragma GCC unroll 1
    for (Eigen::Index lane = 0; lane < width; ++lane) {
#pragma GCC unroll 8
      for (int pair = 0; pair < lefts * rights; ++pair) {
        sums[pair][lane] += product(pair, row + lane);
      }
    }
  }
  for (int pair = 0; pair < lefts * rights; ++pair) {
    double total = sum_of_lanes(sums[pair]);
    for (Eigen::Index rest = row; rest < rows; ++rest) {
      total += product(pair, rest);
    }
    out[((first_right + (pair / lefts)) * left.columns) + first_left + (pair % lefts)] += total;
  }
}

template <int rights, typename Number>
void add_tiles(const Strip<Number>& left, const Strip<Number>& right, Eigen::Index first_right,
               Eigen::Index rows, Entries entries, double* out) {
  Eigen::Index first = entries == Entries::symmetric ? first_right : 0;
  for (; first + tile_lefts <= left.columns; first += tile_lefts) {
    add_tile<tile_lefts, rights>(left, first, right, first_right, rows, out);
  }
  for (; first < left.columns; ++first) {
    add_tile<1, rights>(left, first, right, first_right, rows, out);
  }
}

template <typename Number>
ACEBOUND_VECTORISED void add_block(Strip<Number> left, Strip<Number> right, Eigen::Index rows,
                                   Entries entries, double* out) noexcept {
  Eigen::Index first = 0;
  for (; first + tile_rights <= right.columns; first += tile_rights) {
    add_tiles<tile_rights>(left, right, first, rows, entries, out);
  }
  for (; first < right.columns; ++first) {
    add_tiles<1>(left, right, first, rows, entries, out);
  }
}

template <typename Number>
Eigen::MatrixXd multiply(const Columns<Number>& left, const Columns<Number>& right,
                         Entries entries) {
  constexpr Eigen::Index block_rows = block_bytes / sizeof(Number);
  Eigen::MatrixXd out = Eigen::MatrixXd::Zero(left.cols(), right.cols());
  for (Eigen::Index row = 0; row < left.rows() && out.size() > 0; row += block_rows) {
    add_block<Number>({left.data() + row, left.outerStride(), left.cols()},
                      {right.data() + row, right.outerStride(), right.cols()},
                      std::min(block_rows, left.rows() - row), entries, out.data());
  }
  if (entries == Entries::symmetric) {
    return out.selfadjointView<Eigen::Lower>();
  }
  return out;
}

}  // namespace

Eigen::MatrixXd cross_products(const Columns<double>& left, const Columns<double>& right,
                               Entries entries) {
  return multiply(left, right, entries);
}

Eigen::MatrixXd cross_products(const Columns<float>& left, const Columns<float>& right,
                               Entries entries) {
  return multiply(left, right, entries);
}

}  // namespace acebound
