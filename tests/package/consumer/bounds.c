/* Usage: bounds DATA GRAPH FROM TO, where the graph marks its exposure and its outcome. */
#include <acebound.h>
#include <stdio.h>

int main(int count, char** arguments) {
  if (count != 5) {
    return 2;
  }
  acebound_graph* graph = NULL;
  acebound_table* table = NULL;
  acebound_fit* fit = NULL;
  acebound_query* query = NULL;
  acebound_result* result = NULL;
  double lower = 0;
  double upper = 0;
  const int failed = acebound_graph_parse(&graph, arguments[2]) ||
                     acebound_table_read_csv(&table, arguments[1], graph, NULL) ||
                     acebound_fit_new(&fit, graph, table, NULL, NULL, NULL) ||
                     acebound_query_new(&query) ||
                     acebound_query_set_from_label(query, arguments[3]) ||
                     acebound_query_add_to_label(query, arguments[4]) ||
                     acebound_result_new(&result, fit, query, NULL, NULL) ||
                     acebound_result_get_bounds(&lower, &upper, result, 0);
  if (failed) {
    fprintf(stderr, "%s\n", acebound_last_error());
  } else {
    printf("[%.3f, %.3f]\n", lower, upper);
  }
  acebound_result_free(result);
  acebound_query_free(query);
  acebound_fit_free(fit);
  acebound_table_free(table);
  acebound_graph_free(graph);
  return failed;
}
