#include <dirent.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixtures.h"

static char* usual[SCENARIOS];

static int find_usual_results(void** state __attribute__((unused))) {
  for (size_t index = 0; index < SCENARIOS; ++index) {
    usual[index] = json_for(&scenarios[index], 2);
    if (usual[index] == nullptr) {
      fail_msg("%s: %s", scenarios[index].route, acebound_last_error());
    }
  }
  return 0;
}

static int results_are_usual(int32_t threads) {
  int same = 1;
  for (size_t index = 0; index < SCENARIOS; ++index) {
    char* json = json_for(&scenarios[index], threads);
    same &= json != nullptr && strcmp(json, usual[index]) == 0;
    free(json);
  }
  return same;
}

TEST(a_forked_child_gets_its_parents_results_and_prints_nothing) {
  for (int32_t threads = 0; threads <= 2; threads += 2) {
    FILE* output = tmpfile();
    assert_non_null(output);
    assert_int_equal(fflush(nullptr), 0);
    const pid_t child = fork();
    if (child == 0) {
      alarm(600);
      dup2(fileno(output), STDOUT_FILENO);
      dup2(fileno(output), STDERR_FILENO);
      _exit(results_are_usual(threads) && fflush(nullptr) == 0 ? 0 : 1);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(lseek(fileno(output), 0, SEEK_END), 0);
    assert_int_equal(fclose(output), 0);
  }
}

static int count_entries(const char* folder) {
  struct dirent** entries = nullptr;
  const int count = scandir(folder, &entries, nullptr, nullptr);
  for (int index = 0; index < count; ++index) {
    free(entries[index]);
  }
  free((void*)entries);
  return count;
}

static void on_signal(int number __attribute__((unused))) {}

// NOLINTBEGIN(concurrency-mt-unsafe): these tests are about the process's shared state
TEST(the_hosts_signals_random_numbers_files_and_threads_are_left_alone) {
  const int files = count_entries("/proc/self/fd");
  struct sigaction action = {.sa_handler = on_signal};
  assert_int_equal(sigaction(SIGINT, &action, nullptr), 0);
  srand(5);
  srand48(5);
  const long first[] = {rand(), lrand48()};
  srand(5);
  srand48(5);
  assert_true(results_are_usual(4));
  assert_true(rand() == first[0] && lrand48() == first[1]);
  assert_int_equal(sigaction(SIGINT, nullptr, &action), 0);
  assert_true(action.sa_handler == on_signal);
  assert_int_equal(fegetround(), FE_TONEAREST);
  assert_int_equal(count_entries("/proc/self/fd"), files);
  // A joined thread may stay listed for a moment. "." and ".." are listed too.
  for (int wait = 0; wait < 200 && count_entries("/proc/self/task") > 3; ++wait) {
    usleep(10000);
  }
  assert_int_equal(count_entries("/proc/self/task"), 3);
}

TEST(a_decimal_comma_locale_changes_nothing) {
  assert_non_null(setlocale(LC_NUMERIC, "comma"));
  assert_string_equal(localeconv()->decimal_point, ",");
  assert_true(results_are_usual(1));

  char path[] = "locale-XXXXXX";
  const char text[] = "x,y,n\n0,0.25,40\n0,1.5,10\n0.5,0.25,20\n0.5,1.5,30\n";
  const int file = mkstemp(path);
  assert_int_equal(write(file, text, strlen(text)), strlen(text));
  assert_int_equal(close(file), 0);
  analysis work = prepare_counts("x -> y");
  acebound_table_free(work.table);
  assert_ok(acebound_table_read_csv(&work.table, path, work.graph, work.options));
  assert_int_equal(unlink(path), 0);
  assert_ok(acebound_query_set_from_label(work.query, "0.0"));
  assert_ok(acebound_query_add_to_label(work.query, "0.5"));
  assert_ok(solve(&work, nullptr, nullptr));
  const char* report = nullptr;
  assert_ok(acebound_result_get_report(&report, work.result));
  assert_contains(report, "is 0.5");
  assert_contains(json_of(work.result), "{\"to\": 0.5, \"lower\": 0.");
  release(&work);
  assert_string_equal(localeconv()->decimal_point, ",");
  assert_non_null(setlocale(LC_NUMERIC, "C"));
}
// NOLINTEND(concurrency-mt-unsafe)

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_forked_child_gets_its_parents_results_and_prints_nothing),
      cmocka_unit_test(the_hosts_signals_random_numbers_files_and_threads_are_left_alone),
      cmocka_unit_test(a_decimal_comma_locale_changes_nothing),
  };
  return cmocka_run_group_tests(tests, find_usual_results, nullptr);
}
