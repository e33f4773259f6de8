// Times the cases that measure.R lists, through the C interface: from_c LISTING
#include <acebound.h>
#include <malloc.h>
#include <string.h>

#include "cases.h"

enum {
  STEM,
  ROWS,
  COLUMNS,
  GRAPH,
  TO,
  ASSUME,
  METHOD,
  CLUSTER,
  SENSITIVITY,
  SOURCE,
  CELLS,
  WITNESS,
  ORDINAL,
  THREADS,
  FIELDS
};

typedef struct {
  char* field[FIELDS];
  size_t rows;
  double* numbers;
  const char** words;
  double lower;
  char route[32];
} trial;

static void check(acebound_status status) { require(status == ACEBOUND_OK, acebound_last_error()); }

static int says(const trial* run, int field, const char* text) {
  return strcmp(run->field[field], text) == 0;
}

static acebound_options* new_options(const trial* run) {
  acebound_options* options = nullptr;
  check(acebound_options_new(&options));
  check(acebound_options_set_threads(options, (int32_t)strtol(run->field[THREADS], nullptr, 10)));
  if (says(run, METHOD, "adversarial")) {
    check(acebound_options_set_method(options, ACEBOUND_METHOD_ADVERSARIAL));
  }
  if (says(run, ORDINAL, "TRUE")) {
    check(acebound_options_set_type(options, "x", ACEBOUND_TYPE_ORDINAL));
  }
  if (!says(run, ASSUME, "")) {
    check(acebound_options_add_assumption(options, run->field[ASSUME]));
  }
  if (!says(run, CLUSTER, "")) {
    check(acebound_options_set_cluster(options, run->field[CLUSTER]));
  }
  return options;
}

static acebound_table* new_table(const trial* run, const acebound_graph* graph,
                                 const acebound_options* options) {
  acebound_table* table = nullptr;
  char text[4096];
  if (says(run, SOURCE, "file")) {
    snprintf(text, sizeof text, "%s.csv", run->field[STEM]);
    check(acebound_table_read_csv(&table, text, graph, options));
    return table;
  }
  check(acebound_table_new(&table));
  snprintf(text, sizeof text, "%s", run->field[COLUMNS]);
  char* names = text;
  for (size_t first = 0; names != nullptr; first += run->rows) {
    const char* name = strsep(&names, ",");
    check(run->words ? acebound_table_add_text(table, name, run->words + first, run->rows)
                     : acebound_table_add_numbers(table, name, run->numbers + first, run->rows,
                                                  ACEBOUND_TYPE_AUTO));
  }
  return table;
}

static acebound_query* new_query(const trial* run) {
  acebound_query* query = nullptr;
  check(acebound_query_new(&query));
  check(acebound_query_set_from(query, 0));
  char* rest = run->field[TO];
  do {
    check(acebound_query_add_to(query, strtod(rest, &rest)));
  } while (*rest++ == ',');
  if (!says(run, SENSITIVITY, "")) {
    check(acebound_query_set_sensitivity(query, run->field[SENSITIVITY], nullptr, 0));
  }
  return query;
}

static void note_result(trial* run, const acebound_result* result) {
  const acebound_frame* summary = nullptr;
  size_t column = 0;
  const char* route = nullptr;
  double upper = 0;
  check(acebound_result_get_bounds(&run->lower, &upper, result, 0));
  check(acebound_result_get_frame(&summary, result, "summary"));
  check(acebound_frame_find_column(&column, summary, "method"));
  check(acebound_frame_get_text(&route, summary, column, 0));
  snprintf(run->route, sizeof run->route, "%s", route);
}

static void analyse(trial* run) {
  acebound_graph* graph = nullptr;
  acebound_fit* fit = nullptr;
  acebound_result* result = nullptr;
  acebound_frame* witness = nullptr;
  acebound_options* options = new_options(run);
  acebound_query* query = new_query(run);
  check(acebound_graph_parse(&graph, run->field[GRAPH]));
  acebound_table* table = new_table(run, graph, options);
  check(acebound_fit_new(&fit, graph, table, options, nullptr, nullptr));
  acebound_table_free(table);
  check(acebound_result_new(&result, fit, query, nullptr, nullptr));
  note_result(run, result);
  if (says(run, WITNESS, "TRUE")) {
    check(acebound_fit_draw_witness(&witness, fit, query, ACEBOUND_SIDE_LOWER, 10000, nullptr,
                                    nullptr));
  }
  acebound_frame_free(witness);
  acebound_result_free(result);
  acebound_query_free(query);
  acebound_fit_free(fit);
  acebound_options_free(options);
  acebound_graph_free(graph);
}

static void load(trial* run) {
  const size_t cells = run->rows * count_items(run->field[COLUMNS]);
  run->numbers = read_cells(run->field[STEM], cells);
  if (says(run, CELLS, "words")) {
    run->words = (const char**)malloc(cells * sizeof(const char*));
    require(run->words != nullptr, "out of memory");
    for (size_t cell = 0; cell < cells; ++cell) {
      run->words[cell] = as_word(run->numbers[cell]);
    }
  }
}

static double peak_bytes(void) {
  char status[4096] = "";
  FILE* file = open_beside("/proc/self/", "status", "r");
  require(fread(status, 1, sizeof status - 1, file) > 0, "no status");
  fclose(file);
  return 1024 * strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), nullptr);
}

static void reset_peak(void) {
  FILE* file = open_beside("/proc/self/", "clear_refs", "w");
  fputs("5", file);
  fclose(file);
}

static double least(double one, double other) { return one < other ? one : other; }

static void time_trial(trial* run) {
  reset_peak();
  const double resident = peak_bytes();
  double cpu = 1e9;
  double wall = 1e9;
  double spent = 0;
  // A virtual machine pays extra for its first use of a page, so no size is judged on one run.
  for (int runs = 0; spent < 0.1 || runs < 2 || (runs < 3 && spent < 1); ++runs) {
    // The largest tables always get fresh pages, so those that they are held against must too.
    if (run->rows >= 100000) {
      malloc_trim(0);
    }
    const double cpu_start = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    const double wall_start = seconds_on(CLOCK_MONOTONIC);
    analyse(run);
    const double took = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu_start;
    wall = least(wall, seconds_on(CLOCK_MONOTONIC) - wall_start);
    cpu = least(cpu, took);
    spent += took;
  }
  printf("%g %g %.0f %.0f %.17g %s\n", cpu, wall, peak_bytes(), resident, run->lower, run->route);
}

int main(int count, char** arguments) {
  require(count == 2, "usage: from_c LISTING");
  FILE* listing = open_beside(arguments[1], "", "r");
  static char line[1 << 16];
  require(fgets(line, sizeof line, listing) != nullptr, "no header");
  while (fgets(line, sizeof line, listing) != nullptr) {
    trial run = {.rows = 0};
    char* rest = line;
    for (int field = 0; field < FIELDS; ++field) {
      run.field[field] = strsep(&rest, "\t\n");
    }
    run.rows = strtoul(run.field[ROWS], nullptr, 10);
    if (says(&run, SOURCE, "memory")) {
      load(&run);
    }
    time_trial(&run);
    free(run.numbers);
    free((void*)run.words);
  }
  return fclose(listing);
}
