#include "support/control.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

#include "support/error.h"

namespace acebound {
namespace {

/// Callbacks may cross into R or Julia, so they are spaced out.
constexpr std::chrono::duration<double> callback_spacing{0.05};

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Control::Control(int threads, Progress progress)
    : threads_(std::max(threads, 1)), progress_(std::move(progress)) {}

void Control::checkpoint() {
  if (progress_ && !cancelled_ && std::this_thread::get_id() == owner_) {
    const double now = seconds_now();
    if (now - last_callback_seconds_ >= callback_spacing.count()) {
      last_callback_seconds_ = now;
      cancelled_ = progress_(share_);
    }
  }
  if (cancelled_) {
    throw Error(ErrorKind::cancelled, "cancelled by the progress callback");
  }
}

void Control::report(double share) {
  double known = share_;
  while (share > known && !share_.compare_exchange_weak(known, std::min(share, 1.0))) {
  }
  checkpoint();
}

void Control::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (threads_ == 1 || count < 2 || in_parallel_.exchange(true)) {
    for (std::size_t index = 0; index < count; ++index) {
      checkpoint();
      task(index);
    }
    return;
  }

  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::condition_variable progressed;
  std::size_t idle_helpers = 0;
  std::size_t failed_index = count;
  std::exception_ptr failure;
  const auto attempt = [&](std::size_t index, const auto& action) {
    try {
      action();
    } catch (...) {
      const std::scoped_lock lock(mutex);
      next = count;
      if (!failure || index < failed_index) {
        failed_index = index;
        failure = std::current_exception();
      }
    }
  };
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      attempt(index, [&] {
        checkpoint();
        task(index);
      });
    }
  };

  std::vector<std::jthread> helpers;
  try {
    while (helpers.size() + 1 < std::min(count, static_cast<std::size_t>(threads_))) {
      helpers.emplace_back([&] {
        work();
        const std::scoped_lock lock(mutex);
        ++idle_helpers;
        progressed.notify_one();
      });
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the work
  }
  work();
  // The caller keeps polling its callback, so that it can cancel the helpers' last tasks.
  std::unique_lock lock(mutex);
  while (!progressed.wait_for(lock, callback_spacing,
                              [&] { return idle_helpers == helpers.size(); })) {
    lock.unlock();
    attempt(count, [&] { checkpoint(); });
    lock.lock();
  }
  lock.unlock();
  helpers.clear();
  in_parallel_ = false;
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace acebound
