// The analysis that the wrappers are timed against. Arguments are pointers, for R's .C().
#include <acebound.h>
#include <math.h>
#include <time.h>

enum { COLUMNS = 3, MOST_ROWS = 1000000 };

static double numbers[COLUMNS][MOST_ROWS];
static const char* words[COLUMNS][MOST_ROWS];
static size_t rows;

void cpu_ms(double* out) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  *out = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// `values` holds the columns z, x and y in turn.
void set_data(const double* values, const int* count) {
  rows = (size_t)*count;
  for (size_t column = 0; column < COLUMNS; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      numbers[column][row] = values[column * rows + row];
      words[column][row] = numbers[column][row] == 1 ? "yes" : "no";
    }
  }
}

void analyse(double* lower, const int* as_text) {
  static const char* const names[COLUMNS] = {"z", "x", "y"};
  acebound_graph* graph = NULL;
  acebound_table* table = NULL;
  acebound_fit* fit = NULL;
  acebound_result* result = NULL;
  double upper = 0;
  int failed = acebound_graph_parse(&graph, "x [exposure] y [outcome] z -> x -> y; x <-> y") ||
               acebound_table_new(&table);
  for (size_t i = 0; i < COLUMNS && !failed; ++i) {
    failed = *as_text ? acebound_table_add_text(table, names[i], words[i], rows)
                      : acebound_table_add_numbers(table, names[i], numbers[i], rows,
                                                   ACEBOUND_TYPE_AUTO);
  }
  failed = failed || acebound_fit_new(&fit, graph, table, NULL, NULL, NULL);
  acebound_table_free(table);
  if (failed || acebound_result_new(&result, fit, NULL, NULL, NULL) ||
      acebound_result_get_bounds(lower, &upper, result, 0)) {
    *lower = NAN;
  }
  acebound_result_free(result);
  acebound_fit_free(fit);
  acebound_graph_free(graph);
}
