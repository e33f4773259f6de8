#include <stdlib.h>

#include "fixtures.h"

size_t fail_allocation(size_t number);

/* How many allocations to fail in each scenario; ACEBOUND_FAILURES raises it for a long study. */
static size_t trials(void) {
  const char* wanted = getenv("ACEBOUND_FAILURES");  // NOLINT(concurrency-mt-unsafe)
  return wanted != nullptr ? strtoul(wanted, nullptr, 10) : 40;
}

static acebound_status analyse(analysis* work, const scenario* problem, int32_t threads) {
  const acebound_status status = prepare(work, problem, threads);
  return status != ACEBOUND_OK ? status : solve(work, nullptr, nullptr);
}

/* Fails allocations spread evenly over an analysis. Each must give the memory status, or else the
 * usual result; and a fit that was made before the failure must still give the usual result. */
static void fail_throughout(const scenario* problem, int32_t threads, size_t count) {
  char* usual = json_for(problem, threads);
  assert_non_null(usual);
  fail_allocation(0);
  free(json_for(problem, threads));
  const size_t total = fail_allocation(0);
  size_t refusals = 0;
  for (size_t number = 1; number <= total; number += 1 + (total / count)) {
    analysis work;
    fail_allocation(number);
    const acebound_status status = analyse(&work, problem, threads);
    fail_allocation(0);
    if (status != ACEBOUND_OK) {
      assert_fails(status, MEMORY, "memory");
      ++refusals;
    }
    if (work.fit != nullptr) {
      assert_ok(work.result != nullptr ? ACEBOUND_OK : solve(&work, nullptr, nullptr));
      assert_string_equal(json_of(work.result), usual);
    }
    release(&work);
  }
  print_message("%s: %zu of %zu allocations failed\n", problem->route, refusals, total);
  assert_true(refusals > 0);
  free(usual);
}

TEST(a_failed_allocation_on_any_route_is_a_status) {
  for (size_t index = 0; index < SCENARIOS; ++index) {
    fail_throughout(&scenarios[index], 1, trials() * (index < DISCRETE_SEARCH ? 10 : 1));
  }
}

TEST(a_failed_allocation_on_a_worker_thread_is_a_status) {
  fail_throughout(&scenarios[IDENTIFIED], 3, trials());
  fail_throughout(&scenarios[DISCRETE_SEARCH], 3, trials());
}

TEST(every_allocation_on_the_way_to_a_fit_may_fail) {
  acebound_status status = ACEBOUND_ERROR_MEMORY;
  for (size_t number = 1; status != ACEBOUND_OK; ++number) {
    analysis work;
    fail_allocation(number);
    status = prepare(&work, &scenarios[CONTINUOUS_SEARCH], 1);
    if (status == ACEBOUND_OK) {
      status = acebound_fit_new(&work.fit, work.graph, work.table, work.options, nullptr, nullptr);
    }
    release(&work);
    const size_t made = fail_allocation(0);
    assert_int_equal(status, made < number ? ACEBOUND_OK : ACEBOUND_ERROR_MEMORY);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_allocation_on_the_way_to_a_fit_may_fail),
      cmocka_unit_test(a_failed_allocation_on_any_route_is_a_status),
      cmocka_unit_test(a_failed_allocation_on_a_worker_thread_is_a_status),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
