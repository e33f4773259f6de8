#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "fixtures.h"

/* Callbacks are spaced in time. This clock gains a second at each reading, so that every one of
 * the library's checkpoints calls back. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int clock_gettime(clockid_t clock, struct timespec* now) {
  static time_t gained = 0;
  const long status = syscall(SYS_clock_gettime, clock, now);
  now->tv_sec += clock == CLOCK_MONOTONIC ? ++gained : 0;
  return (int)status;
}

typedef struct {
  size_t calls;
  size_t stop_at;
} countdown;

static int32_t count_down(double share, void* payload) {
  countdown* count = payload;
  assert_true(share >= 0 && share <= 1);
  return ++count->calls == count->stop_at;
}

static analysis prepare_untimed(const scenario* problem) {
  analysis work;
  assert_ok(prepare(&work, problem, 1));
  assert_ok(acebound_options_set_time_limit(work.options, 1e9));
  return work;
}

TEST(cancelling_at_any_checkpoint_leaves_the_fit_usable) {
  for (size_t index = 0; index < SCENARIOS; ++index) {
    analysis whole = prepare_untimed(&scenarios[index]);
    countdown all = {0};
    assert_ok(solve(&whole, count_down, &all));
    print_message("%s: %zu checkpoints\n", scenarios[index].route, all.calls);
    assert_true(all.calls > 2);
    for (size_t stop = 1; stop <= all.calls; stop += 1 + (stop < 8 ? 0 : all.calls / 16)) {
      analysis work = prepare_untimed(&scenarios[index]);
      countdown count = {.stop_at = stop};
      assert_fails(solve(&work, count_down, &count), CANCELLED, "cancelled");
      assert_int_equal(count.calls, stop);
      assert_null(work.result);
      assert_ok(solve(&work, nullptr, nullptr));
      assert_string_equal(json_of(work.result), json_of(whole.result));
      release(&work);
    }
    release(&whole);
  }
}

TEST(a_witness_can_be_cancelled) {
  analysis work = prepare_untimed(&scenarios[DISCRETE_SEARCH]);
  assert_ok(acebound_fit_new(&work.fit, work.graph, work.table, work.options, nullptr, nullptr));
  acebound_frame* units = nullptr;
  countdown count = {.stop_at = 3};
  assert_fails(acebound_fit_draw_witness(&units, work.fit, nullptr, ACEBOUND_SIDE_LOWER, 100,
                                         count_down, &count),
               CANCELLED, "cancelled");
  assert_null(units);
  release(&work);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(cancelling_at_any_checkpoint_leaves_the_fit_usable),
      cmocka_unit_test(a_witness_can_be_cancelled),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
