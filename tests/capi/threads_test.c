#include <pthread.h>
#include <stdlib.h>

#include "fixtures.h"

enum { CALLERS = 4 };

typedef struct {
  const scenario* problem;
  const analysis* shared;
  char* json;
} job;

static void run_together(void* (*body)(void*), job* jobs) {
  pthread_t threads[CALLERS];
  for (size_t index = 0; index < CALLERS; ++index) {
    assert_int_equal(pthread_create(&threads[index], nullptr, body, &jobs[index]), 0);
  }
  for (size_t index = 0; index < CALLERS; ++index) {
    assert_int_equal(pthread_join(threads[index], nullptr), 0);
  }
}

/* Half of the callers query the shared fit, and the others analyse from the start. */
static void* analyse(void* argument) {
  job* task = argument;
  if (task->shared == nullptr) {
    task->json = json_for(task->problem, 2);
    return nullptr;
  }
  acebound_result* result = nullptr;
  const char* json = nullptr;
  if (acebound_result_new(&result, task->shared->fit, task->shared->query, nullptr, nullptr) ==
          ACEBOUND_OK &&
      acebound_result_get_json(&json, result) == ACEBOUND_OK) {
    task->json = strdup(json);
  }
  acebound_result_free(result);
  return nullptr;
}

TEST(concurrent_callers_get_the_serial_result) {
  for (size_t index = 0; index < SCENARIOS; ++index) {
    analysis work;
    assert_ok(prepare(&work, &scenarios[index], 2));
    assert_ok(acebound_fit_new(&work.fit, work.graph, work.table, work.options, nullptr, nullptr));
    job jobs[CALLERS];
    for (size_t caller = 0; caller < CALLERS; ++caller) {
      jobs[caller] =
          (job){.problem = &scenarios[index], .shared = caller % 2 == 0 ? &work : nullptr};
    }
    run_together(analyse, jobs);
    char* serial = json_for(&scenarios[index], 1);
    for (size_t caller = 0; caller < CALLERS; ++caller) {
      assert_true(serial != nullptr && jobs[caller].json != nullptr);
      assert_string_equal(jobs[caller].json, serial);
      free(jobs[caller].json);
    }
    free(serial);
    release(&work);
  }
}

TEST(the_thread_count_changes_no_digit) {
  const int32_t counts[] = {0, 3, 16};
  for (size_t index = 0; index < SCENARIOS; ++index) {
    char* serial = json_for(&scenarios[index], 1);
    for (size_t count = 0; count < LENGTH(counts); ++count) {
      char* parallel = json_for(&scenarios[index], counts[count]);
      assert_true(serial != nullptr && parallel != nullptr);
      assert_string_equal(parallel, serial);
      free(parallel);
    }
    free(serial);
  }
}

static void* fail_alone(void* argument) {
  job* task = argument;
  if (acebound_last_error()[0] == '\0' && acebound_graph_new(nullptr) != ACEBOUND_OK) {
    task->json = strdup(acebound_last_error());
  }
  return nullptr;
}

TEST(each_thread_has_its_own_message) {
  assert_fails(acebound_options_set_seed(nullptr, 1), ARGUMENT, "options");
  job jobs[CALLERS] = {{}};
  run_together(fail_alone, jobs);
  for (size_t caller = 0; caller < CALLERS; ++caller) {
    assert_contains(jobs[caller].json, "'out'");
    free(jobs[caller].json);
  }
  assert_contains(acebound_last_error(), "options");
}

typedef struct {
  pthread_t caller;
  int calls_left;
  int strayed;
} watcher;

static int32_t watch(double share, void* payload) {
  watcher* seen = payload;
  seen->strayed |= !pthread_equal(pthread_self(), seen->caller) || !(share >= 0 && share <= 1);
  // Outlasting the spacing between callbacks brings the next one at the next checkpoint.
  nanosleep(&(struct timespec){.tv_nsec = 51000000}, nullptr);
  return --seen->calls_left == 0;
}

TEST(the_callback_runs_on_the_calling_thread_and_stops_the_workers) {
  for (int calls = 1; calls <= 4; ++calls) {
    analysis work;
    watcher seen = {.caller = pthread_self(), .calls_left = calls};
    assert_ok(prepare(&work, &scenarios[CONTINUOUS_SEARCH], 4));
    assert_fails(solve(&work, watch, &seen), CANCELLED, "cancelled");
    assert_int_equal(seen.calls_left, 0);
    assert_false(seen.strayed);
    release(&work);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(concurrent_callers_get_the_serial_result),
      cmocka_unit_test(the_thread_count_changes_no_digit),
      cmocka_unit_test(each_thread_has_its_own_message),
      cmocka_unit_test(the_callback_runs_on_the_calling_thread_and_stops_the_workers),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
