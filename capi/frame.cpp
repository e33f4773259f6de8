#include <algorithm>

#include "handles.h"

using namespace acebound;
using namespace acebound::capi;

namespace {

const FrameColumn& column_at(const acebound_frame* frame, size_t column) {
  const auto& columns = require(frame, "frame").frame.columns;
  check(column < columns.size(), "the column's index is past the end of the frame");
  return columns[column];
}

}  // namespace

static_assert(static_cast<int>(CellKind::number) == ACEBOUND_CELL_NUMBER &&
              static_cast<int>(CellKind::flag) == ACEBOUND_CELL_FLAG &&
              static_cast<int>(CellKind::text) == ACEBOUND_CELL_TEXT);

void acebound_frame_free(acebound_frame* frame) { delete frame; }

acebound_status acebound_frame_get_size(size_t* rows, size_t* columns,
                                        const acebound_frame* frame) {
  return guarded([&] {
    require(rows, "rows") = require(frame, "frame").frame.rows();
    require(columns, "columns") = frame->frame.columns.size();
  });
}

acebound_status acebound_frame_get_column(const char** name, acebound_cell* cell,
                                          const acebound_frame* frame, size_t column) {
  return guarded([&] {
    output(name, "name");
    require(cell, "cell") = static_cast<acebound_cell>(column_at(frame, column).kind);
    *name = column_at(frame, column).name.c_str();
  });
}

acebound_status acebound_frame_find_column(size_t* column, const acebound_frame* frame,
                                           const char* name) {
  return guarded([&] {
    require(column, "column") = require(frame, "frame").frame.find(require_text(name, "name"));
  });
}

acebound_status acebound_frame_get_numbers(const double** values, const acebound_frame* frame,
                                           size_t column) {
  return guarded([&] {
    output(values, "values");
    const FrameColumn& found = column_at(frame, column);
    check(found.kind != CellKind::text, "the column holds text; use acebound_frame_get_text");
    *values = found.numbers.data();
  });
}

acebound_status acebound_frame_get_text(const char** text, const acebound_frame* frame,
                                        size_t column, size_t row) {
  return guarded([&] {
    output(text, "text");
    const FrameColumn& found = column_at(frame, column);
    check(found.kind == CellKind::text, "the column holds no text; use acebound_frame_get_numbers");
    check(row < found.size(), "the row's index is past the end of the frame");
    *text = found.texts[row] ? found.texts[row]->c_str() : nullptr;
  });
}

acebound_status acebound_frame_to_csv(char** text, const acebound_frame* frame) {
  return guarded([&] {
    output(text, "text");
    const std::string csv = to_csv(require(frame, "frame").frame);
    *text = new char[csv.size() + 1];
    std::copy_n(csv.c_str(), csv.size() + 1, *text);
  });
}

void acebound_text_free(char* text) { delete[] text; }
