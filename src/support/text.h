#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace acebound {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::string_view no_break_space = "\xC2\xA0";

/// The shortest text that reads back as the same number, whatever the locale.
[[nodiscard]] std::string format_number(double value);
[[nodiscard]] std::string format_number(double value, int significant_digits);
/// The number that the whole text spells, with a decimal point; "inf" is one and "nan" is not.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

[[nodiscard]] constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
/// Removes `prefix` if the text starts with it, and says whether it did.
bool strip_prefix(std::string_view& text, std::string_view prefix);
bool strip_suffix(std::string_view& text, std::string_view suffix);
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Changes ASCII letters alone.
[[nodiscard]] std::string lower_case(std::string_view text);
/// Replaces whatever is not UTF-8.
[[nodiscard]] std::string valid_utf8(std::string_view text);

/// The user's text for a message: in quotes, on one line, and cut short if long.
[[nodiscard]] std::string in_quotes(std::string_view text);
/// Appends the line, unless it is there already.
void add_once(std::vector<std::string>& lines, const std::string& line);
/// "a", "a and b" or "a, b and c", cut short if long.
[[nodiscard]] std::string join(const std::vector<std::string>& items);
[[nodiscard]] std::string join_quoted(const std::vector<std::string>& items);
/// "1 row" or "2 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);
/// The candidate that differs from `name` only in case, spaces or punctuation.
[[nodiscard]] std::optional<std::string> similar_name(std::string_view name,
                                                      const std::vector<std::string>& candidates);

/// Throws a `limit` error if `count` of `what` is more than `limit`.
void check_limit(std::size_t count, std::size_t limit, std::string_view what);

}  // namespace acebound
