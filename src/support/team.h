#pragma once

#include <cstddef>
#include <functional>

namespace acebound {

/// Runs `task(0)` to `task(count - 1)` on at most `threads` threads, which end with the call. A
/// task that calls this again shares those threads. `poll` runs before each task, and now and then
/// while the caller waits. Rethrows the failure of the lowest index.
void run_on_team(int threads, std::size_t count, const std::function<void(std::size_t)>& task,
                 const std::function<void()>& poll);

}  // namespace acebound
