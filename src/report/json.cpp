#include <boost/algorithm/string/join.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/result.h"
#include "support/text.h"

// Only strings pass through the JSON library: its containers allocate in their destructors, which
// would end the host process when memory runs out.

namespace acebound {
namespace {

std::string json_text(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_cell(const FrameColumn& column, std::size_t row) {
  if (column.kind == CellKind::text) {
    return column.texts[row] ? json_text(*column.texts[row]) : "null";
  }
  const double number = column.numbers[row];
  if (!std::isfinite(number)) {
    return "null";
  }
  if (column.kind == CellKind::flag) {
    return number != 0 ? "true" : "false";
  }
  return format_number(number);
}

std::vector<std::string> json_members(const Frame& frame, std::size_t row) {
  std::vector<std::string> members;
  members.reserve(frame.columns.size());
  for (const FrameColumn& column : frame.columns) {
    members.push_back(json_text(column.name) + ": " + json_cell(column, row));
  }
  return members;
}

/// An array of objects, or of plain values where the frame has one column.
std::string json_array(const Frame& frame) {
  std::vector<std::string> items;
  items.reserve(frame.rows());
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    items.push_back(frame.columns.size() == 1
                        ? json_cell(frame.columns[0], row)
                        : "{" + boost::join(json_members(frame, row), ", ") + "}");
  }
  return items.empty() ? "[]" : "[\n    " + boost::join(items, ",\n    ") + "\n  ]";
}

}  // namespace

std::string to_json(const Result& result) {
  std::vector<std::string> members = json_members(result.frames.front().frame, 0);
  for (std::size_t index = 1; index < result.frames.size(); ++index) {
    const auto& [name, frame] = result.frames[index];
    members.push_back(json_text(name) + ": " + json_array(frame));
  }
  return "{\n  " + boost::join(members, ",\n  ") + "\n}\n";
}

}  // namespace acebound
