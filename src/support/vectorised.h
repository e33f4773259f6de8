#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <type_traits>

/// Put before a function's definition, this compiles it for AVX-512, for AVX2 and for any x86-64,
/// and the loader picks the best that the processor has. All three give the same digits, since
/// sums keep their order and products are not fused with them.
///
/// - Mark a small function of plain loops, at namespace scope in a .cpp file. Whatever it calls is
///   inlined into each copy.
/// - It must be `noexcept`: GCC assumes that no exception leaves it.
/// - Eigen's expressions gain nothing, as their width is fixed when its headers are read.
///
/// The thread sanitizer's runtime starts after the loader has picked, so it gets the plain copy.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define ACEBOUND_VECTORISED [[gnu::target_clones("avx512f", "avx2", "default"), gnu::flatten]]
#else
#define ACEBOUND_VECTORISED
#endif

namespace acebound {

/// How many numbers the widest register holds.
template <typename Number>
inline constexpr std::size_t lanes = 64 / sizeof(Number);

/// The sum of a register's lanes, by halves.
template <typename Number, std::size_t count>
[[nodiscard]] Number sum_of_lanes(const std::array<Number, count>& parts) {
  if constexpr (count == 1) {
    return parts[0];
  } else {
    std::array<Number, count / 2> halves;
    for (std::size_t lane = 0; lane < halves.size(); ++lane) {
      halves[lane] = parts[lane] + parts[lane + halves.size()];
    }
    return sum_of_lanes(halves);
  }
}

/// term(0) + ... + term(count - 1), in an order that a vectorised caller can follow. A compiler
/// may not reorder a plain running sum.
template <typename Term>
[[nodiscard]] auto sum_over(std::size_t count, Term term) {
  using Number = std::invoke_result_t<Term, std::size_t>;
  std::array<Number, lanes<Number>> sums{};
  std::size_t index = 0;
  for (; index + sums.size() <= count; index += sums.size()) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < sums.size(); ++lane) {
      sums[lane] += term(index + lane);
    }
  }
  Number total = sum_of_lanes(sums);
  for (; index < count; ++index) {
    total += term(index);
  }
  return total;
}

/// e to the `power`, for a vectorised loop, which cannot call `std::exp`. It is right to a few
/// units in the last place, and gives 0 where the result would be denormal. Not for powers whose
/// result overflows.
template <typename Number>
[[nodiscard]] Number exponential(Number power) {
  constexpr bool is_double = std::is_same_v<Number, double>;
  using Bits = std::conditional_t<is_double, std::uint64_t, std::uint32_t>;
  constexpr int fraction_bits = is_double ? 52 : 23;
  constexpr Number least_power = is_double ? -708 : -87;
  // Adding this rounds to a whole number, which then stands in the lowest bits.
  constexpr auto rounder = static_cast<Number>(Bits{3} << (fraction_bits - 1));
  // log 2 in two parts, the first so short that its multiples are exact.
  constexpr Number log2_head = 0.693359375;
  constexpr auto log2_tail = static_cast<Number>(-2.1219444005469058277e-4);
  constexpr auto taylor = [] {
    std::array<Number, is_double ? 14 : 8> coefficients{1};
    for (std::size_t degree = 1; degree < coefficients.size(); ++degree) {
      coefficients[degree] = coefficients[degree - 1] / static_cast<Number>(degree);
    }
    return coefficients;
  }();

  const Number rounded = (power * std::numbers::log2e_v<Number>)+rounder;
  const Number doublings = rounded - rounder;
  const Number rest = (power - (doublings * log2_head)) - (doublings * log2_tail);
  Number series = taylor.back();
#pragma GCC unroll 16
  for (std::size_t degree = taylor.size() - 1; degree > 0; --degree) {
    series = (series * rest) + taylor[degree - 1];
  }
  const Bits scaled = std::bit_cast<Bits>(series) + (std::bit_cast<Bits>(rounded) << fraction_bits);
  return power < least_power ? 0 : std::bit_cast<Number>(scaled);
}

}  // namespace acebound
