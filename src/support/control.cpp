#include "support/control.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "support/error.h"
#include "support/team.h"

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
  if (threads_ > 1 && count > 1) {
    run_on_team(threads_, count, task, [this] { checkpoint(); });
    return;
  }
  for (std::size_t index = 0; index < count; ++index) {
    checkpoint();
    task(index);
  }
}

}  // namespace acebound
