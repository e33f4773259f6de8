// Coverage of the 95% intervals from the identified and closed-form routes.
// Arguments: samples for each design, rows in each sample, and a part of the designs' names.
#include <cstdio>
#include <ctime>
#include <print>
#include <string>

#include "support/hard_scenarios.h"

namespace {

using namespace acebound;

void study(const testing::Scenario& scenario, int samples, int rows) {
  int covered = 0;
  int falsified = 0;
  int opened = 0;
  std::vector<double> widths;
  const std::clock_t start = std::clock();
  for (int seed = 1; seed <= samples; ++seed) {
    const Answer answer = scenario.answer(rows, seed);
    if (answer.status == Status::falsified) {
      ++falsified;
      continue;
    }
    const Effect& effect = answer.effects.front();
    covered +=
        effect.confidence.low <= scenario.truth && scenario.truth <= effect.confidence.high ? 1 : 0;
    opened += effect.bounds.width() > 0 ? 1 : 0;
    widths.push_back(effect.confidence.width());
  }
  std::ranges::sort(widths);
  const double each = 100.0 / samples;
  std::println("{:40} {:6} {:7.1f}% {:8.1f}% {:6.0f}% {:8.3g} {:8.1f}", scenario.name, rows,
               each * covered, each * falsified, each * opened,
               widths.empty() ? 0 : widths[widths.size() / 2],
               1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / samples);
  std::fflush(stdout);
}

}  // namespace

int main(int count, char** arguments) {
  const int samples = count > 1 ? std::stoi(arguments[1]) : 1000;
  std::println("{:40} {:>6} {:>8} {:>9} {:>7} {:>8} {:>8}", "design", "rows", "covered",
               "falsified", "bounds", "width", "CPU ms");
  std::vector<testing::Scenario> scenarios = testing::all_scenarios();
  std::ranges::copy(testing::hard_scenarios(), std::back_inserter(scenarios));
  for (const int rows : count > 2 ? std::vector{std::stoi(arguments[2])} : std::vector{200, 5000}) {
    for (const testing::Scenario& scenario : scenarios) {
      if (count <= 3 || scenario.name.contains(arguments[3])) {
        study(scenario, samples, rows);
      }
    }
  }
}
