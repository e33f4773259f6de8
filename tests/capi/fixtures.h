#pragma once

// clang-format off: cmocka needs these first
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include <acebound.h>
#include <math.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define TEST(name) static void name(void** state __attribute__((unused)))

#define assert_ok(call) expect_status((call), ACEBOUND_OK, "", __FILE__, __LINE__)
/* The call fails with this status, and its message holds this text. */
#define assert_fails(call, status, text) \
  expect_status((call), ACEBOUND_ERROR_##status, (text), __FILE__, __LINE__)
#define assert_near(value, wanted, tolerance) \
  expect_near((value), (wanted), (tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) expect_part((text), (part), __FILE__, __LINE__)

void expect_status(acebound_status status, acebound_status wanted, const char* text,
                   const char* file, int line);
void expect_near(double value, double wanted, double tolerance, const char* file, int line);
void expect_part(const char* text, const char* part, const char* file, int line);

/* A problem on the simulated table. Its graph marks the exposure and the outcome. */
typedef struct {
  const char* graph;
  const char* assumption;
  acebound_method method;
  const char* route; /* the method that answers it */
} scenario;

enum { EXACT, IDENTIFIED, CLOSED_FORM, DISCRETE_SEARCH, CONTINUOUS_SEARCH, SCENARIOS };
extern const scenario scenarios[SCENARIOS];

/* Every handle on the way to a result. */
typedef struct {
  acebound_graph* graph;
  acebound_table* table;
  acebound_options* options;
  acebound_query* query;
  acebound_fit* fit;
  acebound_result* result;
} analysis;

/* These three assert nothing, so any thread or child may call them. They stop at the first failure.
 * `prepare` makes the graph, table, options and query; `solve` makes the fit and the result. */
acebound_status prepare(analysis* work, const scenario* problem, int32_t threads);
acebound_status solve(analysis* work, acebound_progress progress, void* payload);
void release(analysis* work);

/* Prepares a graph on the counts `n` of (x, y) = 00, 01, 10 and 11, which are 40, 10, 20 and 30. */
analysis prepare_counts(const char* graph);

/* The JSON of a whole analysis, for the caller to free; nullptr on failure. Asserts nothing. */
char* json_for(const scenario* problem, int32_t threads);

const char* json_of(const acebound_result* result);
const acebound_frame* frame_of(const acebound_result* result, const char* name);
size_t rows_of(const acebound_frame* frame);
const double* numbers_of(const acebound_frame* frame, const char* column);
const char* text_of(const acebound_frame* frame, const char* column, size_t row);
