// How far the adversarial search lies from the sharp bounds of the same sample, on fresh random
// problems: discrete graphs against the exact route, and confounded doses against closed forms.
// Usage: bench_search_sharpness [PROBLEMS [FIRST_SEED]]

#include <ctime>
#include <optional>
#include <print>
#include <string>
#include <vector>

#include "plan/fit.h"
#include "support/designs.h"
#include "support/discrete_models.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

struct Trial {
  Problem problem;
  Query query;
};

Trial discrete_trial(std::uint64_t seed) {
  ModelMaker maker(seed);
  DiscreteModel model = maker.graph(3 + maker.below(4), 1 + maker.below(4));
  maker.populate(model, maker.below(3) > 0);
  const int rows = maker.below(2) == 0 ? 5000 : 50000;
  Problem problem = problem_of(model, maker.draw(model.law(), rows), rows);
  problem.settings.time_limit = 0.5;
  return {.problem = problem, .query = query_of(problem, {})};
}

Trial dose_trial(std::uint64_t seed) {
  Dice dice(seed);
  const double slope = between(dice, 0.2, 1);
  const double confounding = between(dice, -2, 2);
  Design design;
  design.graph = "C -> {X Y}; X -> Y; X <-> Y";
  design.names = {"C", "X", "Y"};
  design.assumptions = {"range(Y, 0, 1)", "slope(X -> Y, " + std::to_string(slope) + ")"};
  if (dice.coin(0.5) > 0) {
    design.assumptions.emplace_back("increasing(X -> Y)");
  }
  design.draw = [=](Dice& own) {
    const double covariate = own.normal();
    const double hidden = own.normal();
    const double x = ((covariate + hidden) / 2) + own.normal();
    return Row{covariate, x, logistic((slope * x) + covariate + (confounding * hidden))};
  };
  design.from = between(dice, -1.5, 0);
  design.to = between(dice, 0, 1.5);
  return {.problem = design.problem(design.columns(3000, seed)), .query = design.query()};
}

Answer answer_by(MethodChoice method, Trial trial) {
  trial.problem.settings.method = method;
  Control control;
  return Fit(trial.problem, control).answer(trial.query, control);
}

/// The sharp bounds, where a route proves them and they are not a point.
std::optional<Interval> sharp_bounds(const Trial& trial) {
  const Answer answer = answer_by(MethodChoice::automatic, trial);
  if (answer.status != Status::ok || answer.method == Method::adversarial) {
    return std::nullopt;
  }
  const Effect& effect = answer.effects.front();
  const bool is_sharp =
      answer.guarantee == Guarantee::sharp ||
      (effect.attained && effect.bounds.width() - effect.attained->width() < 2e-3);
  return is_sharp && effect.bounds.width() > 1e-6 ? std::optional(effect.bounds) : std::nullopt;
}

std::string describe(const Problem& problem) {
  const Diagram& diagram = problem.diagram;
  std::string text =
      diagram.names[problem.treatment] + " on " + diagram.names[problem.outcome] + ":";
  for (const int child : diagram.variables()) {
    for (const int parent : diagram.parents[child]) {
      text += " " + diagram.names[parent] + "->" + diagram.names[child];
    }
  }
  for (const VariableSet& cause : diagram.hidden_causes) {
    text += " (" + diagram.list(cause) + ")";
  }
  return text;
}

}  // namespace

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  const int problems = arguments.empty() ? 100 : std::stoi(arguments[0]);
  std::uint64_t seed = arguments.size() > 1 ? std::stoull(arguments[1]) : 1;
  int safe = 0;
  int tight = 0;
  int not_ok = 0;
  double deepest_cut = 0;
  double seconds = 0;
  for (int done = 0; done < problems; ++seed) {
    const Trial trial = done % 5 == 4 ? dose_trial(seed) : discrete_trial(seed);
    const std::optional<Interval> sharp = sharp_bounds(trial);
    if (!sharp) {
      continue;
    }
    ++done;
    const std::clock_t start = std::clock();
    const Answer answer = answer_by(MethodChoice::adversarial, trial);
    seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    const Interval found = answer.effects.empty() ? Interval() : answer.effects.front().bounds;
    const double range = trial.problem.limits(trial.problem.outcome).width();
    const double cut = std::max(found.low - sharp->low, sharp->high - found.high) / range;
    const double excess = std::max(sharp->low - found.low, found.high - sharp->high) / range;
    safe += cut <= 0.01 ? 1 : 0;
    tight += excess <= 0.02 ? 1 : 0;
    not_ok += answer.status == Status::ok ? 0 : 1;
    deepest_cut = std::max(deepest_cut, cut);
    if (cut > 0.01 || excess > 0.02 || answer.status != Status::ok) {
      std::println("seed {}: [{:.3f}, {:.3f}] for [{:.3f}, {:.3f}], status {}, {}",
                   static_cast<int>(seed), found.low, found.high, sharp->low, sharp->high,
                   static_cast<int>(answer.status), describe(trial.problem));
    }
  }
  std::println(
      "Of {} problems: {} cut at most 1% of the range, {} lie at most 2% outside, {} not ok.",
      problems, safe, tight, not_ok);
  std::println("Deepest cut {:.2f}%; {:.3f} CPU s a problem.", 100 * deepest_cut,
               seconds / problems);
}
