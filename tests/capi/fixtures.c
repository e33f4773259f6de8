#include "fixtures.h"

#include <stdlib.h>

#define TRY(call)                          \
  do {                                     \
    const acebound_status status = (call); \
    if (status != ACEBOUND_OK) {           \
      return status;                       \
    }                                      \
  } while (0)

const scenario scenarios[SCENARIOS] = {
    [EXACT] = {"Z -> X -> Y; X <-> Y; X [exposure]; Y [outcome]", nullptr, ACEBOUND_METHOD_AUTO,
               "exact"},
    [IDENTIFIED] = {"Z -> X -> score; U -> {X score}; X [exposure]; score [outcome]", nullptr,
                    ACEBOUND_METHOD_AUTO, "identified"},
    [CLOSED_FORM] =
        {"Z -> dose -> response; dose <-> response; dose [exposure]; response [outcome]", "linear",
         ACEBOUND_METHOD_AUTO, "closed_form"},
    [DISCRETE_SEARCH] = {"Z -> X -> Y; X <-> Y; X [exposure]; Y [outcome]", nullptr,
                         ACEBOUND_METHOD_ADVERSARIAL, "adversarial"},
    [CONTINUOUS_SEARCH] = {"X -> score; X <-> score; X [exposure]; score [outcome]",
                           "range(score, 0, 2.5)", ACEBOUND_METHOD_ADVERSARIAL, "adversarial"},
};

void expect_status(acebound_status status, acebound_status wanted, const char* text,
                   const char* file, int line) {
  if (status != wanted) {
    fail_msg("%s:%d: status %s, not %s: %s", file, line, acebound_status_name(status),
             acebound_status_name(wanted), acebound_last_error());
  }
  expect_part(acebound_last_error(), text, file, line);
}

void expect_near(double value, double wanted, double tolerance, const char* file, int line) {
  if (!(fabs(value - wanted) <= tolerance)) {
    fail_msg("%s:%d: %.12g is not within %g of %.12g", file, line, value, tolerance, wanted);
  }
}

void expect_part(const char* text, const char* part, const char* file, int line) {
  if (text == nullptr || strstr(text, part) == nullptr) {
    fail_msg("%s:%d: \"%s\" is not in: %s", file, line, part, text == nullptr ? "NULL" : text);
  }
}

static double uniform(uint64_t* state) {
  *state = (*state * 6364136223846793005U) + 1442695040888963407U;
  return (double)(*state >> 11U) / 9007199254740992.0;
}

/* The instrument Z moves X and the dose; U confounds everything after it. */
static acebound_status simulate(acebound_table* table) {
  enum { ROWS = 400 };
  enum { Z, U, X, Y, SCORE, DOSE, RESPONSE, COLUMNS };
  const char* const names[COLUMNS] = {"Z", "U", "X", "Y", "score", "dose", "response"};
  double data[COLUMNS][ROWS];
  uint64_t state = 11;
  for (size_t row = 0; row < ROWS; ++row) {
    const double z = data[Z][row] = uniform(&state) < 0.5;
    const double u = data[U][row] = uniform(&state);
    const double x = data[X][row] = uniform(&state) < 0.1 + (0.5 * z) + (0.3 * u);
    data[Y][row] = uniform(&state) < 0.1 + (0.3 * x) + (0.5 * u);
    data[SCORE][row] = (0.5 * x) + u + uniform(&state);
    data[DOSE][row] = z + u + uniform(&state) - 1;
    data[RESPONSE][row] = (2 * data[DOSE][row]) + u + uniform(&state);
  }
  for (size_t column = 0; column < COLUMNS; ++column) {
    TRY(acebound_table_add_numbers(table, names[column], data[column], ROWS, ACEBOUND_TYPE_AUTO));
  }
  return ACEBOUND_OK;
}

acebound_status prepare(analysis* work, const scenario* problem, int32_t threads) {
  *work = (analysis){};
  TRY(acebound_graph_parse(&work->graph, problem->graph));
  TRY(acebound_table_new(&work->table));
  TRY(simulate(work->table));
  TRY(acebound_options_new(&work->options));
  TRY(acebound_options_set_method(work->options, problem->method));
  TRY(acebound_options_set_threads(work->options, threads));
  if (problem->assumption != nullptr) {
    TRY(acebound_options_add_assumption(work->options, problem->assumption));
  }
  TRY(acebound_query_new(&work->query));
  TRY(acebound_query_set_from(work->query, 0));
  return acebound_query_add_to(work->query, 1);
}

acebound_status solve(analysis* work, acebound_progress progress, void* payload) {
  acebound_result_free(work->result);
  work->result = nullptr;
  if (work->fit == nullptr) {
    TRY(acebound_fit_new(&work->fit, work->graph, work->table, work->options, progress, payload));
  }
  return acebound_result_new(&work->result, work->fit, work->query, progress, payload);
}

void release(analysis* work) {
  acebound_graph_free(work->graph);
  acebound_table_free(work->table);
  acebound_options_free(work->options);
  acebound_query_free(work->query);
  acebound_fit_free(work->fit);
  acebound_result_free(work->result);
  *work = (analysis){};
}

analysis prepare_counts(const char* graph) {
  const double x[] = {0, 0, 1, 1};
  const double y[] = {0, 1, 0, 1};
  const double n[] = {40, 10, 20, 30};
  analysis work = {};
  assert_ok(acebound_graph_parse(&work.graph, graph));
  assert_ok(acebound_table_new(&work.table));
  assert_ok(acebound_table_add_numbers(work.table, "x", x, 4, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_table_add_numbers(work.table, "y", y, 4, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_table_add_numbers(work.table, "n", n, 4, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_options_new(&work.options));
  assert_ok(acebound_options_set_treatment(work.options, "x"));
  assert_ok(acebound_options_set_outcome(work.options, "y"));
  assert_ok(acebound_options_set_counts(work.options, "n"));
  assert_ok(acebound_query_new(&work.query));
  return work;
}

char* json_for(const scenario* problem, int32_t threads) {
  analysis work;
  const char* json = nullptr;
  const int failed = prepare(&work, problem, threads) || solve(&work, nullptr, nullptr) ||
                     acebound_result_get_json(&json, work.result);
  char* copy = failed ? nullptr : strdup(json);
  release(&work);
  return copy;
}

const char* json_of(const acebound_result* result) {
  const char* json = nullptr;
  assert_ok(acebound_result_get_json(&json, result));
  return json;
}

const acebound_frame* frame_of(const acebound_result* result, const char* name) {
  const acebound_frame* frame = nullptr;
  assert_ok(acebound_result_get_frame(&frame, result, name));
  return frame;
}

size_t rows_of(const acebound_frame* frame) {
  size_t rows = 0;
  size_t columns = 0;
  assert_ok(acebound_frame_get_size(&rows, &columns, frame));
  return rows;
}

const double* numbers_of(const acebound_frame* frame, const char* column) {
  size_t index = 0;
  const double* numbers = nullptr;
  assert_ok(acebound_frame_find_column(&index, frame, column));
  assert_ok(acebound_frame_get_numbers(&numbers, frame, index));
  return numbers;
}

const char* text_of(const acebound_frame* frame, const char* column, size_t row) {
  size_t index = 0;
  const char* text = nullptr;
  assert_ok(acebound_frame_find_column(&index, frame, column));
  assert_ok(acebound_frame_get_text(&text, frame, index, row));
  return text;
}
