// How the formula routes' CPU time grows with the rows, the treatment values and the covariates,
// from a table in memory to the answer. The argument is the base number of rows.
#include <cstdio>
#include <ctime>
#include <print>
#include <string>

#include "plan/sensitivity.h"
#include "support/scenarios.h"

namespace {

using namespace acebound;
using namespace acebound::testing;

struct Job {
  int rows = 0;
  int covariates = 3;
  int values = 1;
  bool has_curve = false;
};

struct Kind {
  std::string name;
  bool is_continuous = false;
  std::string edges;  ///< beside those from the covariates to X and Y
  std::vector<std::string> assumptions = {};
};

Scenario scenario_of(const Kind& kind, int covariates) {
  Scenario scenario;
  std::string listed;
  for (int index = 0; index < covariates; ++index) {
    scenario.names.push_back("C" + std::to_string(index));
    listed += scenario.names.back() + " ";
  }
  scenario.names.insert(scenario.names.end(), {"Z", "X", "M", "Y"});
  scenario.graph = "{" + listed + "} -> {X Y}; " + kind.edges;
  scenario.assumptions = kind.assumptions;
  scenario.draw = [covariates, is_continuous = kind.is_continuous](Dice& dice) {
    Row row(covariates);
    std::ranges::generate(row, [&] { return between(dice, -1, 1); });
    double pull = 0;
    for (const double value : row) {
      pull += value / std::sqrt(covariates);
    }
    const double z = between(dice, -1, 1);
    const double drive = pull + (row[0] * row[1]) + z;
    const double x = is_continuous ? drive + dice.normal() : dice.coin(logistic(drive));
    const double m = (0.3 * x) + dice.normal();
    row.insert(row.end(), {z, x, m, m + pull + std::sin(2 * row[2]) + dice.normal()});
    return row;
  };
  return scenario;
}

/// The least of a few runs, in milliseconds.
double cost(const Kind& kind, const Job& job) {
  const Scenario scenario = scenario_of(kind, job.covariates);
  const NamedColumns table = scenario.columns(job.rows, 1);
  QueryOptions options{.from = 0.0, .to = {}, .where = ""};
  for (int value = 0; value < job.values; ++value) {
    options.to.emplace_back(1 - (0.09 * value));
  }
  double least = infinity;
  for (int run = 0; run < (job.rows > 50000 ? 1 : 3); ++run) {
    const std::clock_t start = std::clock();
    Control control;
    const Fit fit(scenario.problem(table), control);
    const Query query = build_query(fit.problem(), options);
    if (job.has_curve) {
      std::ignore = sensitivity_curve(fit.problem(), query, "confounding(X)", {}, control);
    } else {
      std::ignore = fit.answer(query, control);
    }
    least = std::min(least, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

}  // namespace

int main(int count, char** arguments) {
  const int rows = count > 1 ? std::stoi(arguments[1]) : 10000;
  const std::string bow = "X -> Y; X <-> Y";
  const std::string door = "X -> M -> Y; X <-> Y";
  std::println("{:36} {:>8} {:>9} {:>10} {:>14} {:>7}", "route", "CPU ms", "10 x rows", "20 values",
               "30 covariates", "curve");
  for (const Kind& kind :
       std::vector<Kind>{{"adjustment", false, "X -> Y"},
                         {"adjustment, continuous treatment", true, "X -> Y"},
                         {"front door", false, door},
                         {"front door, continuous treatment", true, door},
                         {"linear instrument", true, "Z -> " + bow, {"linear(Y)"}},
                         {"Manski", true, bow},
                         {"selection", true, bow, {"selection(X, positive)"}},
                         {"limited confounding", false, bow, {"confounding(X, 2)"}}}) {
    if (count > 2 && kind.name != arguments[2]) {
      continue;
    }
    const double base = cost(kind, {.rows = rows});
    const auto ratio = [&](bool applies, const Job& job) {
      return applies ? cost(kind, job) / base : std::nan("");
    };
    std::println("{:36} {:8.1f} {:9.1f} {:10.1f} {:14.1f} {:7.1f}", kind.name, base,
                 ratio(true, {.rows = 10 * rows}),
                 ratio(kind.is_continuous, {.rows = rows, .values = 20}),
                 ratio(true, {.rows = rows, .covariates = 30}),
                 ratio(kind.name == "limited confounding", {.rows = rows, .has_curve = true}));
    std::fflush(stdout);
  }
}
