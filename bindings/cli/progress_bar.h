#pragma once

#include <acebound.h>
#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>

namespace cli {

/// Shows a slow call's progress on a terminal, and wipes itself at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (drawn_) {
      std::cerr << '\r' << std::string(width + 7, ' ') << '\r';
    }
  }

  /// Takes the bar as its payload.
  static acebound_progress callback() { return isatty(STDERR_FILENO) != 0 ? draw : nullptr; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t width = 40;

  static std::int32_t draw(double share, void* payload) {
    auto& bar = *static_cast<ProgressBar*>(payload);
    if (Clock::now() - bar.start_ > std::chrono::milliseconds(300)) {
      std::string filled(static_cast<std::size_t>(share * width), '#');
      filled.resize(width, '.');
      std::cerr << "\r[" + filled + "] " + std::to_string(static_cast<int>(100 * share)) + '%';
      bar.drawn_ = true;
    }
    return 0;
  }

  Clock::time_point start_ = Clock::now();
  bool drawn_ = false;
};

}  // namespace cli
