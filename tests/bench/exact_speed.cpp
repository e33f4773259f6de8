// The CPU time of the exact route, in process and on one thread.

#include <cstdio>
#include <functional>
#include <print>

#include "exact/exact.h"
#include "support/discrete_designs.h"
#include "support/error.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

/// The mean over as many runs as fill half a second.
double milliseconds(const std::function<void()>& task) {
  const double start = cpu_seconds();
  int runs = 0;
  do {
    task();
    ++runs;
  } while (cpu_seconds() - start < 0.5);
  return 1000 * (cpu_seconds() - start) / runs;
}

/// Prints both times; false if the first is over its goal or the second over its own.
bool report(const char* name, const InstrumentShape& shape, int strata, int rows,
            double bounds_goal = infinity, double answer_goal = infinity) {
  ModelMaker maker(1);
  const auto [model, law] = in_strata(instrument_model(shape), strata);
  const Problem problem = problem_of(model, maker.draw(law, rows), rows);
  const Query query = query_of(problem, {});
  Control control;
  const double start = cpu_seconds();
  try {
    const double bounds =
        milliseconds([&] { static_cast<void>(exact_bounds(problem, query, control)); });
    const double answer =
        milliseconds([&] { static_cast<void>(make_exact_route(problem)->answer(query, control)); });
    const bool met = bounds < bounds_goal && answer < answer_goal;
    std::println("{:44} {:10.2f} {:10.2f}{}", name, bounds, answer, met ? "" : "  over its goal");
    return met;
  } catch (const Error&) {
    std::println("{:44} refused in {:.2f}", name, 1000 * (cpu_seconds() - start));
    return answer_goal == infinity;
  }
}

}  // namespace

int main() {
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  std::println("{:44} {:>10} {:>10}", "CPU ms", "bounds", "answer");
  bool met = report("binary instrument", {}, 1, 5000, 0.4, 20);
  met &= report("3 levels each", {3, 3, 3}, 1, 100'000);
  met &= report("5 levels each", {5, 5, 5}, 1, 100'000, 500, 500);
  met &= report("5 levels each, 500 rows", {5, 5, 5}, 1, 500);
  met &= report("6 levels each", {6, 6, 6}, 1, 100'000);
  met &= report("6 levels each, 30 strata of 2,000 rows", {6, 6, 6}, 30, 60'000);
  met &= report("7 levels each", {7, 7, 7}, 1, 100'000);
  met &= report("10 levels of treatment and outcome", {2, 10, 10}, 1, 100'000);
  met &= report("20 instrument levels, 3 of the others", {20, 3, 3}, 1, 100'000);

  met &= report("100 levels of the instrument", {100, 2, 2}, 1, 100'000);
  met &= report("300 levels of the instrument", {300, 2, 2}, 1, 100'000);
  met &= report("1,000 strata of 200 rows", {}, 1000, 200'000, 2000, 2000);
  met &= report("1,000 strata of 5 rows", {}, 1000, 5000, 2000, 2000);
  met &= report("10,000 strata of 100 rows", {}, 10'000, 1'000'000);
  return met ? 0 : 1;
}
