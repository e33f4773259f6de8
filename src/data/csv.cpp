#include "data/csv.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

#include "data/column_reader.h"
#include "data/header.h"
#include "data/records.h"
#include "support/error.h"
#include "support/files.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

/// The unread text. It always shows more than the longest line allowed, or all that is left.
class Window {
 public:
  explicit Window(std::string_view text) : unread_(text), size_(text.size()) {}
  explicit Window(const std::string& path) : file_(path) {
    std::error_code is_unknown;
    size_ = std::filesystem::file_size(path, is_unknown);
    size_ = is_unknown ? 0 : size_;
  }

  std::string_view text() {
    if (file_ && unread_.size() <= limits::line_bytes) {
      buffer_.erase(0, buffer_.size() - unread_.size());
      if (!file_->fill(buffer_, 2 * limits::line_bytes)) {
        file_.reset();
      }
      unread_ = buffer_;
    }
    return unread_.substr(0, limits::line_bytes + 1);
  }

  void skip(std::size_t bytes) {
    unread_.remove_prefix(bytes);
    skipped_ += bytes;
  }

  /// The whole text's length over that of the part already read; 0 for a pipe.
  [[nodiscard]] double whole_over_read() const {
    return static_cast<double>(size_) / static_cast<double>(skipped_);
  }

 private:
  std::optional<InputFile> file_;
  std::string buffer_;
  std::string_view unread_;
  std::size_t size_ = 0;
  std::size_t skipped_ = 0;
};

/// "average" may be a rating, so it counts only in a row that is set apart.
bool announces_summary(std::string_view cell, bool is_set_apart) {
  constexpr auto totals = std::to_array<std::string_view>(
      {"total", "totals", "grand total", "sum", "summe", "gesamt", "totale"});
  if (cell.size() < 3 || cell.size() > 15 || cell.front() <= '9') {
    return false;
  }
  cell = trimmed(cell);
  strip_suffix(cell, ":");
  const std::string word = lower_case(cell);
  return std::ranges::contains(totals, word) ||
         (is_set_apart && (word == "mean" || word == "average"));
}

class Reader {
 public:
  Reader(Window& window, const std::vector<std::string>& names) : window_(window) {
    for (const std::string& name : names) {
      if (!std::ranges::contains(names_, name)) {
        names_.push_back(name);
        columns_.emplace_back(name);
      }
    }
    if (names_.empty()) {
      throw Error(ErrorKind::graph, "the graph has no observed nodes");
    }
  }

  Table read() && {
    if (window_.text().starts_with(byte_order_mark)) {
      window_.skip(byte_order_mark.size());
    }
    header_ = find_header(window_.text(), names_);
    check_limit(header_.end, limits::line_bytes, "bytes before the first row");
    window_.skip(header_.end);
    line_ = header_.lines + 1;
    cells_needed_ = std::ranges::max(header_.positions) + 1;
    for (auto text = window_.text(); !text.empty(); text = window_.text()) {
      record_.split(text, header_.separator);
      read_record();
      window_.skip(record_.bytes);
      line_ += record_.lines;
    }
    return finish();
  }

 private:
  [[noreturn]] void fail(const std::string& message) const {
    throw Error(ErrorKind::data, "line " + std::to_string(line_) + " " + message);
  }

  void read_record() {
    if (record_.has_open_quote) {
      fail("opens a quotation mark that is not properly closed; inside quotes, write \" as \"\"");
    }
    check_limit(record_.bytes, limits::line_bytes, "bytes in a line");
    const std::size_t filled = record_.filled();
    if (filled == 0) {
      follows_gap_ = true;
    } else if (is_remark(filled) || repeats_header()) {
      first_skipped_line_ = skipped_lines_++ == 0 ? line_ : first_skipped_line_;
    } else {
      if (rows_ == 0) {
        offset_ = has_row_name(filled) ? 1 : 0;
        has_spare_cells_ = record_.cells.size() > header_.cells + offset_;
      }
      check_width(filled);
      check_row_name();
      add_row();
    }
  }

  /// A comment, a code fence, or a sentence that stands alone after a blank line, such as a source
  /// note.
  [[nodiscard]] bool is_remark(std::size_t filled) const {
    if (filled > 1 || header_.width == 1) {
      return false;
    }
    const std::string_view text = trimmed(record_.cells.front());
    const bool has_words = text.contains(' ') && !read_number(text);
    const bool is_marked = text.starts_with('#') || text.starts_with("```");
    return (is_marked && record_.cells.size() == 1) || (has_words && follows_gap_);
  }

  /// As where files were joined end to end.
  [[nodiscard]] bool repeats_header() const {
    for (std::size_t column = 0; column < names_.size(); ++column) {
      const std::size_t position = header_.positions[column];
      std::string_view cell = position < record_.cells.size() ? record_.cells[position] : "";
      strip_prefix(cell, byte_order_mark);
      if (trimmed(cell) != names_[column]) {
        return false;
      }
    }
    return true;
  }

  /// R's write.table gives row names no header cell. Between commas they must be quoted, or an
  /// unquoted decimal comma would pass for one.
  [[nodiscard]] bool has_row_name(std::size_t filled) const {
    return filled == header_.cells + 1 && (record_.starts_quoted || header_.separator != ',');
  }

  /// Row names are distinct; a repeat among the first ones shows that the header lacks a name.
  void check_row_name() {
    constexpr std::size_t checked_rows = 1000;
    if (offset_ > 0 && rows_ < checked_rows &&
        !row_names_.insert(std::hash<std::string_view>()(record_.cells.front())).second) {
      fail(
          "has one cell more than the header, and its first cell repeats an earlier one, so is no "
          "row name; give every column a name");
    }
  }

  void check_width(std::size_t filled) {
    const std::size_t cells = record_.cells.size();
    const std::size_t needed =
        header_.separator == ' ' || offset_ > 0 ? header_.width : cells_needed_;
    if (filled > header_.cells + offset_ || cells < needed + offset_) {
      fail("has " + counted(cells, "cell") + ", but the header on line " +
           std::to_string(header_.lines) + " has " + std::to_string(header_.width) +
           (offset_ > 0 ? " and the first row has one more" : "") +
           "; complete or remove the line, and quote any cell that holds the separator");
    }
    // A separator too many may have pushed a value into an empty, unused last column.
    if (has_spare_cells_ != (cells > header_.cells + offset_) && cells_needed_ < header_.cells) {
      fail("has " + counted(cells, "cell") +
           ", unlike the first row; quote any cell that holds the separator");
    }
    if (cells < header_.width && first_short_line_ == 0) {
      first_short_line_ = line_;
    }
  }

  /// Growing by doubling would copy each cell twice. The forecast is trusted only so far, as later
  /// lines may be longer.
  void make_room() {
    const double growth = std::clamp(1.05 * window_.whole_over_read(), 2.0, 16.0);
    room_ = static_cast<std::size_t>(growth * static_cast<double>(rows_));
    for (ColumnReader& column : columns_) {
      column.reserve(room_);
    }
  }

  void add_row() {
    check_limit(rows_ + 1, limits::rows, "rows");
    if (rows_ == room_) {
      make_room();
    }
    if (line_ != next_line_) {
      table_.mark_line(rows_, line_);
    }
    next_line_ = line_ + 1;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      columns_[column].add(record_.cells[header_.positions[column] + offset_]);
    }
    if (announces_summary(record_.cells.front(), follows_gap_)) {
      total_lines_.push_back(line_);
    }
    follows_gap_ = false;
    ++rows_;
  }

  /// The decimal mark that some columns prove and none contradicts.
  [[nodiscard]] std::optional<char> file_mark() const {
    std::set<char> marks;
    for (const ColumnReader& column : columns_) {
      if (const std::optional<char> mark = column.proven_mark()) {
        marks.insert(*mark);
      }
    }
    return marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt;
  }

  Table finish() {
    // Many such rows make the word an ordinary label.
    if (!total_lines_.empty() && total_lines_.size() <= 2 &&
        total_lines_.back() + 1 == next_line_) {
      line_ = total_lines_.front();
      fail("looks like a total or a mean, not an observation; remove it");
    }
    const std::optional<char> mark = file_mark();
    for (ColumnReader& column : columns_) {
      table_.add(std::move(column).finish(mark, header_.separator, table_));
    }
    if (offset_ > 0) {
      table_.add_note(
          "Each row's first cell, which the header does not name, was taken as its name.");
    }
    if (skipped_lines_ > 0) {
      table_.add_note("Skipped " + counted(skipped_lines_, "line") +
                      " with a remark or a repeated header, from line " +
                      std::to_string(first_skipped_line_) + ".");
    }
    if (first_short_line_ > 0) {
      table_.add_note("Line " + std::to_string(first_short_line_) +
                      " is shorter than the header; only unused columns were taken to be absent.");
    }
    return std::move(table_);
  }

  Window& window_;
  std::vector<std::string> names_;
  std::vector<ColumnReader> columns_;
  Header header_;
  Record record_;
  Table table_;
  std::size_t cells_needed_ = 0;
  std::size_t offset_ = 0;           ///< 1 if each row starts with a name that the header lacks
  std::set<std::size_t> row_names_;  ///< their hashes
  std::size_t rows_ = 0;
  std::size_t room_ = 1024;  ///< the rows that the columns can hold
  std::size_t line_ = 0;
  std::size_t next_line_ = 0;     ///< the line after the last row's first
  bool has_spare_cells_ = false;  ///< whether the first row runs past the header
  bool follows_gap_ = false;
  std::size_t skipped_lines_ = 0;
  std::size_t first_skipped_line_ = 0;
  std::size_t first_short_line_ = 0;
  std::vector<std::size_t> total_lines_;
};

}  // namespace

Table read_csv(std::string_view text, const std::vector<std::string>& names) {
  Window window(text);
  return Reader(window, names).read();
}

Table read_csv_file(const std::string& path, const std::vector<std::string>& names) {
  Window window(path);
  return Reader(window, names).read();
}

}  // namespace acebound
