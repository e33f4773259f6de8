#include "support/scanner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

using Pair = std::pair<std::string_view, std::string_view>;
constexpr std::array<Pair, 5> quotation_marks{
    {{"\"", "\""}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}}};

/// Any character outside ASCII is a letter, except invisible spaces and U+2000 to U+2FFF, which
/// holds dashes, curly quotes, arrows and comparison signs.
bool starts_with_letter(std::string_view text) {
  if (text.empty() || text.starts_with(no_break_space) || text.starts_with(byte_order_mark) ||
      text.starts_with('\xE2')) {
    return false;
  }
  const char letter = text.front();
  return static_cast<unsigned char>(letter) >= 0x80 || is_digit(letter) || letter == '_' ||
         letter == '.' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

std::string_view leading_name(std::string_view text) {
  std::size_t length = 0;
  while (starts_with_letter(text.substr(length))) {
    ++length;
  }
  return text.substr(0, length);
}

}  // namespace

Scanner::Scanner(std::string_view text, ErrorKind kind, std::string_view subject)
    : text_(text), kind_(kind), subject_(subject) {
  check_limit(text.size(), limits::text_bytes, "bytes in the " + std::string(subject));
  strip_prefix(text_, byte_order_mark);
  rest_ = text_;
  if (text.contains('\0')) {
    fail("this is not UTF-8 text; save it as UTF-8");
  }
  skip(0);
}

std::string Scanner::keyword() const { return lower_case(leading_name(rest_)); }

void Scanner::skip(std::size_t bytes) {
  rest_.remove_prefix(bytes);
  while (!rest_.empty()) {
    if (sees("#") || sees("//")) {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (sees("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) {
        fail("this comment is never closed");
      }
      rest_.remove_prefix(end + 2);
    } else if (sees(" ") || sees("\t") || sees("\n") || sees("\r")) {
      rest_.remove_prefix(1);
    } else if (!strip_prefix(rest_, no_break_space) && !strip_prefix(rest_, byte_order_mark)) {
      return;
    }
  }
}

bool Scanner::take(std::string_view symbol) {
  const bool found = sees(symbol);
  if (found) {
    skip(symbol.size());
  }
  return found;
}

bool Scanner::take_any(std::initializer_list<std::string_view> symbols) {
  return std::ranges::any_of(symbols, [&](std::string_view symbol) { return take(symbol); });
}

bool Scanner::take_keyword(std::string_view word) {
  const bool found = keyword() == word;
  if (found) {
    skip(word.size());
  }
  return found;
}

std::optional<std::string> Scanner::take_quoted() {
  for (const auto& [opening, closing] : quotation_marks) {
    std::string_view inside = rest_;
    if (!strip_prefix(inside, opening)) {
      continue;
    }
    std::string name;
    while (!strip_prefix(inside, closing)) {
      if (inside.empty()) {
        fail("this quotation mark is never closed");
      }
      if (inside.starts_with("\\\\") ||
          (inside.starts_with('\\') && inside.substr(1).starts_with(closing))) {
        inside.remove_prefix(1);
      }
      name += inside.front();
      inside.remove_prefix(1);
    }
    skip(rest_.size() - inside.size());
    return name;
  }
  return std::nullopt;
}

std::optional<std::string> Scanner::take_name() {
  const std::string_view name = leading_name(rest_);
  if (name.empty()) {
    return take_quoted();
  }
  const std::string_view after = rest_.substr(name.size());
  if (after.starts_with('-') && starts_with_letter(after.substr(1))) {
    const std::string whole = std::string(name) + '-' + std::string(leading_name(after.substr(1)));
    fail("a name with a hyphen needs quotes: write " + in_quotes(whole));
  }
  skip(name.size());
  return std::string(name);
}

std::optional<double> Scanner::take_number() {
  std::string_view digits = rest_;
  const bool negative = strip_prefix(digits, "-") || strip_prefix(digits, "−");
  if (!negative) {
    strip_prefix(digits, "+");
  }
  std::size_t length = leading_name(digits).size();
  if (length > 0 && length < digits.size() && lower_case(digits.substr(length - 1, 1)) == "e" &&
      (digits[length] == '-' || digits[length] == '+')) {
    length += 1 + leading_name(digits.substr(length + 1)).size();
  }
  const std::optional<double> size = parse_number(digits.substr(0, length));
  if (!size) {
    return std::nullopt;
  }
  skip(rest_.size() - digits.size() + length);
  return negative ? -*size : *size;
}

void Scanner::expect(std::string_view symbol) {
  if (!take(symbol)) {
    fail_expecting(in_quotes(symbol));
  }
}

std::string Scanner::expect_name(std::string_view what) {
  const Scanner place = *this;
  std::optional<std::string> name = take_name();
  if (!name) {
    fail_expecting(what);
  }
  if (valid_utf8(*name) != *name) {
    place.fail(in_quotes(*name) + " is not UTF-8 text; save it as UTF-8");
  }
  return std::move(*name);
}

double Scanner::expect_number(std::string_view what) {
  const std::optional<double> number = take_number();
  if (!number) {
    fail_expecting(what);
  }
  return *number;
}

void Scanner::fail(const std::string& message) const {
  const std::string_view read = text_.substr(0, text_.size() - rest_.size());
  const auto line = std::ranges::count(read, '\n') + 1;
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
  const auto column = std::ranges::count_if(read.substr(read.rfind('\n') + 1), starts_character);
  throw Error(kind_, std::string(subject_) + ", line " + std::to_string(line) + ", column " +
                         std::to_string(column + 1) + ": " + message);
}

void Scanner::fail_expecting(std::string_view what) const {
  const std::string found =
      at_end() ? "the end" : in_quotes(rest_.substr(0, rest_.find_first_of(" \t\r\n")));
  fail("expected " + std::string(what) + ", but found " + found);
}

std::string typed_name(std::string_view name) {
  if (!name.empty() && leading_name(name) == name) {
    return std::string(name);
  }
  std::string quoted = "\"";
  for (const char letter : name) {
    if (letter == '"' || letter == '\\') {
      quoted += '\\';
    }
    quoted += letter;
  }
  return quoted + '"';
}

}  // namespace acebound
