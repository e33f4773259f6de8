#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <thread>

namespace acebound {

/// Threads, progress and cancellation for one call into the library.
class Control {
 public:
  /// Receives the share of the work done, in [0, 1]; returns true to cancel.
  using Progress = std::function<bool(double)>;

  explicit Control(int threads = 1, Progress progress = {});

  /// Throws a `cancelled` error once the user has asked to stop. Cheap; call it in every long loop,
  /// on any thread. The callback runs only on the thread that made this object.
  void checkpoint();

  /// Records the share of the work done, which never falls, and then acts as `checkpoint`.
  void report(double share);

  /// Runs `task(0)` to `task(count - 1)` on threads that end with the call, which nested calls
  /// share. Rethrows the failure of the lowest index, so the thread count cannot change the
  /// outcome.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task);

 private:
  int threads_;
  Progress progress_;
  std::thread::id owner_ = std::this_thread::get_id();
  double last_callback_seconds_ = 0;
  std::atomic<double> share_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace acebound
