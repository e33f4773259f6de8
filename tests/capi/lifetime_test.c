#include <stdlib.h>

#include "fixtures.h"

static const char* const bow = "x -> y; x <-> y";

static void free_one(analysis* work, size_t which) {
  analysis one = {};
#define MOVE(index, member)    \
  if (which == (index)) {      \
    one.member = work->member; \
    work->member = nullptr;    \
  }
  MOVE(0, graph)
  MOVE(1, table)
  MOVE(2, options)
  MOVE(3, query)
  MOVE(4, fit)
  MOVE(5, result)
  release(&one);
}

TEST(handles_may_be_freed_in_every_order) {
  for (size_t order = 0; order < 720; ++order) {
    analysis work = prepare_counts("x -> y");
    assert_ok(solve(&work, nullptr, nullptr));
    size_t left[] = {0, 1, 2, 3, 4, 5};
    for (size_t count = 6, digits = order; count > 0; digits /= count--) {
      free_one(&work, left[digits % count]);
      left[digits % count] = left[count - 1];
      if (work.fit != nullptr && work.result != nullptr) {
        assert_ok(solve(&work, nullptr, nullptr));
      }
      if (work.result != nullptr) {
        assert_near(numbers_of(frame_of(work.result, "effects"), "lower")[0], 0.4, 1e-9);
      }
    }
  }
}

TEST(a_fit_ignores_later_changes_to_its_inputs) {
  analysis work = prepare_counts("x -> y");
  assert_ok(solve(&work, nullptr, nullptr));
  char* before = strdup(json_of(work.result));
  assert_ok(acebound_graph_add_bidirected(work.graph, "x", "y"));
  assert_ok(acebound_options_set_counts(work.options, ""));
  assert_ok(solve(&work, nullptr, nullptr));
  assert_string_equal(json_of(work.result), before);
  free(before);
  release(&work);
}

TEST(a_fit_made_too_early_says_what_is_missing) {
  analysis work = {};
  assert_ok(acebound_graph_new(&work.graph));
  assert_ok(acebound_table_new(&work.table));
  assert_ok(acebound_options_new(&work.options));
  assert_int_not_equal(solve(&work, nullptr, nullptr), ACEBOUND_OK);
  assert_ok(acebound_graph_add_edge(work.graph, "x", "y"));
  assert_int_not_equal(solve(&work, nullptr, nullptr), ACEBOUND_OK);
  assert_contains(acebound_last_error(), "treatment");
  assert_ok(acebound_options_set_treatment(work.options, "x"));
  assert_ok(acebound_options_set_outcome(work.options, "y"));
  assert_fails(solve(&work, nullptr, nullptr), DATA, "no ");
  assert_ok(acebound_table_add_numbers(work.table, "x", nullptr, 0, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_table_add_text(work.table, "y", nullptr, 0));
  assert_fails(solve(&work, nullptr, nullptr), DATA, "no rows");
  release(&work);
}

TEST(a_cycle_an_unknown_name_and_a_missing_value_are_named) {
  analysis work = prepare_counts(bow);
  assert_ok(acebound_options_set_outcome(work.options, "income"));
  assert_fails(solve(&work, nullptr, nullptr), GRAPH, "income");
  assert_ok(acebound_options_set_outcome(work.options, "y"));
  assert_ok(acebound_graph_add_edge(work.graph, "age", "x"));
  assert_fails(solve(&work, nullptr, nullptr), DATA, "age");
  const double ages[] = {30, NAN, 50, 60};
  assert_ok(acebound_table_add_numbers(work.table, "age", ages, 4, ACEBOUND_TYPE_AUTO));
  assert_fails(solve(&work, nullptr, nullptr), DATA, "missing");
  assert_contains(acebound_last_error(), "age");
  assert_ok(acebound_graph_add_edge(work.graph, "y", "age"));
  assert_fails(solve(&work, nullptr, nullptr), GRAPH, "cycle");
  release(&work);
}

TEST(outputs_are_null_after_a_failure) {
  analysis work = prepare_counts(bow);
  acebound_graph* graph = work.graph;
  acebound_table* table = work.table;
  const char* text = "stale";
  assert_fails(acebound_graph_parse(&graph, "a -> b -> a"), GRAPH, "cycle");
  assert_fails(acebound_table_read_csv(&table, "no/such.csv", work.graph, nullptr), FILE, "");
  assert_fails(acebound_result_get_json(&text, nullptr), ARGUMENT, "result");
  assert_true(graph == nullptr && table == nullptr && text == nullptr);
  release(&work);
}

TEST(frees_and_successes_leave_the_message_alone) {
  analysis work = prepare_counts(bow);
  assert_fails(acebound_query_set_level(work.query, 2), ARGUMENT, "confidence level");
  assert_ok(solve(&work, nullptr, nullptr));
  release(&work);
  release(&work);
  acebound_frame_free(nullptr);
  acebound_text_free(nullptr);
  assert_contains(acebound_last_error(), "confidence level");
}

TEST(versions_and_status_names_match_the_header) {
  assert_string_equal(acebound_version(), ACEBOUND_VERSION);
  assert_int_equal(acebound_abi_version(), ACEBOUND_ABI_VERSION);
  assert_string_equal(acebound_status_name(ACEBOUND_OK), "ok");
  assert_string_equal(acebound_status_name(ACEBOUND_ERROR_CANCELLED), "cancelled");
  assert_string_equal(acebound_status_name(ACEBOUND_ERROR_INTERNAL), "internal");
  assert_string_equal(acebound_status_name(ACEBOUND_ERROR_INTERNAL + 1), "unknown");
  assert_string_equal(acebound_status_name(-1), "unknown");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(handles_may_be_freed_in_every_order),
      cmocka_unit_test(a_fit_ignores_later_changes_to_its_inputs),
      cmocka_unit_test(a_fit_made_too_early_says_what_is_missing),
      cmocka_unit_test(a_cycle_an_unknown_name_and_a_missing_value_are_named),
      cmocka_unit_test(outputs_are_null_after_a_failure),
      cmocka_unit_test(frees_and_successes_leave_the_message_alone),
      cmocka_unit_test(versions_and_status_names_match_the_header),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
