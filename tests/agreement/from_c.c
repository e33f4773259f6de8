// Prints the bounds and the interval of one case: from_c DATA, then the fields of cases.tsv.
#include <acebound.h>
#include <stdio.h>
#include <string.h>

enum { DATA = 1, GRAPH, TREATMENT, OUTCOME, FROM, TO, ASSUME, METHOD, ARGUMENTS };

int main(int count, char** arguments) {
  acebound_graph* graph = NULL;
  acebound_options* options = NULL;
  acebound_table* table = NULL;
  acebound_fit* fit = NULL;
  acebound_query* query = NULL;
  acebound_result* result = NULL;
  double ends[4];
  const int failed = count != ARGUMENTS || acebound_graph_parse(&graph, arguments[GRAPH]) ||
                     acebound_options_new(&options) ||
                     acebound_options_set_treatment(options, arguments[TREATMENT]) ||
                     acebound_options_set_outcome(options, arguments[OUTCOME]) ||
                     acebound_options_add_assumption(options, arguments[ASSUME]) ||
                     acebound_options_set_method(options, strcmp(arguments[METHOD], "auto") == 0
                                                              ? ACEBOUND_METHOD_AUTO
                                                              : ACEBOUND_METHOD_ADVERSARIAL) ||
                     acebound_options_set_seed(options, 7) ||
                     acebound_table_read_csv(&table, arguments[DATA], graph, options) ||
                     acebound_fit_new(&fit, graph, table, options, NULL, NULL) ||
                     acebound_query_new(&query) ||
                     acebound_query_set_from_label(query, arguments[FROM]) ||
                     acebound_query_add_to_label(query, arguments[TO]) ||
                     acebound_result_new(&result, fit, query, NULL, NULL) ||
                     acebound_result_get_bounds(&ends[0], &ends[1], result, 0) ||
                     acebound_result_get_interval(&ends[2], &ends[3], result, 0);
  if (failed) {
    fprintf(stderr, "%s\n", acebound_last_error());
  } else {
    printf("%a %a %a %a\n", ends[0], ends[1], ends[2], ends[3]);
  }
  acebound_result_free(result);
  acebound_query_free(query);
  acebound_fit_free(fit);
  acebound_table_free(table);
  acebound_options_free(options);
  acebound_graph_free(graph);
  return failed;
}
