#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fixtures.h"

/* The process's address space (field 0) or resident memory (field 1), in bytes. */
static double memory_in_use(int field) {
  char line[128] = "";
  FILE* file = fopen("/proc/self/statm", "r");
  assert_true(file != nullptr && fgets(line, sizeof line, file) != nullptr && fclose(file) == 0);
  return strtod(field == 0 ? line : strchr(line, ' '), nullptr) * (double)sysconf(_SC_PAGESIZE);
}

/* One fit in twenty is a search, which takes far longer than the other routes. */
static void fit_many(size_t count) {
  for (size_t fit = 0; fit < count; ++fit) {
    const size_t index = fit % 20 == 0 ? DISCRETE_SEARCH + (fit / 20 % 2) : fit % DISCRETE_SEARCH;
    char* json = json_for(&scenarios[index], 2);
    assert_non_null(json);
    free(json);
  }
}

TEST(memory_is_flat_over_a_thousand_fits) {
  fit_many(200);
  const double before = memory_in_use(1);
  fit_many(1000);
  const double growth = memory_in_use(1) - before;
  print_message("resident memory grew by %.0f kB from %.0f MB\n", growth / 1e3, before / 1e6);
  assert_true(growth < 2e6);
}

TEST(running_out_of_address_space_is_a_status) {
  analysis work;
  assert_ok(prepare(&work, &scenarios[DISCRETE_SEARCH], 1));
  assert_ok(solve(&work, nullptr, nullptr));
  struct rlimit usual;
  assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
  const struct rlimit tight = {.rlim_cur = (rlim_t)(memory_in_use(0) + 50e6),
                               .rlim_max = usual.rlim_max};
  assert_int_equal(setrlimit(RLIMIT_AS, &tight), 0);
  acebound_frame* units = nullptr;
  const acebound_status status = acebound_fit_draw_witness(
      &units, work.fit, nullptr, ACEBOUND_SIDE_LOWER, 10000000, nullptr, nullptr);
  assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
  assert_fails(status, MEMORY, "memory");
  assert_ok(solve(&work, nullptr, nullptr));
  release(&work);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(memory_is_flat_over_a_thousand_fits),
      cmocka_unit_test(running_out_of_address_space_is_a_status),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
