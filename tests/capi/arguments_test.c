#include "fixtures.h"

#define assert_refuses_null(call) assert_fails(call, ARGUMENT, "NULL")

static const char* const bow = "x -> y; x <-> y";

TEST(graph_calls_refuse_null) {
  acebound_graph* graph = nullptr;
  acebound_frame* frame = nullptr;
  assert_refuses_null(acebound_graph_new(nullptr));
  assert_refuses_null(acebound_graph_parse(nullptr, bow));
  assert_refuses_null(acebound_graph_parse(&graph, nullptr));
  assert_refuses_null(acebound_graph_read(nullptr, "graph.txt"));
  assert_refuses_null(acebound_graph_read(&graph, nullptr));
  assert_ok(acebound_graph_new(&graph));
  assert_refuses_null(acebound_graph_add_node(nullptr, "a"));
  assert_refuses_null(acebound_graph_add_node(graph, nullptr));
  assert_refuses_null(acebound_graph_add_latent(nullptr, "a"));
  assert_refuses_null(acebound_graph_add_latent(graph, nullptr));
  acebound_status (*const joins[])(acebound_graph*, const char*, const char*) = {
      acebound_graph_add_edge, acebound_graph_add_bidirected};
  for (size_t index = 0; index < LENGTH(joins); ++index) {
    assert_refuses_null(joins[index](nullptr, "a", "b"));
    assert_refuses_null(joins[index](graph, nullptr, "b"));
    assert_refuses_null(joins[index](graph, "a", nullptr));
  }
  assert_refuses_null(acebound_graph_list_nodes(nullptr, graph));
  assert_refuses_null(acebound_graph_list_nodes(&frame, nullptr));
  acebound_graph_free(graph);
}

TEST(option_calls_refuse_null_and_values_out_of_range) {
  acebound_options* options = nullptr;
  assert_refuses_null(acebound_options_new(nullptr));
  assert_ok(acebound_options_new(&options));
  acebound_status (*const texts[])(acebound_options*, const char*) = {
      acebound_options_set_treatment,     acebound_options_set_outcome,
      acebound_options_set_outcome_level, acebound_options_add_assumption,
      acebound_options_set_counts,        acebound_options_set_weights,
      acebound_options_set_cluster};
  for (size_t index = 0; index < LENGTH(texts); ++index) {
    assert_refuses_null(texts[index](nullptr, "linear"));
    assert_refuses_null(texts[index](options, nullptr));
  }
  acebound_status (*const numbers[])(acebound_options*, int32_t) = {
      acebound_options_set_missing, acebound_options_set_method,    acebound_options_set_noise,
      acebound_options_set_threads, acebound_options_set_max_steps, acebound_options_set_device};
  for (size_t index = 0; index < LENGTH(numbers); ++index) {
    assert_refuses_null(numbers[index](nullptr, 1));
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
  assert_refuses_null(acebound_options_set_type(nullptr, "x", ACEBOUND_TYPE_ORDINAL));
  assert_refuses_null(acebound_options_set_type(options, nullptr, ACEBOUND_TYPE_AUTO));
  assert_refuses_null(acebound_options_set_seed(nullptr, 1));
  assert_refuses_null(acebound_options_set_time_limit(nullptr, 1));
  acebound_options_free(options);
}

TEST(table_calls_refuse_null_and_bad_shapes) {
  analysis work = prepare_counts(bow);
  acebound_table* table = nullptr;
  acebound_frame* frame = nullptr;
  const double numbers[] = {1, 2, 3, 4};
  const int32_t codes[] = {0, 1, 1, 0};
  const char* const words[] = {"a", "b", nullptr, "a"};
  assert_refuses_null(acebound_table_new(nullptr));
  assert_refuses_null(acebound_table_read_csv(nullptr, "data.csv", work.graph, nullptr));
  assert_refuses_null(acebound_table_read_csv(&table, nullptr, work.graph, nullptr));
  assert_refuses_null(acebound_table_read_csv(&table, "data.csv", nullptr, nullptr));
  assert_refuses_null(acebound_table_list_needed(nullptr, work.graph, nullptr));
  assert_refuses_null(acebound_table_list_needed(&frame, nullptr, nullptr));
  assert_fails(acebound_table_read_csv(&table, "no/such.csv", work.graph, nullptr), FILE,
               "no/such.csv");
  table = work.table;
  assert_refuses_null(acebound_table_add_numbers(nullptr, "a", numbers, 4, 0));
  assert_refuses_null(acebound_table_add_numbers(table, nullptr, numbers, 4, 0));
  assert_refuses_null(acebound_table_add_numbers(table, "a", nullptr, 4, 0));
  assert_refuses_null(acebound_table_add_text(nullptr, "a", words, 4));
  assert_refuses_null(acebound_table_add_text(table, nullptr, words, 4));
  assert_refuses_null(acebound_table_add_text(table, "a", nullptr, 4));
  assert_refuses_null(acebound_table_add_coded_text(nullptr, "a", codes, 4, words, 4));
  assert_refuses_null(acebound_table_add_coded_text(table, nullptr, codes, 4, words, 4));
  assert_refuses_null(acebound_table_add_coded_text(table, "a", nullptr, 4, words, 4));
  assert_refuses_null(acebound_table_add_coded_text(table, "a", codes, 4, nullptr, 4));
  assert_fails(acebound_table_add_coded_text(table, "a", codes, 4, words, 1), DATA, "no label");
  assert_refuses_null(acebound_table_add_factor(nullptr, "a", codes, 4, words, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, nullptr, codes, 4, words, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, "a", nullptr, 4, words, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, "a", codes, 4, nullptr, 2, 0));
  assert_refuses_null(acebound_table_add_factor(table, "a", codes, 4, words, 3, 0));
  assert_fails(acebound_table_add_factor(table, "a", codes, 4, words, 1, 0), DATA, "no label");
  assert_fails(acebound_table_add_numbers(table, "a", numbers, SIZE_MAX, 0), LIMIT, "limit");
  assert_fails(acebound_table_add_numbers(table, "a", numbers, 4, -1), ARGUMENT, "type");
  assert_fails(acebound_table_add_numbers(table, "short", numbers, 3, 0), DATA, "short");
  assert_fails(acebound_table_add_numbers(table, "x", numbers, 4, 0), DATA, "x");
  assert_ok(solve(&work, nullptr, nullptr));
  release(&work);
}

TEST(query_calls_refuse_null_and_values_out_of_range) {
  acebound_query* query = nullptr;
  assert_refuses_null(acebound_query_new(nullptr));
  assert_ok(acebound_query_new(&query));
  acebound_status (*const texts[])(acebound_query*, const char*) = {
      acebound_query_set_from_label, acebound_query_add_to_label, acebound_query_set_where,
      acebound_query_add_ladder_step};
  for (size_t index = 0; index < LENGTH(texts); ++index) {
    assert_refuses_null(texts[index](nullptr, "linear"));
    assert_refuses_null(texts[index](query, nullptr));
  }
  acebound_status (*const numbers[])(acebound_query*, double) = {
      acebound_query_set_from, acebound_query_add_to, acebound_query_set_level};
  for (size_t index = 0; index < LENGTH(numbers); ++index) {
    assert_refuses_null(numbers[index](nullptr, 0.5));
    assert_fails(numbers[index](query, NAN), ARGUMENT, "");
    assert_fails(numbers[index](query, INFINITY), ARGUMENT, "");
  }
  assert_fails(acebound_query_set_level(query, 95), ARGUMENT, "0.95");
  assert_fails(acebound_query_set_estimand(query, 5), ARGUMENT, "estimand");
  assert_refuses_null(acebound_query_set_estimand(nullptr, ACEBOUND_ESTIMAND_ACE));
  assert_refuses_null(acebound_query_set_baselines(nullptr, 1));
  assert_refuses_null(acebound_query_set_sensitivity(nullptr, "confounding(x)", nullptr, 0));
  assert_refuses_null(acebound_query_set_sensitivity(query, nullptr, nullptr, 0));
  assert_refuses_null(acebound_query_set_sensitivity(query, "confounding(x)", nullptr, 1));
  assert_fails(acebound_query_set_sensitivity(query, "confounding(x)", &(double){NAN}, 1), ARGUMENT,
               "finite");
  acebound_query_free(query);
}

TEST(fit_calls_refuse_null_and_values_out_of_range) {
  analysis work = prepare_counts(bow);
  acebound_frame* frame = nullptr;
  assert_refuses_null(
      acebound_fit_new(nullptr, work.graph, work.table, work.options, nullptr, nullptr));
  assert_refuses_null(
      acebound_fit_new(&work.fit, nullptr, work.table, work.options, nullptr, nullptr));
  assert_refuses_null(
      acebound_fit_new(&work.fit, work.graph, nullptr, work.options, nullptr, nullptr));
  assert_refuses_null(acebound_result_new(&work.result, nullptr, nullptr, nullptr, nullptr));
  assert_ok(solve(&work, nullptr, nullptr));
  assert_refuses_null(acebound_result_new(nullptr, work.fit, nullptr, nullptr, nullptr));
  assert_refuses_null(
      acebound_fit_draw_witness(nullptr, work.fit, nullptr, 0, 1, nullptr, nullptr));
  assert_refuses_null(acebound_fit_draw_witness(&frame, nullptr, nullptr, 0, 1, nullptr, nullptr));
  assert_fails(acebound_fit_draw_witness(&frame, work.fit, nullptr, 2, 1, nullptr, nullptr),
               ARGUMENT, "side");
  assert_fails(acebound_fit_draw_witness(&frame, work.fit, nullptr, 0, 0, nullptr, nullptr),
               ARGUMENT, "rows");
  assert_fails(acebound_fit_draw_witness(&frame, work.fit, nullptr, 0, SIZE_MAX, nullptr, nullptr),
               ARGUMENT, "rows");
  release(&work);
}

TEST(result_calls_refuse_null_and_indices_out_of_range) {
  analysis work = prepare_counts(bow);
  assert_ok(solve(&work, nullptr, nullptr));
  const acebound_result* result = work.result;
  const acebound_frame* frame = nullptr;
  const char* text = nullptr;
  acebound_verdict verdict = 0;
  double end = 0;
  assert_refuses_null(acebound_result_get_verdict(nullptr, result));
  assert_refuses_null(acebound_result_get_verdict(&verdict, nullptr));
  acebound_status (*const ends[])(double*, double*, const acebound_result*, size_t) = {
      acebound_result_get_bounds, acebound_result_get_interval};
  acebound_status (*const texts[])(const char**, const acebound_result*) = {
      acebound_result_get_json, acebound_result_get_report};
  for (size_t index = 0; index < 2; ++index) {
    assert_refuses_null(ends[index](nullptr, &end, result, 0));
    assert_refuses_null(ends[index](&end, nullptr, result, 0));
    assert_refuses_null(ends[index](&end, &end, nullptr, 0));
    assert_fails(ends[index](&end, &end, result, 1), ARGUMENT, "index");
    assert_refuses_null(texts[index](nullptr, result));
    assert_refuses_null(texts[index](&text, nullptr));
  }
  assert_refuses_null(acebound_result_get_frame_name(nullptr, result, 0));
  assert_refuses_null(acebound_result_get_frame_name(&text, nullptr, 0));
  assert_refuses_null(acebound_result_get_frame(nullptr, result, "effects"));
  assert_refuses_null(acebound_result_get_frame(&frame, nullptr, "effects"));
  assert_refuses_null(acebound_result_get_frame(&frame, result, nullptr));
  assert_fails(acebound_result_get_frame(&frame, result, "efects"), ARGUMENT, "efects");
  release(&work);
}

TEST(frame_calls_refuse_null_and_indices_out_of_range) {
  analysis work = prepare_counts(bow);
  assert_ok(solve(&work, nullptr, nullptr));
  const acebound_frame* frame = frame_of(work.result, "variables");
  const char* text = nullptr;
  char* csv = nullptr;
  const double* numbers = nullptr;
  acebound_cell cell = 0;
  size_t size = 0;
  assert_refuses_null(acebound_frame_get_size(nullptr, &size, frame));
  assert_refuses_null(acebound_frame_get_size(&size, nullptr, frame));
  assert_refuses_null(acebound_frame_get_size(&size, &size, nullptr));
  assert_refuses_null(acebound_frame_get_column(nullptr, &cell, frame, 0));
  assert_refuses_null(acebound_frame_get_column(&text, nullptr, frame, 0));
  assert_refuses_null(acebound_frame_get_column(&text, &cell, nullptr, 0));
  assert_refuses_null(acebound_frame_find_column(nullptr, frame, "name"));
  assert_refuses_null(acebound_frame_find_column(&size, nullptr, "name"));
  assert_refuses_null(acebound_frame_find_column(&size, frame, nullptr));
  assert_refuses_null(acebound_frame_get_numbers(nullptr, frame, 2));
  assert_refuses_null(acebound_frame_get_numbers(&numbers, nullptr, 2));
  assert_refuses_null(acebound_frame_get_text(nullptr, frame, 0, 0));
  assert_refuses_null(acebound_frame_get_text(&text, nullptr, 0, 0));
  assert_refuses_null(acebound_frame_to_csv(nullptr, frame));
  assert_refuses_null(acebound_frame_to_csv(&csv, nullptr));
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
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
