#include "support/control.h"

#include <gtest/gtest.h>

#include <latch>
#include <vector>

#include "support/error.h"

namespace acebound {
namespace {

TEST(Control, RunsEachTaskOnceEvenWhenNested) {
  Control control(3);
  std::vector<int> runs(20);
  control.for_each(4, [&](std::size_t outer) {
    control.for_each(5, [&](std::size_t inner) { ++runs[(outer * 5) + inner]; });
  });
  EXPECT_EQ(runs, std::vector<int>(20, 1));
}

TEST(Control, AnIdleThreadJoinsANestedCall) {
  Control control(2);
  std::latch both(2);
  std::atomic<int> met = 0;
  control.for_each(2, [&](std::size_t outer) {
    control.for_each(2 * outer, [&](std::size_t) {
      both.arrive_and_wait();
      ++met;
    });
  });
  EXPECT_EQ(met, 2);
}

TEST(Control, RethrowsTheFailureOfTheLowestIndex) {
  Control control(4);
  try {
    control.for_each(50, [](std::size_t index) {
      if (index >= 7) {
        throw Error(ErrorKind::data, std::to_string(index));
      }
    });
    FAIL();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "7");
  }
}

TEST(Control, CancellingStopsHelpersInTheirTasks) {
  int calls = 0;
  Control control(2, [&](double) { return ++calls == 2; });
  const auto endless = [&](std::size_t) {
    while (true) {
      control.checkpoint();
    }
  };
  EXPECT_THROW(control.for_each(2, endless), Error);
  EXPECT_EQ(calls, 2);
}

}  // namespace
}  // namespace acebound
