#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace acebound {

/// The threads that a call uses unless told otherwise: the least of the processors in the affinity
/// mask, the control groups' quota and OMP_NUM_THREADS. A forked process has siblings on the other
/// processors, so it gets one.
[[nodiscard]] int default_threads();

/// The whole processors that the tightest quota grants, but at least one. `groups` is the text of
/// /proc/self/cgroup, and `mount` is where the control groups are mounted.
[[nodiscard]] std::optional<int> processor_quota(std::string_view groups, const std::string& mount);

}  // namespace acebound
