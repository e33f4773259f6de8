// How often the exact route proves its bounds sharp on random graphs, and what gaps remain.
// Usage: bench_exact_sharpness [GRAPHS [TIME_LIMIT [FIRST_SEED [ROWS]]]]
// With no ROWS the data are each model's exact law.

#include <cstdio>
#include <print>
#include <string>
#include <vector>

#include "exact/exact.h"
#include "support/discrete_designs.h"
#include "support/error.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

constexpr double tolerance = 2e-5;

struct Tally {
  int refused = 0;
  int sharp = 0;
  int without_model = 0;
  int missed = 0;
  std::vector<double> gaps;  ///< at the worse end, as a share of the outcome's range
  std::vector<double> seconds;
};

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  return values.empty() ? 0 : values[std::lround(place)];
}

void count(int seed, const DiscreteModel& model, const Answer& answer, Tally& tally) {
  const Effect& effect = answer.effects.front();
  const double truth = *true_effect(model, {.to = model.sizes[model.treatment] - 1});
  if (truth < effect.confidence.low - tolerance || truth > effect.confidence.high + tolerance) {
    std::println("seed {}: the interval [{:.5f}, {:.5f}] misses {:.5f}", seed,
                 effect.confidence.low, effect.confidence.high, truth);
    ++tally.missed;
  }
  if (answer.guarantee == Guarantee::sharp) {
    ++tally.sharp;
    return;
  }
  const Interval attained = effect.attained.value_or(Interval{});
  if (effect.attained) {
    tally.gaps.push_back(
        std::max(attained.low - effect.bounds.low, effect.bounds.high - attained.high) /
        (model.sizes[model.outcome] - 1));
  } else {
    ++tally.without_model;
  }
  std::println("seed {}, {:.2f} s: [{:.5f}, {:.5f}], models [{:.5f}, {:.5f}]\n  {}\n  {}", seed,
               tally.seconds.back(), effect.bounds.low, effect.bounds.high, attained.low,
               attained.high, model.describe(), answer.notes.front());
}

void study(int seed, double time_limit, int rows, Tally& tally) {
  ModelMaker maker(seed);
  const int variables = 3 + maker.below(4);
  DiscreteModel model = maker.graph(variables, 1 + maker.below(3));
  maker.populate(model, maker.below(3) > 0);
  Problem problem = rows > 0 ? problem_of(model, maker.draw(model.law(), rows), rows)
                             : problem_of(model, model.law());
  problem.settings.time_limit = time_limit;
  const Query query = query_of(problem, {.to = model.sizes[model.treatment] - 1});
  Control control;
  const double start = cpu_seconds();
  try {
    const Answer answer = make_exact_route(problem)->answer(query, control);
    tally.seconds.push_back(cpu_seconds() - start);
    if (answer.status == Status::ok) {
      count(seed, model, answer, tally);
    } else {
      std::println("seed {}: falsified by {}", seed, answer.fit.constraint);
      ++tally.missed;
    }
  } catch (const Error& error) {
    std::println("seed {}: {}\n  {}", seed, error.what(), model.describe());
    ++tally.refused;
  }
}

}  // namespace

int main(int count, char** arguments) {
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  const int graphs = count > 1 ? std::stoi(arguments[1]) : 400;
  const double time_limit = count > 2 ? std::stod(arguments[2]) : Settings{}.time_limit;
  const int first = count > 3 ? std::stoi(arguments[3]) : 200'000;
  const int rows = count > 4 ? std::stoi(arguments[4]) : 0;
  Tally tally;
  for (int seed = first; seed < first + graphs; ++seed) {
    study(seed, time_limit, rows, tally);
  }
  std::println("{} graphs: {} sharp, {} valid with best models, {} valid without, {} refused",
               graphs, tally.sharp, tally.gaps.size(), tally.without_model, tally.refused);
  std::println("gaps: median {:.4f}, largest {:.4f}; falsified or not covered: {}",
               quantile(tally.gaps, 0.5), quantile(tally.gaps, 1), tally.missed);
  std::println("CPU seconds: median {:.4f}, 90% {:.3f}, longest {:.2f}, in all {:.0f}",
               quantile(tally.seconds, 0.5), quantile(tally.seconds, 0.9),
               quantile(tally.seconds, 1),
               std::accumulate(tally.seconds.begin(), tally.seconds.end(), 0.0));
  return tally.missed <= (rows > 0 ? 0.065 * graphs : 0) ? 0 : 1;
}
