#include "data/header.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "data/records.h"
#include "data/table.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

/// One line read with one separator.
struct Candidate {
  Header header;
  std::vector<std::string> cells;
  std::size_t matches = 0;
  std::size_t near_matches = 0;  ///< ignoring case

  [[nodiscard]] bool is_spaced() const { return header.separator == ' '; }
  /// Spaces come last, and there the shortest line wins, since a title may mention every name.
  [[nodiscard]] auto rank() const {
    const auto width = static_cast<std::ptrdiff_t>(header.width);
    return std::tuple(near_matches, matches, !is_spaced(), is_spaced() ? -width : 0, width > 1);
  }
};

class Search {
 public:
  Search(std::string_view text, const std::vector<std::string>& names)
      : text_(text), names_(names) {
    for (const std::string& name : names) {
      by_lower_case_.emplace(lower_case(name), by_lower_case_.size());
      has_hash_name_ = has_hash_name_ || name.starts_with('#');
    }
  }

  Candidate best() {
    Candidate best;
    std::size_t start = 0;
    // Stray quotes can make each line's record run on to the end of the text.
    for (std::size_t line = 0; line <= limits::lines_above_header && start < text_.size() &&
                               bytes_read_ < 2 * limits::line_bytes;
         ++line) {
      const bool was_complete = best.matches == names_.size() && !best.is_spaced();
      Candidate found = best_at(start, line);
      if (was_complete && found.header.width > 0 && found.matches < names_.size()) {
        break;
      }
      // A title may list the names with commas too; the header is then the line below it.
      if (found.header.width > 0 &&
          (was_complete || best.header.width == 0 || found.rank() > best.rank())) {
        best = std::move(found);
      }
      start += line_length(text_.substr(start));
    }
    return best;
  }

 private:
  Candidate best_at(std::size_t start, std::size_t line) {
    Candidate best = read(start, line, ',');
    bytes_read_ += record_.bytes;
    if (best.header.width == 0 && !record_.has_open_quote) {
      return best;
    }
    for (const char separator : {';', '\t', '|', ' '}) {
      if (separator == ' ' && best.matches == names_.size()) {
        break;
      }
      Candidate other = read(start, line, separator);
      if (other.header.width == 0 && !record_.has_open_quote) {
        return other;
      }
      if (other.rank() > best.rank()) {
        best = std::move(other);
      }
    }
    return best;
  }

  Candidate read(std::size_t start, std::size_t line, char separator) {
    // NumPy writes the header as a comment.
    if (text_.substr(start).starts_with("# ") && !has_hash_name_) {
      start += 2;
    }
    record_.split(text_.substr(start), separator);
    Candidate found;
    if (record_.has_open_quote) {
      bytes_read_ += record_.bytes;
      return found;
    }
    found.header = {.separator = separator,
                    .width = record_.filled(),
                    .cells = record_.cells.size(),
                    .positions = std::vector(names_.size(), std::string::npos),
                    .end = start + record_.bytes,
                    .lines = line + record_.lines};
    for (std::size_t position = 0; position < found.header.width; ++position) {
      found.cells.push_back(unescaped(record_.cells[position]));
      match(found, position);
    }
    return found;
  }

  void match(Candidate& found, std::size_t position) const {
    const std::string& cell = found.cells[position];
    const auto [first, last] = by_lower_case_.equal_range(lower_case(cell));
    found.near_matches = std::min(found.near_matches + (first == last ? 0 : 1), names_.size());
    for (auto entry = first; entry != last; ++entry) {
      std::size_t& known = found.header.positions[entry->second];
      if (names_[entry->second] == cell && known == std::string::npos) {
        known = position;
        ++found.matches;
      }
    }
  }

  std::string_view text_;
  const std::vector<std::string>& names_;
  std::unordered_multimap<std::string, std::size_t> by_lower_case_;
  bool has_hash_name_ = false;
  Record record_;
  std::size_t bytes_read_ = 0;
};

}  // namespace

Header find_header(std::string_view text, const std::vector<std::string>& names) {
  const bool is_too_long = line_length(text) > limits::line_bytes;
  const Candidate best = is_too_long ? Candidate() : Search(text, names).best();
  if (best.matches < names.size() && text.substr(0, 1024).contains('\0')) {
    throw Error(ErrorKind::data,
                "the table is not UTF-8 text: it may be UTF-16, a workbook, a Stata or R data file "
                "or an archive; save it as CSV in UTF-8");
  }
  check_limit(line_length(text), limits::line_bytes, "bytes in a line");
  if (best.header.width == 0) {
    throw Error(ErrorKind::data, "the table is empty");
  }
  const auto is_garbled = [](const std::string& cell) { return valid_utf8(cell) != cell; };
  if (best.matches < names.size() && std::ranges::any_of(best.cells, is_garbled)) {
    throw Error(ErrorKind::data, "the header is not UTF-8 text and does not show all of " +
                                     join_quoted(names) + "; save the table as CSV in UTF-8");
  }
  if (best.near_matches == 0 && !similar_name(names.front(), best.cells)) {
    throw Error(ErrorKind::data, "no header names the columns " + join_quoted(names) + "; line " +
                                     std::to_string(best.header.lines) + " holds " +
                                     join_quoted(best.cells));
  }
  for (std::size_t wanted = 0; wanted < names.size(); ++wanted) {
    if (best.header.positions[wanted] == std::string::npos) {
      fail_on_absent_column(names[wanted], best.cells);
    }
    if (std::ranges::count(best.cells, names[wanted]) > 1) {
      throw Error(ErrorKind::data,
                  "the header names the column " + in_quotes(names[wanted]) + " twice; rename one");
    }
  }
  return best.header;
}

}  // namespace acebound
