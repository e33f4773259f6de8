#include "data/cell.h"

#include <algorithm>
#include <array>
#include <string>
#include <tuple>

#include "support/text.h"

namespace acebound {
namespace {

constexpr std::size_t longest_number = 400;
constexpr std::size_t longest_word = 12;

std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

/// For a number in C's own spelling, but with `mark` as its decimal mark.
Spelling spelling_of(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  const std::size_t whole = leading_digits(text);
  if (whole == text.size() || text[whole] != mark) {
    return whole > 3 ? Spelling::long_whole : Spelling::short_whole;
  }
  const bool could_be_grouped = whole >= 1 && whole <= 3 && text.front() != '0' &&
                                text.size() == whole + 4 &&
                                leading_digits(text.substr(whole + 1)) == 3;
  if (mark == '.') {
    return could_be_grouped ? Spelling::doubtful_point : Spelling::point;
  }
  return could_be_grouped ? Spelling::doubtful_comma : Spelling::comma;
}

/// A number taken apart from the signs around it.
struct Undressed {
  std::string_view digits;
  bool negative = false;
  bool percent = false;
};

Undressed undress(std::string_view text) {
  Undressed number;
  const auto strip_currency = [&] {
    for (const std::string_view sign : {"$", "€", "£", "¥"}) {
      std::ignore = strip_prefix(text, sign) || strip_suffix(text, sign);
    }
    text = trimmed(text);
  };
  strip_currency();
  if (text.size() > 2 && text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    number.negative = true;
  }
  if (!number.negative && !strip_prefix(text, "+")) {
    number.negative = strip_prefix(text, "-") || strip_prefix(text, "−");
  }
  strip_currency();
  number.percent = strip_suffix(text, "%");
  number.digits = trimmed(text);
  return number;
}

/// Moves the whole part from `text` to `plain`, and returns the mark that grouped its thousands.
std::string_view take_whole_part(std::string_view& text, std::string& plain) {
  const std::size_t first = leading_digits(text);
  const bool may_group = first >= 1 && first <= 3 && text.front() != '0';
  plain += text.substr(0, first);
  text.remove_prefix(first);
  for (const std::string_view mark : {",", ".", " ", "'", "’", "\u00A0", "\u202F"}) {
    const std::size_t before = text.size();
    while (may_group && text.starts_with(mark) && leading_digits(text.substr(mark.size())) == 3) {
      plain += text.substr(mark.size(), 3);
      text.remove_prefix(mark.size() + 3);
    }
    if (text.size() < before) {
      return mark;
    }
  }
  return {};
}

/// Rewrites unsigned digits in C's spelling, and says what they showed of the decimal mark.
std::optional<Spelling> respell(std::string_view digits, std::string& plain) {
  for (const char mark : {'.', ','}) {
    plain = digits;
    std::ranges::replace(plain, mark, '.');
    if (!digits.contains(mark == '.' ? ',' : '.') && parse_number(plain)) {
      return spelling_of(digits, mark);
    }
  }
  plain.clear();
  const std::string_view grouping = take_whole_part(digits, plain);
  const std::string_view mark = digits.substr(0, 1);
  const std::string_view fraction = digits.substr(mark.size());
  if (grouping.empty() || mark == grouping || leading_digits(fraction) != fraction.size() ||
      (!mark.empty() && mark != "." && mark != ",")) {
    return std::nullopt;
  }
  plain += '.';
  plain += fraction;
  if (mark == "." || grouping == ",") {
    return Spelling::point;
  }
  return mark == "," || grouping == "." ? Spelling::comma : Spelling::short_whole;
}

std::optional<SpelledNumber> read_dressed_number(std::string_view cell) {
  const Undressed number = undress(cell);
  if (number.digits.empty() || number.digits.starts_with('-') || number.digits.starts_with('+')) {
    return std::nullopt;
  }
  std::string plain;
  const std::optional<Spelling> spelling = respell(number.digits, plain);
  if (number.percent) {
    plain += "e-2";
  }
  const std::optional<double> size = parse_number(plain);
  if (!spelling || !size) {
    return std::nullopt;
  }
  return SpelledNumber{.value = number.negative ? -*size : *size, .spelling = *spelling};
}

template <std::size_t size>
bool is_listed(std::string_view word, const std::array<std::string_view, size>& words) {
  return word.size() <= longest_word && std::ranges::contains(words, lower_case(word));
}

}  // namespace

std::optional<SpelledNumber> read_number(std::string_view cell) {
  if (cell.size() > longest_number || std::ranges::none_of(cell, is_digit)) {
    return std::nullopt;
  }
  if (const std::optional<double> value = parse_number(cell)) {
    return SpelledNumber{.value = *value, .spelling = spelling_of(cell, '.')};
  }
  return read_dressed_number(cell);
}

bool marks_missing(std::string_view cell) {
  static constexpr auto marks =
      std::to_array<std::string_view>({"", ".", "na", "nan", "n/a", "#n/a", "<na>", "null", "\\n"});
  const bool is_stata_code = cell.size() == 2 && cell[0] == '.' && cell[1] >= 'a' && cell[1] <= 'z';
  return is_stata_code || is_listed(cell, marks);
}

std::optional<bool> truth_value(std::string_view label) {
  // Only ASCII letters are lowered, so the others stand as Excel writes them.
  static constexpr auto yes = std::to_array<std::string_view>(
      {"true", "t", "yes", "y", "treated", "treatment", "exposed", "wahr", "ja", "vrai", "oui",
       "verdadero", "verdadeiro", "vero", "waar", "sant", "sann", "doĞru", "ИСТИНА"});
  static constexpr auto no = std::to_array<std::string_view>(
      {"false",     "f",      "no",     "n",    "untreated", "control", "placebo",
       "unexposed", "falsch", "nein",   "faux", "non",       "falso",   "onwaar",
       "falskt",    "usann",  "yanliŞ", "ЛОЖЬ", "nee",       "nej",     "nei"});
  if (is_listed(label, yes)) {
    return true;
  }
  return is_listed(label, no) ? std::optional(false) : std::nullopt;
}

}  // namespace acebound
