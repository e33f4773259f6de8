#include "data/records.h"

#include <algorithm>

#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

bool is_line_break(char letter) { return letter == '\n' || letter == '\r'; }

/// A position in a record's text.
struct Cursor {
  std::string_view text;
  char separator;
  std::size_t at = 0;

  [[nodiscard]] bool sees(char letter) const { return at < text.size() && text[at] == letter; }
  [[nodiscard]] bool at_line_end() const { return at == text.size() || is_line_break(text[at]); }
  [[nodiscard]] bool at_cell_end() const { return at_line_end() || text[at] == separator; }

  void skip_spaces() {
    while (sees(' ')) {
      ++at;
    }
  }

  std::string_view take_plain() {
    const std::size_t start = at;
    while (!at_cell_end()) {
      ++at;
    }
    return text.substr(start, at - start);
  }

  /// R's write.table escapes a quote with a backslash. A cell is known to do so from a pair that
  /// standard CSV could not hold.
  bool take_backslashed_quote(bool& is_known) {
    if (!text.substr(at).starts_with("\\\"")) {
      return false;
    }
    Cursor after{.text = text, .separator = separator, .at = at + 2};
    after.skip_spaces();
    is_known = is_known || (!after.at_cell_end() && !after.sees('"') &&
                            (separator != ' ' || after.at == at + 2));
    at += is_known ? 2 : 0;
    return is_known;
  }

  /// A lone quote within a line is text. After a line break it shows that the opening quote was a
  /// stray one, which has swallowed rows.
  std::string_view take_quoted(Record& record) {
    const std::size_t start = ++at;
    const std::size_t lines_before = record.lines;
    bool uses_backslashes = false;
    while (at < text.size()) {
      if (take_backslashed_quote(uses_backslashes)) {
        continue;
      }
      const std::size_t here = at++;
      if (text[here] == '\n' || (text[here] == '\r' && !sees('\n'))) {
        ++record.lines;
      } else if (text[here] == '"' && sees('"')) {
        ++at;
      } else if (text[here] == '"') {
        if (separator != ' ') {
          skip_spaces();
        }
        if (at_cell_end()) {
          return text.substr(start, here - start);
        }
        if (record.lines > lines_before) {
          break;
        }
      }
    }
    record.has_open_quote = true;
    return {};
  }
};

}  // namespace

void Record::split(std::string_view text, char separator) {
  cells.clear();
  lines = 1;
  has_open_quote = false;
  Cursor cursor{.text = text, .separator = separator};
  cursor.skip_spaces();
  starts_quoted = cursor.sees('"');
  while (true) {
    cells.push_back(cursor.sees('"') ? cursor.take_quoted(*this) : cursor.take_plain());
    if (has_open_quote || cursor.at_line_end()) {
      break;
    }
    if (cells.size() == limits::columns) {
      check_limit(cells.size() + 1, limits::columns, "columns");
    }
    ++cursor.at;
    cursor.skip_spaces();
    if (separator == ' ' && cursor.at_line_end()) {
      break;
    }
  }
  bytes = cursor.at + line_length(text.substr(cursor.at));
}

std::size_t Record::filled() const {
  std::size_t count = cells.size();
  while (count > 0 && trimmed(cells[count - 1]).empty()) {
    --count;
  }
  return count;
}

std::string unescaped(std::string_view cell) {
  std::string text;
  for (cell = trimmed(cell); !cell.empty(); cell.remove_prefix(cell.starts_with("\"\"") ? 2 : 1)) {
    text += cell.front();
  }
  return text;
}

std::size_t line_length(std::string_view text) {
  const std::size_t length = std::ranges::find_if(text, is_line_break) - text.begin();
  return std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
}

}  // namespace acebound
