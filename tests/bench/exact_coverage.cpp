// How often the exact route's 95% intervals cover, and how often it rejects a true graph.
// Usage: bench_exact_coverage [SAMPLES [PART_OF_A_DESIGN_NAME]]

#include <cstdio>
#include <print>
#include <string>
#include <vector>

#include "exact/exact.h"
#include "support/discrete_designs.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

constexpr double least_coverage = 0.935;
constexpr double most_false_alarms = 0.005;
constexpr int cluster_size = 10;

enum class Sampling : std::uint8_t {
  simple,
  small_strata,
  tiny_strata,
  rare_level,
  weighted,
  clustered,
  missing
};

struct Design {
  std::string name;
  DiscreteModel model;
  Sampling sampling = Sampling::simple;
  ModelQuery query{};
  std::vector<Assumption> assumptions{};
};

/// A binary instrument. Each row has the weights of the outcome types 00, 01, 10 and 11, for
/// never-takers, compliers and always-takers.
DiscreteModel binary_instrument(const std::vector<std::vector<double>>& weights) {
  DiscreteModel model = instrument_graph({});
  for (int takes = 0; takes < 3; ++takes) {
    for (int gets = 0; gets < 4; ++gets) {
      if (weights[takes][gets] > 0) {
        add_type(model, weights[takes][gets], {takes / 2, std::min(takes, 1)},
                 {gets / 2, gets % 2});
      }
    }
  }
  return model;
}

DiscreteModel random_model(Diagram diagram, int treatment) {
  DiscreteModel model{
      .diagram = std::move(diagram), .sizes = {}, .treatment = treatment, .units = {}};
  model.sizes.assign(model.diagram.size(), 2);
  model.outcome = model.diagram.size() - 1;
  ModelMaker(3).populate(model, true);
  return model;
}

Assumption assumed(AssumptionKind kind, int parent, int variable, double number = 1) {
  return {.kind = kind,
          .variable = variable,
          .parent = parent,
          .range = {},
          .number = number,
          .text = "it"};
}

std::vector<Design> designs() {
  const DiscreteModel strong =
      binary_instrument({{.1, .02, .03, .05}, {.15, .3, .05, .1}, {.04, .06, .02, .08}});
  // With no compliers, the formulas from the instrument's two arms tie.
  const DiscreteModel kink =
      binary_instrument({{.15, .1, .1, .15}, {0, 0, 0, 0}, {.15, .1, .1, .15}});
  const DiscreteModel one_sided =
      binary_instrument({{.002, 0, .002, .196}, {.002, .006, 0, .792}, {0, 0, 0, 0}});
  const DiscreteModel perfect = binary_instrument({{0, 0, 0, 0}, {.3, .3, .1, .3}, {0, 0, 0, 0}});
  const DiscreteModel edge = binary_instrument({{.2, .1, 0, 0}, {.1, 0, 0, .3}, {0, .1, .1, .1}});
  DiscreteModel direct = kink;
  direct.diagram.parents[3] = {0, 1, 2};
  for (Unit& unit : direct.units) {
    unit.responses[3] = {unit.responses[3][0], unit.responses[3][1], unit.responses[3][0],
                         unit.responses[3][1]};
  }
  DiscreteModel unconfounded = kink;
  unconfounded.diagram.hidden_causes.clear();
  const DiscreteModel double_bow =
      random_model({{"Z", "X", "Y"}, {{}, {0}, {1}}, {{0, 1}, {1, 2}}}, 1);
  const Assumption no_defiers = assumed(AssumptionKind::increasing, 1, 2);
  return {
      {"instrument", strong},
      {"kink", kink},
      {"3 levels each", instrument_model({3, 3, 3})},
      {"empty cells", one_sided},
      {"full compliance", perfect},
      {"binding inequalities", edge, Sampling::simple, {}, {no_defiers}},
      {"no defiers, no compliers", kink, Sampling::simple, {}, {no_defiers}},
      {"40 strata at a kink", kink, Sampling::small_strata},
      {"40 strata, full compliance", perfect, Sampling::small_strata},
      {"40 strata, identified", unconfounded, Sampling::small_strata},
      {"5 rows a stratum, kink", kink, Sampling::tiny_strata},
      {"5 rows a stratum, instrument", strong, Sampling::tiny_strata},
      {"a level seen once", instrument_model({3, 2, 2}), Sampling::rare_level},
      {"weights", kink, Sampling::weighted},
      {"clusters", kink, Sampling::clustered},
      {"missing outcomes", strong, Sampling::missing},
      {"att", strong, Sampling::simple, {.kind = QueryKind::att}},
      {"ratio", kink, Sampling::simple, {.kind = QueryKind::ratio}},
      {"late", strong, Sampling::simple, {.kind = QueryKind::late}, {no_defiers}},
      {"selection", kink, Sampling::simple, {}, {assumed(AssumptionKind::selection, -1, 2)}},
      {"monotone instrument at a tie",
       direct,
       Sampling::simple,
       {},
       {assumed(AssumptionKind::monotone_instrument, -1, 1)}},
      {"confounding", kink, Sampling::simple, {}, {assumed(AssumptionKind::confounding, -1, 2, 2)}},
      {"front door", random_model({{"X", "M", "Y"}, {{}, {0}, {1}}, {{0, 2}}}, 0)},
      {"double bow", double_bow},
      {"double bow, confounding",
       double_bow,
       Sampling::simple,
       {},
       {assumed(AssumptionKind::confounding, -1, 1, 3)}},
      {"napkin", random_model({{"W", "Z", "X", "Y"}, {{}, {0}, {1}, {2}}, {{0, 2}, {0, 3}}}, 2)},
      {"bilinear", random_model({{"Z", "X", "Y"}, {{}, {0}, {1}}, {{0, 1}, {0, 2}}}, 1)},
  };
}

/// The model that the analyst is given, and the law of the population.
std::pair<DiscreteModel, Law> population_of(const Design& design, int rows) {
  if (design.sampling == Sampling::small_strata || design.sampling == Sampling::tiny_strata) {
    return in_strata(design.model, design.sampling == Sampling::small_strata ? 40 : rows / 5);
  }
  Law law = design.model.law();
  if (design.sampling == Sampling::rare_level) {
    for (auto& [levels, share] : law) {
      share *= levels[1] == 2 ? 3.0 / rows : 1.5 * (1 - (1.0 / rows));
    }
  }
  return {design.model,
          design.sampling == Sampling::missing ? ModelMaker(5).with_missing(law, 3) : law};
}

/// Units with the outcome 1 are four times as likely to be drawn.
Problem weighted_sample(const DiscreteModel& model, Law law, int rows, ModelMaker& maker) {
  for (auto& [levels, share] : law) {
    share *= levels.back() == 1 ? 4 : 1;
  }
  Problem problem = problem_of(model, maker.draw(law, rows), rows);
  Sample sample = *problem.sample;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    sample.weights[row] /= sample.variables.back().values[row] == 1 ? 4 : 1;
  }
  const double total = std::accumulate(sample.weights.begin(), sample.weights.end(), 0.0);
  for (double& weight : sample.weights) {
    weight /= total;
  }
  problem.sample = std::make_shared<const Sample>(sample);
  return problem;
}

/// Half of each cluster are copies of one unit.
Problem clustered_sample(const DiscreteModel& model, const Law& law, int rows, ModelMaker& maker) {
  Law drawn;
  for (int cluster = 0; cluster < rows / cluster_size; ++cluster) {
    for (const int distinct : {1, cluster_size / 2}) {
      for (const auto& [levels, share] : maker.draw(law, distinct)) {
        Levels row = levels;
        row.push_back(cluster);
        drawn[row] += share * cluster_size / 2 / rows;
      }
    }
  }
  Problem problem = problem_of(model, drawn, rows);
  Sample sample = *problem.sample;
  for (const auto& cell : drawn) {
    sample.clusters.push_back(cell.first.back());
  }
  problem.sample = std::make_shared<const Sample>(sample);
  return problem;
}

Problem sample_of(const Design& design, const DiscreteModel& model, const Law& law, int rows,
                  int seed) {
  ModelMaker maker(seed);
  Problem problem = design.sampling == Sampling::weighted ? weighted_sample(model, law, rows, maker)
                    : design.sampling == Sampling::clustered
                        ? clustered_sample(model, law, rows, maker)
                        : problem_of(model, maker.draw(law, rows), rows);
  problem.assumptions.all = design.assumptions;
  problem.settings.time_limit = 0;
  return problem;
}

/// Coverage is that of the worse end of the population's bounds, where the effect may lie.
bool study(const Design& design, int rows, int samples) {
  const auto [model, law] = population_of(design, rows);
  Problem whole = problem_of(model, law);
  whole.assumptions.all = design.assumptions;
  whole.settings.time_limit = 2;
  Control control;
  const Effect truth =
      make_exact_route(whole)->answer(query_of(whole, design.query), control).effects.at(0);
  const Interval sharp = truth.attained.value_or(truth.bounds);
  double low = 0;
  double high = 0;
  double falsified = 0;
  std::vector<double> excess;
  for (int seed = 0; seed < samples; ++seed) {
    const Problem problem = sample_of(design, model, law, rows, seed);
    const Answer answer =
        make_exact_route(problem)->answer(query_of(problem, design.query), control);
    falsified += answer.status == Status::falsified ? 1 : 0;
    for (const Effect& effect : answer.effects) {
      const auto covers = [&](double end) {
        return effect.confidence.low <= end + 1e-9 && end <= effect.confidence.high + 1e-9;
      };
      low += covers(sharp.low) ? 1 : 0;
      high += covers(sharp.high) ? 1 : 0;
      excess.push_back(effect.confidence.width() - sharp.width());
    }
  }
  std::ranges::sort(excess);
  const double coverage = std::min(low, high) / samples;
  const bool met = coverage >= least_coverage && falsified <= most_false_alarms * samples;
  std::println("{:30} {:5} {:8.1f}% {:9.1f}% {:8.3f} {:8.3f}{}", design.name, rows, 100 * coverage,
               100 * falsified / samples, sharp.width(), excess.at(excess.size() / 2),
               met ? "" : "  missed");
  return met;
}

}  // namespace

int main(int count, char** arguments) {
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  const int samples = count > 1 ? std::stoi(arguments[1]) : 1000;
  std::println("{:30} {:>5} {:>9} {:>10} {:>8} {:>8}", "design", "rows", "coverage", "falsified",
               "width", "added");
  bool met = true;
  for (const Design& design : designs()) {
    if (count <= 2 || design.name.contains(arguments[2])) {
      for (const int rows : {200, 5000}) {
        met = study(design, rows, samples) && met;
      }
    }
  }
  return met ? 0 : 1;
}
