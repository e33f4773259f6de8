// Whole analyses of random studies with variables of every type: how often each method's interval
// holds the true effect. Each trial that goes wrong or slowly is listed by its seed.
// Usage: bench_mixed_coverage [TRIALS [FIRST_SEED [MOST_COVARIATES [MOST_ROWS]]]]

#include <array>
#include <cstdio>
#include <ctime>
#include <map>
#include <print>
#include <string>

#include "report/wording.h"
#include "support/mixed_models.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

constexpr double slow_seconds = 5;

struct Count {
  int missed = 0;
  int falsified = 0;
  int unconverged = 0;
  std::vector<double> seconds;
};

void record(int seed, const MixedModel::Trial& trial, double seconds, Count& count) {
  const Answer& answer = trial.answer;
  const auto note = [&](bool happened, const std::string& what) {
    if (happened) {
      std::println("seed {}, {:.1f} s: {}; {}. {}", seed, seconds, what, trial.description,
                   answer.explanation);
      std::fflush(stdout);
    }
    return happened ? 1 : 0;
  };
  count.seconds.push_back(seconds);
  count.falsified += note(answer.status == Status::falsified, "falsified " + answer.fit.constraint);
  count.unconverged += note(answer.status == Status::unconverged, "unconverged");
  if (!answer.effects.empty()) {
    const Interval confidence = answer.effects.front().confidence;
    count.missed += note(misses_truth(trial), std::to_string(trial.truth) + " is outside [" +
                                                  std::to_string(confidence.low) + ", " +
                                                  std::to_string(confidence.high) + "]");
  }
  note(seconds > slow_seconds, "slow");
}

}  // namespace

int main(int count, char** words) {
  const auto argument = [&](int index, int usual) {
    return index < count ? std::stoi(words[index]) : usual;
  };
  const int first = argument(2, 1000);
  std::map<Method, Count> counts;
  int refused = 0;
  for (int seed = first; seed < first + argument(1, 1000); ++seed) {
    const int rows = std::min(std::array{100, 400, 1500, 5000}.at(seed % 4), argument(4, 5000));
    const std::clock_t start = std::clock();
    const auto trial = MixedModel(seed, argument(3, 8)).run(rows, {.time_limit = 1});
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (trial) {
      record(seed, *trial, seconds, counts[trial->answer.method]);
    } else {
      ++refused;
    }
  }
  std::println("{} refused\n{:12} {:>6} {:>6} {:>9} {:>11} {:>8} {:>7}", refused, "method",
               "trials", "missed", "falsified", "unconverged", "median s", "most s");
  for (auto& [method, own] : counts) {
    std::ranges::sort(own.seconds);
    std::println("{:12} {:6} {:6} {:9} {:11} {:8.2f} {:7.1f}", name_of(method), own.seconds.size(),
                 own.missed, own.falsified, own.unconverged, own.seconds[own.seconds.size() / 2],
                 own.seconds.back());
  }
}
