#include "report/frame.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace acebound {
namespace {

/// Quotes always, and keeps a spreadsheet from running the text as a formula.
std::string csv_text(const std::string& text) {
  std::string quoted = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

std::string csv_cell(const FrameColumn& column, std::size_t row) {
  if (column.kind == CellKind::text) {
    return column.texts[row] ? csv_text(*column.texts[row]) : "NA";
  }
  const double number = column.numbers[row];
  if (std::isnan(number)) {
    return "NA";
  }
  if (std::isinf(number)) {
    return number > 0 ? "Inf" : "-Inf";
  }
  if (column.kind == CellKind::flag) {
    return number != 0 ? "TRUE" : "FALSE";
  }
  return format_number(number);
}

}  // namespace

std::size_t Frame::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &FrameColumn::name);
  if (found == columns.end()) {
    throw Error(ErrorKind::argument, "the frame has no column " + in_quotes(name));
  }
  return static_cast<std::size_t>(found - columns.begin());
}

void Frame::add_row(std::vector<Cell> cells) {
  for (std::size_t index = 0; index < columns.size(); ++index) {
    FrameColumn& column = columns[index];
    Cell& cell = cells.at(index);
    if (column.kind == CellKind::text) {
      column.texts.push_back(std::get<Text>(std::move(cell)));
    } else if (column.kind == CellKind::flag) {
      column.numbers.push_back(std::get<bool>(cell) ? 1 : 0);
    } else {
      column.numbers.push_back(std::get<double>(cell));
    }
  }
}

Frame text_frame(std::string name, const std::vector<std::string>& texts) {
  return {{{.name = std::move(name), .kind = CellKind::text, .texts{texts.begin(), texts.end()}}}};
}

std::string to_csv(const Frame& frame) {
  std::string text;
  const auto add_line = [&](const auto& cell_of) {
    for (const FrameColumn& column : frame.columns) {
      text += cell_of(column);
      text += &column == &frame.columns.back() ? '\n' : ',';
    }
  };
  add_line([](const FrameColumn& column) { return csv_text(column.name); });
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    add_line([row](const FrameColumn& column) { return csv_cell(column, row); });
  }
  return text;
}

}  // namespace acebound
