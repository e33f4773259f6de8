#include "support/text.h"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/convert.hpp>
#include <charconv>
#include <cmath>

#include "support/error.h"

namespace acebound {
namespace {

constexpr std::size_t longest_quotation = 80;
constexpr std::size_t longest_list = 12;

template <typename... Format>
std::string number_text(double value, Format... format) {
  std::array<char, 64> buffer{};
  char* const first = buffer.data();
  return {first, std::to_chars(first, first + buffer.size(), value + 0.0, format...).ptr};
}

std::string letters_and_digits(std::string_view text) {
  std::string kept = lower_case(text);
  std::erase_if(kept, [](char letter) {
    return static_cast<unsigned char>(letter) < 0x80 && !is_digit(letter) &&
           (letter < 'a' || letter > 'z');
  });
  return kept;
}

}  // namespace

std::string format_number(double value) {
  const bool is_whole = std::abs(value) < 1e15 && value == std::round(value);
  return is_whole ? number_text(value, std::chars_format::fixed) : number_text(value);
}

std::string format_number(double value, int significant_digits) {
  return number_text(value, std::chars_format::general, significant_digits);
}

std::optional<double> parse_number(std::string_view text) {
  if (!text.starts_with("+-")) {
    strip_prefix(text, "+");
  }
  double value = 0;
  const char* const last = std::to_address(text.end());
  const auto [end, failure] = std::from_chars(std::to_address(text.begin()), last, value);
  if (failure != std::errc{} || end != last || std::isnan(value)) {
    return std::nullopt;
  }
  return value;
}

bool strip_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

bool strip_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  text.remove_suffix(found ? suffix.size() : 0);
  return found;
}

std::string_view trimmed(std::string_view text) {
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (text.empty() || (is_visible(text.front()) && is_visible(text.back()))) {
    return text;
  }
  while (strip_prefix(text, " ") || strip_prefix(text, "\t") ||
         strip_prefix(text, no_break_space)) {
  }
  while (strip_suffix(text, " ") || strip_suffix(text, "\t") ||
         strip_suffix(text, no_break_space)) {
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lowered;
}

std::string valid_utf8(std::string_view text) {
  return boost::nowide::utf::convert_string<char>(std::to_address(text.begin()),
                                                  std::to_address(text.end()));
}

std::string in_quotes(std::string_view text) {
  std::string shown = valid_utf8(text.substr(0, longest_quotation));
  std::ranges::replace_if(
      shown, [](char letter) { return static_cast<unsigned char>(letter) < ' '; }, ' ');
  return '"' + shown + (text.size() > longest_quotation ? "...\"" : "\"");
}

void add_once(std::vector<std::string>& lines, const std::string& line) {
  if (!std::ranges::contains(lines, line)) {
    lines.push_back(line);
  }
}

std::string join(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t position = 0; position < items.size(); ++position) {
    if (position == longest_list) {
      return text + " and " + std::to_string(items.size() - position) + " more";
    }
    if (position > 0) {
      text += position + 1 == items.size() ? " and " : ", ";
    }
    text += items[position];
  }
  return text;
}

std::string join_quoted(const std::vector<std::string>& items) {
  std::vector<std::string> quoted(items.size());
  std::ranges::transform(items, quoted.begin(), in_quotes);
  return join(quoted);
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::optional<std::string> similar_name(std::string_view name,
                                        const std::vector<std::string>& candidates) {
  const std::string wanted = letters_and_digits(name);
  const auto found = std::ranges::find(candidates, wanted, letters_and_digits);
  return wanted.empty() || found == candidates.end() ? std::nullopt : std::optional(*found);
}

void check_limit(std::size_t count, std::size_t limit, std::string_view what) {
  if (count > limit) {
    throw Error(ErrorKind::limit,
                "too many " + std::string(what) + ": the limit is " + std::to_string(limit));
  }
}

}  // namespace acebound
