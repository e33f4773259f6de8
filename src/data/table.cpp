#include "data/table.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {

std::int32_t& LabelCoder::slot(std::string_view label) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = std::hash<std::string_view>()(label) & mask;
  while (slots_[at] >= 0 && labels_[slots_[at]] != label) {
    at = (at + 1) & mask;
  }
  return slots_[at];
}

std::int32_t LabelCoder::code(std::string_view label) {
  if (2 * labels_.size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(16, 4 * slots_.size()), -1);
    for (std::size_t known = 0; known < labels_.size(); ++known) {
      slot(labels_[known]) = static_cast<std::int32_t>(known);
    }
  }
  std::int32_t& code = slot(label);
  if (code < 0) {
    labels_.emplace_back(label);
    code = static_cast<std::int32_t>(labels_.size() - 1);
  }
  return code;
}

Column numeric_column(std::string name, std::vector<double> values) {
  Column column;
  column.name = std::move(name);
  column.numbers = std::move(values);
  return column;
}

Column text_column(std::string name, std::span<const char* const> values) {
  check_limit(values.size(), limits::rows, "rows");
  LabelCoder coder;
  std::vector<std::int32_t> codes(values.size());
  std::ranges::transform(values, codes.begin(), [&](const char* value) {
    return value == nullptr ? -1 : coder.code(trimmed(value));
  });
  Column column = factor_column(std::move(name), std::move(codes), std::move(coder).labels());
  column.kind = ColumnKind::text;
  return column;
}

Column coded_text_column(std::string name, std::vector<std::int32_t> codes,
                         std::span<const char* const> values) {
  Column distinct = text_column(name, values);
  Column column =
      factor_column(std::move(name), std::move(codes), std::vector<std::string>(values.size()));
  for (std::int32_t& code : column.codes) {
    code = code < 0 ? -1 : distinct.codes[code];
  }
  column.kind = ColumnKind::text;
  column.labels = std::move(distinct.labels);
  return column;
}

Column factor_column(std::string name, std::vector<std::int32_t> codes,
                     std::vector<std::string> labels) {
  const auto stray =
      std::ranges::find_if(codes, [&](std::int32_t code) { return code >= std::ssize(labels); });
  if (stray != codes.end()) {
    throw Error(ErrorKind::data, "column " + in_quotes(name) + ", row " +
                                     std::to_string(stray - codes.begin() + 1) + ": the code " +
                                     std::to_string(*stray) + " has no label; codes count from 0");
  }
  Column column;
  column.name = std::move(name);
  column.kind = ColumnKind::factor;
  column.codes = std::move(codes);
  column.labels = std::move(labels);
  return column;
}

void Table::add(Column column) {
  check_limit(columns_.size() + 1, limits::columns, "columns");
  check_limit(column.size(), limits::rows, "rows");
  if (index_.contains(column.name)) {
    throw Error(ErrorKind::data,
                "the table has two columns named " + in_quotes(column.name) + "; rename one");
  }
  if (!columns_.empty() && column.size() != rows()) {
    throw Error(ErrorKind::data, "column " + in_quotes(column.name) + " has " +
                                     counted(column.size(), "row") + ", but column " +
                                     in_quotes(columns_.front().name) + " has " +
                                     std::to_string(rows()));
  }
  // Reserving first keeps the two containers in step if memory runs out.
  columns_.reserve(std::bit_ceil(columns_.size() + 1));
  index_.emplace(column.name, columns_.size());
  columns_.push_back(std::move(column));
}

const Column& Table::column(std::string_view name) const {
  const auto found = index_.find(name);
  if (found == index_.end()) {
    std::vector<std::string> present(columns_.size());
    std::ranges::transform(columns_, present.begin(), &Column::name);
    fail_on_absent_column(name, present);
  }
  return columns_[found->second];
}

std::string Table::locate(std::size_t row) const {
  std::string place = "row " + std::to_string(row + 1);
  const auto after =
      std::ranges::upper_bound(lines_, row, {}, [](const auto& mark) { return mark.first; });
  if (after != lines_.begin()) {
    const auto [first_row, first_line] = *std::prev(after);
    place += " (line " + std::to_string(first_line + row - first_row) + ")";
  }
  return place;
}

void fail_on_absent_column(std::string_view name, const std::vector<std::string>& present) {
  const std::string absent = "the table has no column " + in_quotes(name);
  if (const auto similar = similar_name(name, present)) {
    throw Error(ErrorKind::data, absent + ", but it has " + in_quotes(*similar) +
                                     "; names must match exactly, letter case included");
  }
  if (present.empty()) {
    throw Error(ErrorKind::data, absent + ": it is empty");
  }
  throw Error(ErrorKind::data, absent + ", only " + join_quoted(present) +
                                   "; if a node was not measured, mark it [latent] in the graph");
}

}  // namespace acebound
