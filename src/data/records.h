#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace acebound {

/// One row of delimited text, which spans several lines if a quoted cell holds a line break.
struct Record {
  /// Without enclosing quotes, but not yet trimmed or unescaped.
  std::vector<std::string_view> cells;
  std::size_t bytes = 0;  ///< its length in the text, with the line break that ends it
  std::size_t lines = 1;
  bool starts_quoted = false;
  bool has_open_quote = false;

  /// Reads the first record of `text`. A space as the separator means any run of blanks.
  void split(std::string_view text, char separator);
  /// The number of cells up to the last one that is not blank.
  [[nodiscard]] std::size_t filled() const;
};

/// The text that a cell stands for: trimmed, and with each doubled quote made single.
[[nodiscard]] std::string unescaped(std::string_view cell);

/// The length of the first line of `text`, with its line break.
[[nodiscard]] std::size_t line_length(std::string_view text);

}  // namespace acebound
