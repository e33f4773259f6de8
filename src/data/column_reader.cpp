#include "data/column_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/records.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

/// Identifiers too long for a double must stay distinct, so they are kept as text.
bool is_long_identifier(std::string_view cell, const SpelledNumber& number) {
  return number.value >= 0x1p53 && std::ranges::all_of(cell, is_digit);
}

/// Sets the value for `row`, which is past the end, with `filler` in any rows before it.
template <typename Value>
void append(std::vector<Value>& values, std::size_t row, Value value, Value filler) {
  if (values.size() < row) {
    values.resize(row, filler);
  }
  values.push_back(value);
}

}  // namespace

void ColumnReader::add(std::string_view cell) {
  cell = trimmed(cell);
  const std::optional<SpelledNumber> number = read_number(cell);
  if (number && !is_long_identifier(cell, *number)) {
    add_number(cell, *number);
  } else if (!cell.empty()) {
    add_label(cell);
  }
  ++rows_;
}

void ColumnReader::reserve(std::size_t rows) {
  column_.numbers.reserve(column_.numbers.empty() ? 0 : rows);
  column_.codes.reserve(column_.codes.empty() ? 0 : rows);
}

void ColumnReader::add_number(std::string_view cell, const SpelledNumber& number) {
  append(column_.numbers, rows_, number.value, missing_value);
  std::optional<Example>& example = examples_.at(static_cast<std::size_t>(number.spelling));
  if (!example) {
    example = {.row = rows_, .text = std::string(cell)};
  }
  const bool is_point = number.spelling == Spelling::doubtful_point;
  if (is_point || number.spelling == Spelling::doubtful_comma) {
    append(is_point ? doubtful_points_ : doubtful_commas_, rows_, true, false);
    has_doubtful_zero_ = has_doubtful_zero_ || cell.ends_with('0');
  }
}

void ColumnReader::add_label(std::string_view cell) {
  const bool has_quote = cell.contains('"');
  const std::int32_t code = has_quote ? coder_.code(unescaped(cell)) : coder_.code(cell);
  if (std::cmp_equal(code, limits::labels)) {
    check_limit(limits::labels + 1, limits::labels,
                "distinct texts in column " + in_quotes(column_.name));
  }
  append(column_.codes, rows_, code, -1);
}

std::optional<char> ColumnReader::proven_mark() const {
  if (first(Spelling::point)) {
    return '.';
  }
  return first(Spelling::comma) ? std::optional(',') : std::nullopt;
}

bool ColumnReader::is_decimal(Spelling doubtful, std::optional<char> file_mark, char separator,
                              const Table& table) const {
  const std::optional<Example>& example = first(doubtful);
  const char mark = doubtful == Spelling::doubtful_point ? '.' : ',';
  if (!example || proven_mark()) {
    return !example || proven_mark() == mark;
  }
  if (first(Spelling::long_whole) && file_mark.value_or(mark) == mark) {
    return true;
  }
  if (file_mark) {
    return file_mark == mark;
  }
  // Semicolons come with decimal commas, and commas with decimal points. With other separators, a
  // point passes for decimal where every number has one.
  const bool is_usual =
      mark == ',' ? separator == ';'
                  : separator == ',' || (separator != ';' && !first(Spelling::short_whole));
  // A format that writes the decimals of 1.580 in full would not write 140 without any.
  const bool is_grouped =
      has_doubtful_zero_ && first(Spelling::short_whole) && (separator == ',' || separator == ';');
  if (!is_usual && !is_grouped) {
    throw Error(ErrorKind::data,
                "column " + in_quotes(column_.name) + ", " + table.locate(example->row) + ": " +
                    in_quotes(example->text) +
                    " is ambiguous, as its mark may be a decimal mark or a thousands separator; "
                    "save the file without thousands separators, or with four decimals");
  }
  return is_usual;
}

Column ColumnReader::finish(std::optional<char> file_mark, char separator, const Table& table) && {
  const std::optional<Example>& point = first(Spelling::point);
  const std::optional<Example>& comma = first(Spelling::comma);
  if (point && comma) {
    throw Error(ErrorKind::data, "column " + in_quotes(column_.name) +
                                     " mixes decimal marks: " + in_quotes(point->text) + " in " +
                                     table.locate(point->row) + " and " + in_quotes(comma->text) +
                                     " in " + table.locate(comma->row) + "; use one of them");
  }
  for (const Spelling doubtful : {Spelling::doubtful_point, Spelling::doubtful_comma}) {
    if (is_decimal(doubtful, file_mark, separator, table)) {
      continue;
    }
    const auto& rows = doubtful == Spelling::doubtful_point ? doubtful_points_ : doubtful_commas_;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row]) {
        column_.numbers[row] = std::round(column_.numbers[row] * 1000);
      }
    }
  }
  if (!column_.codes.empty()) {
    column_.codes.resize(rows_, -1);
  }
  if (!column_.numbers.empty() || column_.codes.empty()) {
    column_.numbers.resize(rows_, missing_value);
  }
  column_.labels = std::move(coder_).labels();
  return std::move(column_);
}

}  // namespace acebound
