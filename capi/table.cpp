#include <algorithm>
#include <limits>

#include "data/csv.h"
#include "handles.h"

using namespace acebound;
using namespace acebound::capi;

namespace {

std::vector<std::string> needed(const acebound_graph* graph, const acebound_options* options) {
  return columns_used(require(graph, "graph").graph, or_defaults(options).options);
}

template <typename Make>
acebound_status add_column(acebound_table* table, const char* name, acebound_type type,
                           const Make& make) {
  return guarded([&] {
    Table& contents = require(table, "table").table;
    Column column = make(require_text(name, "name"));
    column.type = decode_type(type);
    contents.add(std::move(column));
  });
}

template <typename Integer>
acebound_status add_integers(acebound_table* table, const char* name, const Integer* values,
                             size_t rows, acebound_type type) {
  return add_column(table, name, type, [&](std::string column) {
    const auto integers = require_array(values, rows, "values");
    std::vector<double> numbers(rows);
    std::ranges::transform(integers, numbers.begin(), [](Integer value) {
      return value == std::numeric_limits<Integer>::min() ? absent : static_cast<double>(value);
    });
    return numeric_column(std::move(column), std::move(numbers));
  });
}

}  // namespace

acebound_status acebound_table_new(acebound_table** out) {
  return create(out, [] { return Table(); });
}

acebound_status acebound_table_read_csv(acebound_table** out, const char* path,
                                        const acebound_graph* graph,
                                        const acebound_options* options) {
  return create(out,
                [&] { return read_csv_file(require_text(path, "path"), needed(graph, options)); });
}

acebound_status acebound_table_list_needed(acebound_frame** out, const acebound_graph* graph,
                                           const acebound_options* options) {
  return create(out, [&] { return text_frame("name", needed(graph, options)); });
}

void acebound_table_free(acebound_table* table) { delete table; }

acebound_status acebound_table_add_numbers(acebound_table* table, const char* name,
                                           const double* values, size_t rows, acebound_type type) {
  return add_column(table, name, type, [&](std::string column) {
    const auto numbers = require_array(values, rows, "values");
    return numeric_column(std::move(column), {numbers.begin(), numbers.end()});
  });
}

acebound_status acebound_table_add_int32(acebound_table* table, const char* name,
                                         const int32_t* values, size_t rows, acebound_type type) {
  return add_integers(table, name, values, rows, type);
}

acebound_status acebound_table_add_int64(acebound_table* table, const char* name,
                                         const int64_t* values, size_t rows, acebound_type type) {
  return add_integers(table, name, values, rows, type);
}

acebound_status acebound_table_add_text(acebound_table* table, const char* name,
                                        const char* const* values, size_t rows) {
  return add_column(table, name, ACEBOUND_TYPE_AUTO, [&](std::string column) {
    return text_column(std::move(column), require_array(values, rows, "values"));
  });
}

acebound_status acebound_table_add_coded_text(acebound_table* table, const char* name,
                                              const int32_t* codes, size_t rows,
                                              const char* const* labels, size_t levels) {
  return add_column(table, name, ACEBOUND_TYPE_AUTO, [&](std::string column) {
    const auto positions = require_array(codes, rows, "codes");
    return coded_text_column(std::move(column), {positions.begin(), positions.end()},
                             require_array(labels, levels, "labels"));
  });
}

acebound_status acebound_table_add_factor(acebound_table* table, const char* name,
                                          const int32_t* codes, size_t rows,
                                          const char* const* labels, size_t levels,
                                          acebound_type type) {
  return add_column(table, name, type, [&](std::string column) {
    std::vector<std::string> words;
    for (const char* label : require_array(labels, levels, "labels")) {
      words.push_back(require_text(label, "labels[i]"));
    }
    const auto positions = require_array(codes, rows, "codes");
    return factor_column(std::move(column), {positions.begin(), positions.end()}, std::move(words));
  });
}
