#include "support/processors.h"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace acebound {
namespace {

TEST(DefaultThreads, FollowTheAffinityMask) {
  cpu_set_t all;
  ASSERT_EQ(sched_getaffinity(0, sizeof all, &all), 0);
  const int usual = default_threads();
  EXPECT_LE(usual, CPU_COUNT(&all));
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(default_threads(), 1);
  ASSERT_EQ(sched_setaffinity(0, sizeof all, &all), 0);
  EXPECT_EQ(default_threads(), usual);
}

TEST(DefaultThreads, AreOneInAForkedProcess) {
  EXPECT_EXIT(_exit(default_threads()), testing::ExitedWithCode(1), "");
}

// NOLINTBEGIN(concurrency-mt-unsafe)
TEST(DefaultThreads, ObeyOmpNumThreadsWhenItIsANumber) {
  unsetenv("OMP_NUM_THREADS");
  const int usual = default_threads();
  for (const auto& [text, expected] :
       {std::pair("1", 1), {"1,4", 1}, {"5000", usual}, {"0", usual}, {"many", usual}}) {
    setenv("OMP_NUM_THREADS", text, 1);
    EXPECT_EQ(default_threads(), expected) << text;
  }
  unsetenv("OMP_NUM_THREADS");
}
// NOLINTEND(concurrency-mt-unsafe)

class Quota : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(mount); }

  void write(const std::string& name, const std::string& text) const {
    const std::filesystem::path path = mount + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  }

  std::string mount = testing::TempDir() + "acebound-groups-" + std::to_string(getpid());
};

TEST_F(Quota, IsTheTightestAmongAGroupAndItsAncestors) {
  write("/jobs/mine/cpu.max", "max 100000");
  EXPECT_EQ(processor_quota("0::/jobs/mine\n", mount), std::nullopt);
  write("/cpu.max", "800000 100000");
  write("/jobs/cpu.max", "350000 100000");
  EXPECT_EQ(processor_quota("0::/jobs/mine\n", mount), 3);
  EXPECT_EQ(processor_quota("0::/\n", mount), 8);
  write("/jobs/mine/cpu.max", "10000 100000");
  EXPECT_EQ(processor_quota("0::/jobs/mine\n", mount), 1);
}

TEST_F(Quota, IsReadFromVersionOneGroups) {
  const std::string groups = "4:cpuset:/other\n3:cpu,cpuacct:/docker/abc\n";
  write("/cpu/cpu.cfs_period_us", "100000");
  write("/cpu/cpu.cfs_quota_us", "-1");
  write("/cpu/other/cpu.max", "100000 100000");
  EXPECT_EQ(processor_quota(groups, mount), std::nullopt);
  write("/cpu/cpu.cfs_quota_us", "200000");
  EXPECT_EQ(processor_quota(groups, mount), 2);
  EXPECT_EQ(processor_quota("", mount), std::nullopt);
}

}  // namespace
}  // namespace acebound
