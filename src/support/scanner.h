#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "support/error.h"

namespace acebound {

/// Reads the names, numbers and symbols of graphs, assumptions and conditions. It always rests on
/// the next token, past white space and comments. Copy it to look ahead.
class Scanner {
 public:
  /// `subject` names the text in messages, and `kind` is the kind of its errors.
  Scanner(std::string_view text, ErrorKind kind, std::string_view subject);

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  /// The text that is still unread.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool sees(std::string_view symbol) const { return rest_.starts_with(symbol); }
  /// The next token if it is a bare name, in lower case; else empty.
  [[nodiscard]] std::string keyword() const;

  void skip(std::size_t bytes);
  bool take(std::string_view symbol);
  bool take_any(std::initializer_list<std::string_view> symbols);
  bool take_keyword(std::string_view word);
  /// A bare or quoted name.
  std::optional<std::string> take_name();
  std::optional<double> take_number();

  void expect(std::string_view symbol);
  /// `what` is what the text should hold here, such as "a variable's name".
  std::string expect_name(std::string_view what);
  double expect_number(std::string_view what);

  /// Both throw an error that gives the line and column.
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  std::optional<std::string> take_quoted();

  std::string_view text_;
  std::string_view rest_;
  ErrorKind kind_;
  std::string_view subject_;
};

/// The name as the user would type it: in quotes unless it is bare.
[[nodiscard]] std::string typed_name(std::string_view name);

}  // namespace acebound
