// The search on a GPU against the processor: how far the answers differ, and the wall time of each.
// Usage: bench_search_device [SAMPLES [ROWS]]

#include <chrono>
#include <cstdio>
#include <print>
#include <string>

#include "adversarial/adversarial.h"
#include "plan/fit.h"
#include "support/designs.h"
#include "support/error.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

/// Rounding differs between devices, and the search stops at a tolerance.
constexpr double allowed_share_of_range = 1e-3;

Effect search(const Design& design, const NamedColumns& table, Device device, double& seconds) {
  const Problem problem = design.problem(table, {.device = device});
  Control control;
  const auto start = std::chrono::steady_clock::now();
  const Answer answer = Fit(problem, control).answer(design.query(), control);
  seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return answer.effects.at(0);
}

double distance(Interval first, Interval second) {
  return std::max(std::abs(first.low - second.low), std::abs(first.high - second.high));
}

bool devices_agree(const Family& family, int samples, int rows) {
  double worst = 0;
  double on_processor = 0;
  double on_gpu = 0;
  for (int sample = 0; sample < samples; ++sample) {
    Dice dice(3000 + sample);
    const Design design = family.make(dice);
    const NamedColumns table = design.columns(rows, sample);
    if (double loading = 0; sample == 0) {
      search(design, table, Device::cuda, loading);  // CUDA loads each kernel on first use
    }
    const Effect expected = search(design, table, Device::cpu, on_processor);
    const Effect found = search(design, table, Device::cuda, on_gpu);
    const auto [least, most] = std::ranges::minmax(table.back().second);
    worst = std::max({worst, distance(expected.bounds, found.bounds) / (most - least),
                      distance(expected.confidence, found.confidence) / (most - least)});
  }
  std::println("{:22} {:7} {:11.1e} {:7.3f} {:7.3f}", family.name, rows, worst,
               on_processor / samples, on_gpu / samples);
  std::fflush(stdout);
  return worst <= allowed_share_of_range;
}

}  // namespace

int main(int count, char** words) {
  try {
    require_device(Device::cuda);
  } catch (const Error& error) {
    std::println("Left out: {}", error.what());
    return 0;
  }
  const int samples = count > 1 ? std::stoi(words[1]) : 5;
  const int rows = count > 2 ? std::stoi(words[2]) : 5000;
  std::println("{:22} {:>7} {:>11} {:>7} {:>7}", "family", "rows", "difference", "cpu s", "cuda s");
  bool agree = true;
  for (const Family& family : families()) {
    agree = devices_agree(family, samples, rows) && agree;
  }
  return agree ? 0 : 1;
}
