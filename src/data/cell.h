#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace acebound {

inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

/// What a number's spelling shows of the decimal mark.
enum class Spelling : std::uint8_t {
  short_whole,     ///< 123, or 1 234
  long_whole,      ///< 1234: thousands are not grouped
  point,           ///< 1.5, or 1,234,567
  comma,           ///< 1,5, or 1.234.567
  doubtful_point,  ///< 1.234, read with a decimal point
  doubtful_comma,  ///< 1,234, read with a decimal comma
};

struct SpelledNumber {
  double value = 0;
  Spelling spelling = Spelling::short_whole;
};

/// A finite number as a spreadsheet may show it: with either decimal mark, grouped thousands, a
/// currency or percent sign, or brackets for a minus.
[[nodiscard]] std::optional<SpelledNumber> read_number(std::string_view cell);

/// Whether the cell is empty or is the missing value of R, Stata, SAS, pandas, Excel or SQL.
[[nodiscard]] bool marks_missing(std::string_view cell);

/// The meaning of yes, TRUE, control, nein and the like.
[[nodiscard]] std::optional<bool> truth_value(std::string_view label);

}  // namespace acebound
