#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/sample.h"

namespace acebound {

/// Where a column came from, which sets its default type and the order of its levels.
enum class ColumnKind : std::uint8_t {
  cells,   ///< numbers, or a file's cells: numbers and words alike
  text,    ///< strings in no order
  factor,  ///< labels in the user's order
};

/// One column as the user gave it. Its contents are judged only when a problem uses it.
struct Column {
  std::string name;
  ColumnKind kind = ColumnKind::cells;
  /// NaN where the cell is missing or holds a label; may be empty if no cell is a number.
  std::vector<double> numbers;
  /// Positions in `labels`, or -1; may be empty if no cell holds a label.
  std::vector<std::int32_t> codes;
  std::vector<std::string> labels;
  /// The declared type, such as ordinal for an ordered factor. A problem's options override it.
  std::optional<VariableType> type;

  [[nodiscard]] std::size_t size() const { return codes.empty() ? numbers.size() : codes.size(); }
};

/// NaN marks a missing value.
[[nodiscard]] Column numeric_column(std::string name, std::vector<double> values);
/// A null pointer marks a missing value, as do "", "NA" and ".".
[[nodiscard]] Column text_column(std::string name, std::span<const char* const> values);
/// The text column of `values[codes[row]]`; a negative code marks a missing value.
[[nodiscard]] Column coded_text_column(std::string name, std::vector<std::int32_t> codes,
                                       std::span<const char* const> values);
/// Codes count from 0, and any negative code marks a missing value. A logical column is a factor
/// with the labels FALSE and TRUE.
[[nodiscard]] Column factor_column(std::string name, std::vector<std::int32_t> codes,
                                   std::vector<std::string> labels);

/// Named columns of equal length.
class Table {
 public:
  /// Throws a `data` error if the name is taken or the length differs.
  void add(Column column);
  /// Records that `row` and the rows after it start at `line` of a file, for messages.
  void mark_line(std::size_t row, std::size_t line) { lines_.emplace_back(row, line); }
  /// Adds a sentence on how a file was read, which results will list.
  void add_note(std::string note) { notes_.push_back(std::move(note)); }

  [[nodiscard]] std::size_t rows() const { return columns_.empty() ? 0 : columns_.front().size(); }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// Throws a `data` error that names the nearest column if there is none of this name.
  [[nodiscard]] const Column& column(std::string_view name) const;
  /// "row 3", or "row 3 (line 5)" in a file; `row` counts from 0 and the text from 1.
  [[nodiscard]] std::string locate(std::size_t row) const;

 private:
  std::vector<Column> columns_;
  std::vector<std::pair<std::size_t, std::size_t>> lines_;  ///< by ascending row
  std::map<std::string, std::size_t, std::less<>> index_;
  std::vector<std::string> notes_;
};

/// Gives each distinct label a code, in order of appearance.
class LabelCoder {
 public:
  [[nodiscard]] std::int32_t code(std::string_view label);
  [[nodiscard]] std::vector<std::string> labels() && { return std::move(labels_); }

 private:
  /// The slot that holds the label's code, or the empty one where it belongs.
  std::int32_t& slot(std::string_view label);

  std::vector<std::string> labels_;
  /// Open addressing, as std::unordered_map is too slow for a million identifiers. -1 is empty.
  std::vector<std::int32_t> slots_;
};

/// Throws the `data` error for a column that is not among those `present`.
[[noreturn]] void fail_on_absent_column(std::string_view name,
                                        const std::vector<std::string>& present);

}  // namespace acebound
