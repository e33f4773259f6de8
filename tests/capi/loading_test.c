/* This program is not linked to the library. It loads the library with a module of fixtures. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include "fixtures.h"

static void* load_analyse_and_unload(void* argument) {
  char** results = (char**)argument;
  void* module = dlopen(FIXTURES_MODULE, RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) {
    return nullptr;
  }
  const scenario* problems = dlsym(module, "scenarios");
  char* (*analyse)(const scenario*, int32_t) = nullptr;
  *(void**)&analyse = dlsym(module, "json_for");
  for (size_t index = 0; index < SCENARIOS; ++index) {
    results[index] = analyse(&problems[index], 2);
  }
  return dlclose(module) == 0 ? argument : nullptr;
}

/* Every other round runs on a thread that ends after the unloading, and so runs any destructors
 * that the library left with it. */
TEST(repeated_loading_and_unloading_gives_the_same_results) {
  assert_null(dlopen("libacebound.so.0", RTLD_NOW | RTLD_NOLOAD));
  char* first[SCENARIOS];
  assert_non_null(load_analyse_and_unload((void*)first));
  for (int round = 0; round < 4; ++round) {
    char* results[SCENARIOS];
    void* finished = nullptr;
    pthread_t thread = 0;
    if (round % 2 == 0) {
      assert_int_equal(pthread_create(&thread, nullptr, load_analyse_and_unload, (void*)results),
                       0);
      assert_int_equal(pthread_join(thread, &finished), 0);
    } else {
      finished = load_analyse_and_unload((void*)results);
    }
    assert_non_null(finished);
    for (size_t index = 0; index < SCENARIOS; ++index) {
      assert_true(first[index] != nullptr && results[index] != nullptr);
      assert_string_equal(results[index], first[index]);
      free(results[index]);
    }
  }
  for (size_t index = 0; index < SCENARIOS; ++index) {
    free(first[index]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(repeated_loading_and_unloading_gives_the_same_results),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
