#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/cell.h"
#include "data/table.h"

namespace acebound {

/// Gathers the cells of one column of a file. Whether 1.234 means 1234 is settled at the end.
class ColumnReader {
 public:
  explicit ColumnReader(std::string name) : column_(numeric_column(std::move(name), {})) {}

  void add(std::string_view cell);
  /// Makes room for this many cells of the kinds met so far.
  void reserve(std::size_t rows);

  /// The decimal mark that the column's own numbers prove, if they prove one.
  [[nodiscard]] std::optional<char> proven_mark() const;

  /// `file_mark` is what the other columns prove. `table` locates rows for messages.
  [[nodiscard]] Column finish(std::optional<char> file_mark, char separator, const Table& table) &&;

 private:
  struct Example {
    std::size_t row = 0;
    std::string text;
  };

  void add_number(std::string_view cell, const SpelledNumber& number);
  void add_label(std::string_view cell);
  [[nodiscard]] const std::optional<Example>& first(Spelling spelling) const {
    return examples_.at(static_cast<std::size_t>(spelling));
  }
  [[nodiscard]] bool is_decimal(Spelling doubtful, std::optional<char> file_mark, char separator,
                                const Table& table) const;

  Column column_;
  LabelCoder coder_;
  std::size_t rows_ = 0;
  std::array<std::optional<Example>, 6> examples_;  ///< the first of each spelling
  std::vector<bool> doubtful_points_;
  std::vector<bool> doubtful_commas_;
  bool has_doubtful_zero_ = false;  ///< whether one of those numbers ends in 0
};

}  // namespace acebound
