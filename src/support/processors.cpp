#include "support/processors.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <thread>

namespace acebound {
namespace {

constexpr int most_threads = 1024;

const pid_t loading_process = getpid();

/// Empty if the file cannot be read.
std::string contents(const std::string& path) {
  std::ifstream file(path);
  std::string text;
  std::getline(file, text, '\0');
  return text;
}

/// Catches a fork that came before the library was loaded, as in R's
/// `mclapply(x, \(i) acebound::acebound(...))`.
bool was_forked_without_exec() {
  constexpr unsigned long forked_flag =
      0x40;  // PF_FORKNOEXEC, in the ninth field of proc(5)'s stat
  const std::string status = contents("/proc/self/stat");
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  std::string field;
  for (int number = 3; number <= 9; ++number) {
    fields >> field;
  }
  return (std::strtoul(field.c_str(), nullptr, 10) & forked_flag) != 0;
}

/// Reads version 2's one file or version 1's two. No limit is spelled "max" or -1.
std::optional<int> own_quota(const std::string& folder) {
  const std::string text = contents(folder + "/cpu.max") + contents(folder + "/cpu.cfs_quota_us") +
                           contents(folder + "/cpu.cfs_period_us");
  char* rest = nullptr;
  const long quota = std::strtol(text.c_str(), &rest, 10);
  const long period = std::strtol(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) {
    return std::nullopt;
  }
  return static_cast<int>(std::clamp<long>(quota / period, 1, most_threads));
}

/// The limits that are read from files, once.
int lasting_limit() {
  if (was_forked_without_exec()) {
    return 1;
  }
  return processor_quota(contents("/proc/self/cgroup"), "/sys/fs/cgroup").value_or(most_threads);
}

int requested_threads() {
  const char* text = std::getenv("OMP_NUM_THREADS");  // NOLINT(concurrency-mt-unsafe): only read
  const long count = text == nullptr ? 0 : std::strtol(text, nullptr, 10);
  return count > 0 && count < most_threads ? static_cast<int>(count) : most_threads;
}

int allowed_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : static_cast<int>(std::thread::hardware_concurrency());
}

}  // namespace

std::optional<int> processor_quota(std::string_view groups, const std::string& mount) {
  std::optional<int> least;
  std::istringstream lines{std::string(groups)};
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, path)) {
    if (!controllers.empty() && !(',' + controllers + ',').contains(",cpu,")) {
      continue;
    }
    const std::string root = controllers.empty() ? mount : mount + "/cpu";
    // A group is bound by its ancestors' quotas too, and a container sees its own as the root.
    for (path += '/'; path.contains('/');) {
      path.resize(path.rfind('/'));
      if (const auto quota = own_quota(root + path)) {
        least = std::min(*quota, least.value_or(most_threads));
      }
    }
  }
  return least;
}

int default_threads() {
  if (getpid() != loading_process) {
    return 1;
  }
  static const int limit = lasting_limit();
  return std::max(std::min({limit, requested_threads(), allowed_processors()}), 1);
}

}  // namespace acebound
