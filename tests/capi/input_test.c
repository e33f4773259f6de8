/* Runs input_cases.txt through the C interface, and gives columns as arrays. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixtures.h"

enum { LINE_BYTES = 512, MOST_LINES = 512 };

typedef struct {
  char key[LINE_BYTES];
  char value[LINE_BYTES];
} entry;

static entry entries[MOST_LINES];

static bool is(const entry* line, const char* key) { return strcmp(line->key, key) == 0; }
static bool continues(const entry* line) { return line->key[0] != '\0' && !is(line, "case"); }

static const char* value_of(const entry* block, const char* key, const char* otherwise) {
  for (const entry* line = block + 1; continues(line); ++line) {
    if (is(line, key)) {
      return line->value;
    }
  }
  return otherwise;
}

static void unescape(char* text) {
  for (const char* from = text; (*text = *from++) != '\0'; ++text) {
    if (*text == '\\' && *from == 'x') {
      const char digits[] = {from[1], from[2], '\0'};
      *text = (char)strtol(digits, nullptr, 16);
      from += 3;
    } else if (*text == '\\') {
      *text = strchr("n\nr\rt\t", *from++)[1];
    }
  }
}

static void write_table(const entry* block, char* path) {
  FILE* file = fdopen(mkstemp(path), "w");
  assert_non_null(file);
  fputs(value_of(block, "table", "x,y,n\n0,0,40\n0,1,10\n1,0,20\n1,1,30\n"), file);
  for (const entry* line = block + 1; continues(line); ++line) {
    char* row = nullptr;
    for (long copies = is(line, "rows") ? strtol(line->value, &row, 10) : 0; copies > 0; --copies) {
      fprintf(file, "%s\n", row + 1);
    }
  }
  assert_int_equal(fclose(file), 0);
}

static void set_option(const analysis* work, const entry* line) {
  if (is(line, "counts")) {
    assert_ok(acebound_options_set_counts(work->options, line->value));
  } else if (is(line, "assume")) {
    assert_ok(acebound_options_add_assumption(work->options, line->value));
  } else if (is(line, "missing")) {
    assert_ok(acebound_options_set_missing(work->options, ACEBOUND_MISSING_DROP));
  } else if (is(line, "outcome-level")) {
    assert_ok(acebound_options_set_outcome_level(work->options, line->value));
  } else if (is(line, "from")) {
    assert_ok(acebound_query_set_from(work->query, strtod(line->value, nullptr)));
  } else if (is(line, "to")) {
    assert_ok(acebound_query_add_to(work->query, strtod(line->value, nullptr)));
  } else if (is(line, "where")) {
    assert_ok(acebound_query_set_where(work->query, line->value));
  }
}

static acebound_status run(analysis* work, const entry* block) {
  assert_ok(acebound_options_new(&work->options));
  assert_ok(acebound_query_new(&work->query));
  if (!value_of(block, "roles", nullptr)) {
    assert_ok(acebound_options_set_treatment(work->options, "x"));
    assert_ok(acebound_options_set_outcome(work->options, "y"));
  }
  if (!value_of(block, "table", nullptr)) {
    assert_ok(acebound_options_set_counts(work->options, "n"));
  }
  for (const entry* line = block + 1; continues(line); ++line) {
    set_option(work, line);
  }
  char path[] = "input-case-XXXXXX";
  write_table(block, path);
  acebound_status status =
      acebound_graph_parse(&work->graph, value_of(block, "graph", "x -> y; x <-> y"));
  if (status == ACEBOUND_OK) {
    status = acebound_table_read_csv(&work->table, path, work->graph, work->options);
  }
  unlink(path);
  return status == ACEBOUND_OK ? solve(work, nullptr, nullptr) : status;
}

static void check_bounds(const acebound_result* result, const char* expected) {
  char* rest = nullptr;
  const double low = strtod(expected, &rest);
  const double high = strtod(rest, nullptr);
  double lower = NAN;
  double upper = NAN;
  assert_ok(acebound_result_get_bounds(&lower, &upper, result, 0));
  assert_near(lower, low, 1e-6 * hypot(low, high));
  assert_near(upper, high, 1e-6 * hypot(low, high));
}

static void check_result(const acebound_result* result, const entry* block) {
  static double last_interval[2];
  acebound_verdict verdict = -1;
  assert_ok(acebound_result_get_verdict(&verdict, result));
  if (value_of(block, "falsified", nullptr)) {
    assert_int_equal(verdict, ACEBOUND_VERDICT_FALSIFIED);
    return;
  }
  assert_int_equal(verdict, ACEBOUND_VERDICT_OK);
  double interval[2];
  assert_ok(acebound_result_get_interval(&interval[0], &interval[1], result, 0));
  if (value_of(block, "wide", nullptr)) {
    assert_true(isfinite(interval[1] - interval[0]) && interval[1] - interval[0] > 1);
  } else {
    check_bounds(result, value_of(block, "bounds", ""));
  }
  if (value_of(block, "same-interval", nullptr)) {
    assert_memory_equal(interval, last_interval, sizeof interval);
  }
  memcpy(last_interval, interval, sizeof interval);
}

static void run_case(void** state) {
  const entry* block = *state;
  analysis work = {};
  const acebound_status status = run(&work, block);
  const char* failure = value_of(block, "fails", nullptr);
  if (failure) {
    assert_non_null(strcasestr(acebound_status_name(status), failure));
  } else {
    assert_ok(status);
    check_result(work.result, block);
  }
  for (const entry* line = block + 1; continues(line); ++line) {
    if (is(line, "says")) {
      assert_contains(failure ? acebound_last_error() : json_of(work.result), line->value);
    }
  }
  release(&work);
}

TEST(a_binary_column_gives_one_result_as_numbers_text_or_a_factor) {
  const double x[] = {0, 0, 1, 1};
  const double numbers[] = {0, 1, 0, 1};
  const double counts[] = {40, 10, 20, 30};
  const char* const text[] = {"FALSE", "TRUE", "FALSE", "TRUE"};
  const int32_t codes[] = {1, 0, 1, 0};
  const char* const labels[] = {"yes", "no"};
  for (int form = 0; form < 3; ++form) {
    analysis work = prepare_counts("x [exposure] y [outcome] x -> y; x <-> y");
    acebound_table_free(work.table);
    assert_ok(acebound_table_new(&work.table));
    assert_ok(acebound_table_add_numbers(work.table, "x", x, 4, ACEBOUND_TYPE_AUTO));
    assert_ok(acebound_table_add_numbers(work.table, "n", counts, 4, ACEBOUND_TYPE_AUTO));
    if (form == 0) {
      assert_ok(acebound_table_add_numbers(work.table, "y", numbers, 4, ACEBOUND_TYPE_AUTO));
    } else if (form == 1) {
      assert_ok(acebound_table_add_text(work.table, "y", text, 4));
    } else {
      assert_ok(
          acebound_table_add_factor(work.table, "y", codes, 4, labels, 2, ACEBOUND_TYPE_AUTO));
    }
    assert_ok(solve(&work, nullptr, nullptr));
    check_bounds(work.result, "-0.3 0.7");
    release(&work);
  }
}

int main(void) {
  static struct CMUnitTest tests[MOST_LINES] = {
      cmocka_unit_test(a_binary_column_gives_one_result_as_numbers_text_or_a_factor)};
  size_t count = 1;
  FILE* file = fopen(INPUT_CASES, "r");
  if (!file) {
    return 1;
  }
  char text[LINE_BYTES];
  for (entry* line = entries; line + 1 < entries + MOST_LINES && fgets(text, sizeof text, file);) {
    if (text[0] != '#' && sscanf(text, "%s %[^\n]", line->key, line->value) > 0) {
      unescape(line->value);
      if (is(line, "case")) {
        tests[count++] =
            (struct CMUnitTest){.name = line->value, .test_func = run_case, .initial_state = line};
      }
      ++line;
    }
  }
  const bool read_all = feof(file) != 0;
  fclose(file);
  return !read_all || _cmocka_run_group_tests("input", tests, count, nullptr, nullptr) != 0;
}
