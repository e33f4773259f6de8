#pragma once

#include <cstddef>

/// The limits on input that docs/input.md states.
namespace acebound::limits {

inline constexpr std::size_t text_bytes = std::size_t{1} << 20;  ///< graph, assumption, condition
inline constexpr std::size_t name_bytes = 1000;
inline constexpr std::size_t nesting = 64;
inline constexpr std::size_t nodes = 1000;
inline constexpr std::size_t edges = 200'000;
inline constexpr std::size_t cliques = 2000;
inline constexpr std::size_t assumptions = 10'000;
inline constexpr std::size_t comparisons = 1000;
inline constexpr std::size_t treatment_values = 1000;
inline constexpr int polynomial_degree = 10;

inline constexpr std::size_t line_bytes = std::size_t{1} << 22;
inline constexpr std::size_t lines_above_header = 1000;
inline constexpr std::size_t columns = 100'000;
inline constexpr std::size_t rows = 2'000'000'000;
inline constexpr std::size_t labels = 1'000'000;  ///< distinct texts in a column
inline constexpr std::size_t levels = 1000;
/// Values lie within this and spread over more than its inverse, so that their moments are finite.
inline constexpr double magnitude = 1e50;

}  // namespace acebound::limits
