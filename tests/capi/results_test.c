#include "fixtures.h"

static const char* const bow = "x -> y; x <-> y";

static const char* summary_of(const analysis* work, const char* column) {
  return text_of(frame_of(work->result, "summary"), column, 0);
}

static const char* report_of(const analysis* work) {
  const char* report = nullptr;
  assert_ok(acebound_result_get_report(&report, work->result));
  return report;
}

static void expect_bounds(analysis* work, double wanted_lower, double wanted_upper) {
  double lower = 0;
  double upper = 0;
  double ci_lower = 0;
  double ci_upper = 0;
  assert_ok(solve(work, nullptr, nullptr));
  assert_ok(acebound_result_get_bounds(&lower, &upper, work->result, 0));
  assert_ok(acebound_result_get_interval(&ci_lower, &ci_upper, work->result, 0));
  assert_near(lower, wanted_lower, 1e-6);
  assert_near(upper, wanted_upper, 1e-6);
  assert_true(ci_lower < lower && upper < ci_upper);
}

TEST(one_fit_answers_each_estimand_with_manskis_bounds) {
  analysis work = prepare_counts(bow);
  expect_bounds(&work, -0.3, 0.7);
  assert_string_equal(summary_of(&work, "status"), "ok");
  assert_string_equal(summary_of(&work, "guarantee"), "sharp");
  assert_string_equal(summary_of(&work, "method_requested"), "auto");
  assert_contains(report_of(&work), "between -0.3 and 0.7");
  assert_contains(report_of(&work), "4 rows that stand for 100 observations");
  assert_ok(acebound_query_set_estimand(work.query, ACEBOUND_ESTIMAND_ATT));
  expect_bounds(&work, -0.4, 0.6);
  assert_ok(acebound_query_set_estimand(work.query, ACEBOUND_ESTIMAND_RATIO));
  expect_bounds(&work, 0.3 / 0.6, 0.8 / 0.1);
  assert_ok(acebound_query_set_estimand(work.query, ACEBOUND_ESTIMAND_MEAN));
  assert_ok(acebound_query_add_to(work.query, 1));
  assert_ok(acebound_query_add_to_label(work.query, "0"));
  expect_bounds(&work, 0.3, 0.8);
  const acebound_frame* effects = frame_of(work.result, "effects");
  assert_int_equal(rows_of(effects), 2);
  assert_near(numbers_of(effects, "to")[1], 0, 0);
  assert_near(numbers_of(effects, "upper")[1], 0.6, 1e-6);
  assert_contains(json_of(work.result), "\"from\": null");
  release(&work);
}

TEST(a_graph_built_by_calls_lists_its_components) {
  analysis work = prepare_counts("x; y");
  assert_ok(acebound_graph_add_edge(work.graph, "x", "y"));
  assert_ok(acebound_graph_add_latent(work.graph, "u"));
  assert_ok(acebound_graph_add_edge(work.graph, "u", "x"));
  assert_ok(acebound_graph_add_edge(work.graph, "u", "y"));
  expect_bounds(&work, -0.3, 0.7);
  acebound_frame* frame = nullptr;
  char* csv = nullptr;
  assert_ok(acebound_table_list_needed(&frame, work.graph, work.options));
  assert_int_equal(rows_of(frame), 3);
  assert_string_equal(text_of(frame, "name", 2), "n");
  acebound_frame_free(frame);
  assert_ok(acebound_graph_add_node(work.graph, "z"));
  assert_ok(acebound_graph_list_nodes(&frame, work.graph));
  assert_ok(acebound_frame_to_csv(&csv, frame));
  assert_string_equal(csv,
                      "\"name\",\"latent\",\"role\",\"component\"\n"
                      "\"x\",FALSE,NA,1\n\"y\",FALSE,NA,1\n\"u\",TRUE,NA,NA\n\"z\",FALSE,NA,2\n");
  acebound_text_free(csv);
  acebound_frame_free(frame);
  release(&work);
}

TEST(words_stay_text_in_every_output) {
  analysis work = prepare_counts("arm -> fate; arm <-> fate");
  const char* const arms[] = {"none", "none", "=a \"b\"\033", "=a \"b\"\033"};
  const char* const fates[] = {"died", "well", "ill"};
  const int32_t codes[] = {0, 1, 2, 1};
  assert_ok(acebound_table_add_text(work.table, "arm", arms, 4));
  assert_ok(acebound_table_add_factor(work.table, "fate", codes, 4, fates, 3, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_options_set_treatment(work.options, "arm"));
  assert_ok(acebound_options_set_outcome(work.options, "fate"));
  assert_ok(acebound_options_set_outcome_level(work.options, "well"));
  assert_ok(acebound_query_set_from_label(work.query, arms[0]));
  assert_ok(acebound_query_add_to_label(work.query, arms[2]));
  expect_bounds(&work, -0.3, 0.7);
  assert_string_equal(summary_of(&work, "from"), "none");
  assert_string_equal(text_of(frame_of(work.result, "effects"), "to", 0), arms[2]);
  assert_string_equal(text_of(frame_of(work.result, "variables"), "type", 0), "categorical");
  assert_contains(json_of(work.result), "{\"to\": \"=a \\\"b\\\"\\u001b\", \"lower\": ");
  assert_null(strchr(report_of(&work), '\033'));
  char* csv = nullptr;
  assert_ok(acebound_frame_to_csv(&csv, frame_of(work.result, "effects")));
  assert_contains(csv, "\n\"'=a \"\"b\"\"\033\",-0.");
  acebound_text_free(csv);
  release(&work);
}

TEST(coded_text_reads_as_the_text_that_it_spells) {
  analysis work = prepare_counts("x -> fate; x <-> fate");
  const char* const words[] = {"yes", "unused", "no", nullptr, " yes"};
  const int32_t codes[] = {2, 0, 2, 4};
  assert_ok(acebound_table_add_coded_text(work.table, "fate", codes, 4, words, LENGTH(words)));
  assert_ok(acebound_options_set_outcome(work.options, "fate"));
  expect_bounds(&work, -0.3, 0.7);
  release(&work);
}

TEST(the_least_integer_is_a_missing_value) {
  analysis work = prepare_counts(bow);
  const int32_t narrow[] = {0, 1, INT32_MIN, 1};
  const int64_t wide[] = {0, 1, INT64_MIN, 1};
  assert_fails(acebound_table_add_int32(work.table, "narrow", nullptr, 4, 0), ARGUMENT, "NULL");
  assert_ok(acebound_table_add_int32(work.table, "narrow", narrow, 4, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_table_add_int64(work.table, "wide", wide, 4, ACEBOUND_TYPE_AUTO));
  const char* const graphs[] = {"x -> narrow", "x -> wide"};
  for (size_t index = 0; index < LENGTH(graphs); ++index) {
    acebound_graph_free(work.graph);
    acebound_fit_free(work.fit);
    work.fit = nullptr;
    assert_ok(acebound_graph_parse(&work.graph, graphs[index]));
    assert_ok(acebound_options_set_outcome(work.options, strrchr(graphs[index], ' ') + 1));
    expect_bounds(&work, 0.6 - 0.2, 1 - 0.2);
  }
  release(&work);
}

TEST(a_falsified_model_has_no_bounds) {
  analysis work = prepare_counts("y -> w -> v; w <-> v");
  const double zeros[] = {0, 0, 0, 1};
  const double copies[] = {0, 1, 0, 1};
  assert_ok(acebound_table_add_numbers(work.table, "w", zeros, 4, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_table_add_numbers(work.table, "v", copies, 4, ACEBOUND_TYPE_AUTO));
  assert_ok(acebound_options_set_treatment(work.options, "w"));
  assert_ok(acebound_options_set_outcome(work.options, "v"));
  assert_ok(solve(&work, nullptr, nullptr));
  acebound_verdict verdict = 0;
  double end = 0;
  assert_ok(acebound_result_get_verdict(&verdict, work.result));
  assert_int_equal(verdict, ACEBOUND_VERDICT_FALSIFIED);
  assert_fails(acebound_result_get_bounds(&end, &end, work.result, 0), ARGUMENT, "contradict");
  assert_contains(json_of(work.result), "\"effects\": []");
  assert_non_null(summary_of(&work, "fit_constraint"));
  release(&work);
}

TEST(an_infinite_end_is_null_in_json) {
  const scenario unidentified = {
      .graph = "dose -> response; dose <-> response; dose [exposure]; response [outcome]",
      .assumption = "linear"};
  analysis work;
  assert_ok(prepare(&work, &unidentified, 1));
  assert_ok(solve(&work, nullptr, nullptr));
  assert_string_equal(summary_of(&work, "status"), "ok");
  assert_true(numbers_of(frame_of(work.result, "effects"), "lower")[0] == -INFINITY);
  assert_contains(json_of(work.result), "\"lower\": null, \"upper\": null, \"ci_lower\": null");
  release(&work);
}

TEST(each_route_names_itself_and_lists_every_frame_in_json) {
  for (size_t index = 0; index < SCENARIOS; ++index) {
    analysis work;
    assert_ok(prepare(&work, &scenarios[index], 0));
    assert_ok(solve(&work, nullptr, nullptr));
    assert_string_equal(summary_of(&work, "status"), "ok");
    assert_string_equal(summary_of(&work, "method"), scenarios[index].route);
    assert_int_equal(rows_of(frame_of(work.result, "searches")), index >= DISCRETE_SEARCH ? 2 : 0);
    const char* name = nullptr;
    size_t count = 1;
    for (; acebound_result_get_frame_name(&name, work.result, count) == ACEBOUND_OK && name;
         ++count) {
      assert_contains(json_of(work.result), name);
    }
    assert_true(count >= 6);
    release(&work);
  }
}

TEST(a_default_assumption_is_listed) {
  const scenario bare = {.graph = scenarios[CONTINUOUS_SEARCH].graph};
  analysis work;
  assert_ok(prepare(&work, &bare, 1));
  assert_ok(solve(&work, nullptr, nullptr));
  const char* assumption = text_of(frame_of(work.result, "assumptions"), "text", 0);
  assert_contains(assumption, "range(score, ");
  assert_contains(assumption, "default");
  assert_contains(report_of(&work), assumption);
  release(&work);
}

TEST(each_witness_matches_the_data_and_attains_its_bound) {
  const int rows = 20000;
  const double shares[] = {0.4, 0.1, 0.2, 0.3};
  analysis work = prepare_counts(bow);
  assert_ok(solve(&work, nullptr, nullptr));
  for (acebound_side side = ACEBOUND_SIDE_LOWER; side <= ACEBOUND_SIDE_UPPER; ++side) {
    acebound_frame* units = nullptr;
    assert_ok(acebound_fit_draw_witness(&units, work.fit, nullptr, side, rows, nullptr, nullptr));
    assert_int_equal(rows_of(units), rows);
    const double* x = numbers_of(units, "x");
    const double* y = numbers_of(units, "y");
    const double* outcomes[] = {numbers_of(units, "y(from)"), numbers_of(units, "y(to)")};
    double drawn[4] = {0};
    double effect = 0;
    for (int row = 0; row < rows; ++row) {
      assert_near(outcomes[(size_t)x[row]][row], y[row], 0);
      drawn[(size_t)((2 * x[row]) + y[row])] += 1.0 / rows;
      effect += (outcomes[1][row] - outcomes[0][row]) / rows;
    }
    for (size_t cell = 0; cell < 4; ++cell) {
      assert_near(drawn[cell], shares[cell], 0.015);
    }
    assert_near(effect, side == ACEBOUND_SIDE_LOWER ? -0.3 : 0.7, 0.02);
    acebound_frame_free(units);
  }
  release(&work);
}

TEST(studies_come_as_frames_beside_the_bounds) {
  analysis work = prepare_counts(bow);
  const double factors[] = {1, 3};
  assert_ok(acebound_query_set_baselines(work.query, 1));
  assert_ok(acebound_query_set_sensitivity(work.query, "confounding(x)", factors, 2));
  assert_ok(acebound_query_add_ladder_step(work.query, "selection(x, positive)"));
  assert_ok(acebound_query_add_ladder_step(work.query, "increasing(x -> y)"));
  expect_bounds(&work, -0.3, 0.7);
  assert_near(numbers_of(frame_of(work.result, "baselines"), "estimate")[0], 0.4, 1e-6);
  const acebound_frame* curve = frame_of(work.result, "sensitivity");
  assert_int_equal(rows_of(curve), 2);
  assert_near(numbers_of(curve, "lower")[0], 0.4, 1e-6);
  assert_near(numbers_of(curve, "lower")[1], 0, 1e-6);  // (0.3 + 0.3 / 3) - (0.1 + 0.1 * 3)
  assert_near(numbers_of(frame_of(work.result, "tipping"), "bounds")[0], 3, 0.02);
  const acebound_frame* ladder = frame_of(work.result, "ladder");
  assert_int_equal(rows_of(ladder), 3);
  assert_null(text_of(ladder, "assumption", 0));
  assert_near(numbers_of(ladder, "lower")[2], 0, 1e-6);
  assert_near(numbers_of(ladder, "upper")[2], 0.4, 1e-6);
  assert_non_null(summary_of(&work, "ladder_conclusion"));
  release(&work);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_fit_answers_each_estimand_with_manskis_bounds),
      cmocka_unit_test(a_graph_built_by_calls_lists_its_components),
      cmocka_unit_test(words_stay_text_in_every_output),
      cmocka_unit_test(coded_text_reads_as_the_text_that_it_spells),
      cmocka_unit_test(the_least_integer_is_a_missing_value),
      cmocka_unit_test(a_falsified_model_has_no_bounds),
      cmocka_unit_test(an_infinite_end_is_null_in_json),
      cmocka_unit_test(each_route_names_itself_and_lists_every_frame_in_json),
      cmocka_unit_test(a_default_assumption_is_listed),
      cmocka_unit_test(each_witness_matches_the_data_and_attains_its_bound),
      cmocka_unit_test(studies_come_as_frames_beside_the_bounds),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
