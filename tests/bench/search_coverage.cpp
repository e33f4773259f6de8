// How the adversarial search's bounds and intervals lie against the population's sharp bounds, on
// fresh models of each family. Usage: bench_search_coverage [SAMPLES [ROWS [FAMILY]]]

#include <cstdio>
#include <ctime>
#include <print>
#include <string>
#include <vector>

#include "plan/fit.h"
#include "support/designs.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

void study(const Family& family, int samples, int rows) {
  int covered = 0;
  int not_ok = 0;
  double outward = 0;
  double squares = 0;
  double deepest_cut = 0;
  double margin = 0;
  double seconds = 0;
  for (int sample = 0; sample < samples; ++sample) {
    Dice dice(1000 + sample);
    const Design design = family.make(dice);
    const Problem problem = design.problem(design.columns(rows, sample));
    Control control;
    const std::clock_t start = std::clock();
    const Answer answer = Fit(problem, control).answer(design.query(), control);
    seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    not_ok += answer.status == Status::ok ? 0 : 1;
    if (answer.effects.empty()) {
      continue;
    }
    const Effect& effect = answer.effects.front();
    const double range = problem.variable(problem.outcome).observed_range().width();
    covered += effect.confidence.low <= design.truth && design.truth <= effect.confidence.high;
    margin += (effect.confidence.width() - effect.bounds.width()) / range / 2;
    for (const double beyond : {(design.sharp.low - effect.bounds.low) / range,
                                (effect.bounds.high - design.sharp.high) / range}) {
      outward += beyond / 2;
      squares += beyond * beyond / 2;
      deepest_cut = std::max(deepest_cut, -beyond);
    }
  }
  std::println("{:22} {:6} {:7.1f}% {:6} {:7.2f}% {:7.2f}% {:7.2f}% {:7.2f}% {:7.2f}", family.name,
               rows, 100.0 * covered / samples, not_ok, 100 * outward / samples,
               100 * std::sqrt(squares / samples), 100 * deepest_cut, 100 * margin / samples,
               seconds / samples);
  std::fflush(stdout);
}

}  // namespace

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  const int samples = arguments.empty() ? 200 : std::stoi(arguments[0]);
  const int rows = arguments.size() > 1 ? std::stoi(arguments[1]) : 5000;
  std::println("Distances are shares of the outcome's range, over both ends.");
  std::println("{:22} {:>6} {:>8} {:>6} {:>8} {:>8} {:>8} {:>8} {:>7}", "family", "rows", "covered",
               "not ok", "outward", "rms", "max cut", "margin", "cpu s");
  for (const Family& family : families()) {
    if (arguments.size() < 3 || arguments[2] == family.name) {
      study(family, samples, rows);
    }
  }
}
