#include "fixtures.h"

#define assert_refuses_null(call) assert_fails(call, ARGUMENT, "NULL")

static const char* const bow = "x -> y; x <-> y";

TEST(graph_calls_refuse_null) {
  acebound_graph* graph = NULL;
  acebound_frame* frame = NULL;
  assert_refuses_null(acebound_graph_new(NULL));
  assert_refuses_null(acebound_graph_parse(NULL, bow));
  assert_refuses_null(acebound_graph_parse(&graph, NULL));
  assert_refuses_null(acebound_graph_read(NULL, "graph.txt"));
  assert_refuses_null(acebound_graph_read(&graph, NULL));
  assert_ok(acebound_graph_new(&graph));
  assert_refuses_null(acebound_graph_add_node(NULL, "a"));
  assert_refuses_null(acebound_graph_add_node(graph, NULL));
  assert_refuses_null(acebound_graph_add_latent(NULL, "a"));
  assert_refuses_null(acebound_graph_add_latent(graph, NULL));
  acebound_status (*const joins[])(acebound_graph*, const char*, const char*) = {
      acebound_graph_add_edge, acebound_graph_add_bidirected};
  for (size_t index = 0; index < LENGTH(joins); ++index) {
    assert_refuses_null(joins[index](NULL, "a", "b"));
    assert_refuses_null(joins[index](graph, NULL, "b"));
    assert_refuses_null(joins[index](graph, "a", NULL));
  }
  assert_refuses_null(acebound_graph_list_nodes(NULL, graph));
  assert_refuses_null(acebound_graph_list_nodes(&frame, NULL));
  acebound_graph_free(graph);
}

TEST(option_calls_refuse_null_and_values_out_of_range) {
  acebound_options* options = NULL;
  assert_refuses_null(acebound_options_new(NULL));
  assert_ok(acebound_options_new(&options));
  acebound_status (*const texts[])(acebound_options*, const char*) = {
      acebound_options_set_treatment,     acebound_options_set_outcome,
      acebound_options_set_outcome_level, acebound_options_add_assumption,
      acebound_options_set_counts,        acebound_options_set_weights,
      acebound_options_set_cluster};
  for (size_t index = 0; index < LENGTH(texts); ++index) {
    assert_refuses_null(texts[index](NULL, "linear"));
    assert_refuses_null(texts[index](options, NULL));
  }
  acebound_status (*const numbers[])(acebound_options*, int32_t) = {
      acebound_options_set_missing, acebound_options_set_method,    acebound_options_set_noise,
      acebound_options_set_threads, acebound_options_set_max_steps, acebound_options_set_device};
  for (size_t index = 0; index < LENGTH(numbers); ++index) {
    assert_refuses_null(numbers[index](NULL, 1));
    assert_fails(numbers[index](options, -1), ARGUMENT, "");
  }
  assert_fails(acebound_options_set_method(options, 2), ARGUMENT, "2 is not a known method");
  assert_fails(acebound_options_set_threads(options, INT32_MAX), ARGUMENT, "1024");
  assert_fails(acebound_options_set_max_steps(options, 0), ARGUMENT, "at least 1");
  assert_fails(acebound_options_set_device(options, 2), ARGUMENT, "2 is not a known device");
  assert_fails(acebound_options_set_network_size(options, NAN), ARGUMENT, "network size");
  assert_fails(acebound_options_set_network_size(options, 0), ARGUMENT, "from 0.001 to 8");
  assert_fails(acebound_options_set_time_limit(options, NAN), ARGUMENT, "time limit");
  assert_fails(acebound_options_set_type(options, "x", 4), ARGUMENT, "type");
  assert_fails(acebound_options_add_assumption(options, "rnage(y, 0, 1)"), ASSUMPTION, "rnage");
  assert_refuses_null(acebound_options_set_type(NULL, "x", ACEBOUND_TYPE_ORDINAL));
  assert_refuses_null(acebound_options_set_type(options, NULL, ACEBOUND_TYPE_AUTO));
  assert_refuses_null(acebound_options_set_seed(NULL, 1));
  assert_refuses_null(acebound_options_set_time_limit(NULL, 1));
  acebound_options_free(options);
}

TEST(table_calls_refuse_null_and_bad_shapes) {
  analysis work = prepare_counts(bow);
  acebound_table* table = NULL;
  acebound_frame* frame = NULL;
  const double numbers[] = {1, 2, 3, 4};
  const int32_t codes[] = {0, 1, 1, 0};
  const char* const words[] = {"a", "b", NULL, "a"};
  assert_refuses_null(acebound_table_new(NULL));
  assert_refuses_null(acebound_table_read_csv(NULL, "data.csv", work.graph, NULL));
  assert_refuses_null(acebound_table_read_csv(&table, NULL, work.graph, NULL));
  assert_refuses_null(acebound_table_read_csv(&table, "data.csv", NULL, NULL));
  assert_refuses_null(acebound_table_list_needed(NULL, work.graph, NULL));
  assert_refuses_null(acebound_table_list_needed(&frame, NULL, NULL));
  assert_fails(acebound_table_read_csv(&table, "no/such.csv", work.graph, NULL), FILE,
               "no/such.csv");
  table = work.table;
  assert_refuses_null(acebound_table_add_numbers(NULL, "a", numbers, 4, 0));
  assert_refuses_null(acebound_table_add_numbers(table, NULL, numbers, 4, 0));
  assert_refuses_null(acebound_table_add_numbers(table, "a", NULL, 4, 0));
  assert_refuses_null(acebound_table_add_text(NULL, "a", words, 4));
  assert_refuses_null(acebound_table_add_text(table, NULL, words, 4));
  assert_refuses_null(acebound_table_add_text(table, "a", NULL, 4));
  assert_refuses_null(acebound_table_add_coded_text(NULL, "a", codes, 4, words, 4));
  assert_refuses_null(acebound_table_add_coded_text(table, NULL, codes, 4, words, 4));
  assert_refuses_null(acebound_table_add_coded_text(table, "a", NULL, 4, words, 4));
  assert_refuses_null(acebound_table_add_coded_text(table, "a", codes, 4, NULL, 4));
  assert_fails(acebound_table_add_coded_text(table, "a", codes, 4, words, 1), DATA, "no label");
  assert_refuses_null(acebound_table_add_factor(NULL, "a", codes, 4, words, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, NULL, codes, 4, words, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, "a", NULL, 4, words, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, "a", codes, 4, NULL, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, "a", codes, 4, words, 3, 0));
  assert_fails(acebound_table_add_factor(table, "a", codes, 4, words, 1, 0), DATA, "no label");
  assert_fails(acebound_table_add_numbers(table, "a", numbers, SIZE_MAX, 0), LIMIT, "limit");
  assert_fails(acebound_table_add_numbers(table, "a", numbers, 4, -1), ARGUMENT, "type");
  assert_fails(acebound_table_add_numbers(table, "short", numbers, 3, 0), DATA, "short");
  assert_fails(acebound_table_add_numbers(table, "x", numbers, 4, 0), DATA, "x");
  assert_ok(solve(&work, NULL, NULL));
  release(&work);
}

TEST(query_calls_refuse_null_and_values_out_of_range) {
  acebound_query* query = NULL;
  assert_refuses_null(acebound_query_new(NULL));
  assert_ok(acebound_query_new(&query));
  acebound_status (*const texts[])(acebound_query*, const char*) = {
      acebound_query_set_from_label, acebound_query_add_to_label, acebound_query_set_where,
      acebound_query_add_ladder_step};
  for (size_t index = 0; index < LENGTH(texts); ++index) {
    assert_refuses_null(texts[index](NULL, "linear"));
    assert_refuses_null(texts[index](query, NULL));
  }
  acebound_status (*const numbers[])(acebound_query*, double) = {
      acebound_query_set_from, acebound_query_add_to, acebound_query_set_level};
  for (size_t index = 0; index < LENGTH(numbers); ++index) {
    assert_refuses_null(numbers[index](NULL, 0.5));
    assert_fails(numbers[index](query, NAN), ARGUMENT, "");
    assert_fails(numbers[index](query, INFINITY), ARGUMENT, "");
  }
  assert_fails(acebound_query_set_level(query, 95), ARGUMENT, "0.95");
  assert_fails(acebound_query_set_estimand(query, 5), ARGUMENT, "estimand");
  assert_refuses_null(acebound_query_set_estimand(NULL, ACEBOUND_ESTIMAND_ACE));
  assert_refuses_null(acebound_query_set_baselines(NULL, 1));
  assert_refuses_null(acebound_query_set_sensitivity(NULL, "confounding(x)", NULL, 0));
  assert_refuses_null(acebound_query_set_sensitivity(query, NULL, NULL, 0));
  assert_refuses_null(acebound_query_set_sensitivity(query, "confounding(x)", NULL, 1));
  assert_fails(acebound_query_set_sensitivity(query, "confounding(x)", &(double){NAN}, 1), ARGUMENT,
               "finite");
  acebound_query_free(query);
}

TEST(fit_calls_refuse_null_and_values_out_of_range) {
  analysis work = prepare_counts(bow);
  acebound_frame* frame = NULL;
  assert_refuses_null(acebound_fit_new(NULL, work.graph, work.table, work.options, NULL, NULL));
  assert_refuses_null(acebound_fit_new(&work.fit, NULL, work.table, work.options, NULL, NULL));
  assert_refuses_null(acebound_fit_new(&work.fit, work.graph, NULL, work.options, NULL, NULL));
  assert_refuses_null(acebound_result_new(&work.result, NULL, NULL, NULL, NULL));
  assert_ok(solve(&work, NULL, NULL));
  assert_refuses_null(acebound_result_new(NULL, work.fit, NULL, NULL, NULL));
  assert_refuses_null(acebound_fit_draw_witness(NULL, work.fit, NULL, 0, 1, NULL, NULL));
  assert_refuses_null(acebound_fit_draw_witness(&frame, NULL, NULL, 0, 1, NULL, NULL));
  assert_fails(acebound_fit_draw_witness(&frame, work.fit, NULL, 2, 1, NULL, NULL), ARGUMENT,
               "side");
  assert_fails(acebound_fit_draw_witness(&frame, work.fit, NULL, 0, 0, NULL, NULL), ARGUMENT,
               "rows");
  assert_fails(acebound_fit_draw_witness(&frame, work.fit, NULL, 0, SIZE_MAX, NULL, NULL), ARGUMENT,
               "rows");
  release(&work);
}

TEST(result_calls_refuse_null_and_indices_out_of_range) {
  analysis work = prepare_counts(bow);
  assert_ok(solve(&work, NULL, NULL));
  const acebound_result* result = work.result;
  const acebound_frame* frame = NULL;
  const char* text = NULL;
  acebound_verdict verdict = 0;
  double end = 0;
  assert_refuses_null(acebound_result_get_verdict(NULL, result));
  assert_refuses_null(acebound_result_get_verdict(&verdict, NULL));
  acebound_status (*const ends[])(double*, double*, const acebound_result*, size_t) = {
      acebound_result_get_bounds, acebound_result_get_interval};
  acebound_status (*const texts[])(const char**, const acebound_result*) = {
      acebound_result_get_json, acebound_result_get_report};
  for (size_t index = 0; index < 2; ++index) {
    assert_refuses_null(ends[index](NULL, &end, result, 0));
    assert_refuses_null(ends[index](&end, NULL, result, 0));
    assert_refuses_null(ends[index](&end, &end, NULL, 0));
    assert_fails(ends[index](&end, &end, result, 1), ARGUMENT, "index");
    assert_refuses_null(texts[index](NULL, result));
    assert_refuses_null(texts[index](&text, NULL));
  }
  assert_refuses_null(acebound_result_get_frame_name(NULL, result, 0));
  assert_refuses_null(acebound_result_get_frame_name(&text, NULL, 0));
  assert_refuses_null(acebound_result_get_frame(NULL, result, "effects"));
  assert_refuses_null(acebound_result_get_frame(&frame, NULL, "effects"));
  assert_refuses_null(acebound_result_get_frame(&frame, result, NULL));
  assert_fails(acebound_result_get_frame(&frame, result, "efects"), ARGUMENT, "efects");
  release(&work);
}

TEST(frame_calls_refuse_null_and_indices_out_of_range) {
  analysis work = prepare_counts(bow);
  assert_ok(solve(&work, NULL, NULL));
  const acebound_frame* frame = frame_of(work.result, "variables");
  const char* text = NULL;
  char* csv = NULL;
  const double* numbers = NULL;
  acebound_cell cell = 0;
  size_t size = 0;
  assert_refuses_null(acebound_frame_get_size(NULL, &size, frame));
  assert_refuses_null(acebound_frame_get_size(&size, NULL, frame));
  assert_refuses_null(acebound_frame_get_size(&size, &size, NULL));
  assert_refuses_null(acebound_frame_get_column(NULL, &cell, frame, 0));
  assert_refuses_null(acebound_frame_get_column(&text, NULL, frame, 0));
  assert_refuses_null(acebound_frame_get_column(&text, &cell, NULL, 0));
  assert_refuses_null(acebound_frame_find_column(NULL, frame, "name"));
  assert_refuses_null(acebound_frame_find_column(&size, NULL, "name"));
  assert_refuses_null(acebound_frame_find_column(&size, frame, NULL));
  assert_refuses_null(acebound_frame_get_numbers(NULL, frame, 2));
  assert_refuses_null(acebound_frame_get_numbers(&numbers, NULL, 2));
  assert_refuses_null(acebound_frame_get_text(NULL, frame, 0, 0));
  assert_refuses_null(acebound_frame_get_text(&text, NULL, 0, 0));
  assert_refuses_null(acebound_frame_to_csv(NULL, frame));
  assert_refuses_null(acebound_frame_to_csv(&csv, NULL));
  assert_fails(acebound_frame_get_column(&text, &cell, frame, SIZE_MAX), ARGUMENT, "index");
  assert_fails(acebound_frame_find_column(&size, frame, "nome"), ARGUMENT, "nome");
  assert_fails(acebound_frame_get_numbers(&numbers, frame, 0), ARGUMENT, "text");
  assert_fails(acebound_frame_get_text(&text, frame, 2, 0), ARGUMENT, "no text");
  assert_fails(acebound_frame_get_text(&text, frame, 0, 2), ARGUMENT, "row");
  release(&work);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(graph_calls_refuse_null),
      cmocka_unit_test(option_calls_refuse_null_and_values_out_of_range),
      cmocka_unit_test(table_calls_refuse_null_and_bad_shapes),
      cmocka_unit_test(query_calls_refuse_null_and_values_out_of_range),
      cmocka_unit_test(fit_calls_refuse_null_and_values_out_of_range),
      cmocka_unit_test(result_calls_refuse_null_and_indices_out_of_range),
      cmocka_unit_test(frame_calls_refuse_null_and_indices_out_of_range),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
