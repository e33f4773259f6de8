#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <functional>
#include <string>

#include "exact/exact.h"
#include "support/error.h"
#include "support/population_truths.h"
#include "unit/exact/brute_force.h"

namespace acebound::testing {
namespace {

constexpr double tolerance = 2e-5;

/// A model, assumptions that it obeys, and a query.
struct Trial {
  DiscreteModel model;
  Law law;
  std::vector<Assumption> assumptions;
  ModelQuery query;

  [[nodiscard]] std::string describe() const {
    std::string text = model.describe() + "; ";
    for (const Assumption& assumption : assumptions) {
      text += assumption.text + "; ";
    }
    return text + "kind and subgroup " +
           ::testing::PrintToString(std::array{static_cast<int>(query.kind), query.subgroup});
  }

  void assume(AssumptionKind kind, int parent, int variable, double number) {
    assumptions.push_back({.kind = kind,
                           .variable = variable,
                           .parent = parent,
                           .range = {},
                           .number = number,
                           .text = ::testing::PrintToString(
                               std::tuple(static_cast<int>(kind), parent, variable, number))});
  }

  void limit_edge(AssumptionKind kind, int parent, int child) {
    const int low =
        kind == AssumptionKind::increasing ? 0 : (kind == AssumptionKind::slope ? -1 : -9);
    const int high =
        kind == AssumptionKind::decreasing ? 0 : (kind == AssumptionKind::slope ? 1 : 9);
    for (Unit& unit : model.units) {
      limit_steps(model, parent, child, low, high, unit.responses[child]);
    }
    assume(kind, parent, child, 1);
    law = model.law();
  }
};

/// Gives a trial its assumptions or its query; false if this model cannot take them.
using Variation = std::function<bool(Trial&, ModelMaker&)>;

struct Tally {
  int answered = 0;
  int sharp = 0;
  int with_model = 0;  ///< of those that are not sharp
  int compared = 0;
  int narrowed = 0;
};

std::optional<Answer> answer_of(const Trial& trial, std::size_t assumptions) {
  Problem problem = problem_of(trial.model, trial.law);
  problem.assumptions.all.assign(trial.assumptions.begin(),
                                 trial.assumptions.begin() + assumptions);
  problem.settings.time_limit = 0.05;
  Control control;
  try {
    return make_exact_route(problem)->answer(query_of(problem, trial.query), control);
  } catch (const Error& error) {
    const std::string message = error.what();
    EXPECT_TRUE(error.kind() == ErrorKind::unsupported || message.contains("too large")) << message;
    return std::nullopt;
  }
}

void compare_with_brute_force(const Trial& trial, const Answer& answer, Tally& tally) {
  const auto program = BruteForce::make(trial.model, trial.law, trial.assumptions);
  if (!program) {
    return;
  }
  const Interval& bounds = answer.effects.front().bounds;
  const double below = program->least_excess(trial.query, 1, bounds.low);
  const double above = program->least_excess(trial.query, -1, bounds.high);
  EXPECT_GE(std::min(below, above), -tolerance) << "the bounds cut off a model";
  const int cells =
      std::accumulate(trial.model.sizes.begin(), trial.model.sizes.end(), 1, std::multiplies{});
  // The list keeps the other components' true equations, which only full data pin down.
  const bool alone =
      std::ssize(trial.model.diagram.component(
          trial.model.treatment, trial.model.diagram.variables())) == trial.model.diagram.size();
  const bool full = std::ssize(trial.law) == cells && trial.law == trial.model.law();
  if (!program->is_complete() || !(alone || full)) {
    return;
  }
  if (answer.guarantee == Guarantee::sharp) {
    EXPECT_LE(std::max(below, above), tolerance) << "bounds that are called sharp are not";
    ++tally.compared;
  } else if (const auto& attained = answer.effects.front().attained) {
    EXPECT_LE(std::max(program->least_excess(trial.query, 1, attained->low),
                       program->least_excess(trial.query, -1, attained->high)),
              tolerance)
        << "no model is as extreme as the best one found";
  }
}

void check(const Trial& trial, double truth, Tally& tally) {
  const std::optional<Answer> answer = answer_of(trial, trial.assumptions.size());
  if (!answer) {
    return;
  }
  ASSERT_EQ(answer->status, Status::ok) << answer->fit.constraint;
  const Effect& effect = answer->effects.front();
  EXPECT_LE(effect.bounds.low, truth + tolerance);
  EXPECT_GE(effect.bounds.high, truth - tolerance);
  EXPECT_LE(effect.confidence.low, effect.bounds.low);
  EXPECT_GE(effect.confidence.high, effect.bounds.high);
  ++tally.answered;
  tally.sharp += answer->guarantee == Guarantee::sharp ? 1 : 0;
  if (effect.attained) {
    ++tally.with_model;
    // A model beyond a bound would be reported at it.
    EXPECT_LT(effect.attained->width(), effect.bounds.width()) << "a model lies beyond the bounds";
  }
  compare_with_brute_force(trial, *answer, tally);

  const auto looser =
      trial.assumptions.empty() ? std::nullopt : answer_of(trial, trial.assumptions.size() - 1);
  if (looser && looser->status == Status::ok) {
    // A search that is cut short is judged by what it has found.
    const Interval& before = looser->effects.front().bounds;
    const Interval after = effect.attained.value_or(effect.bounds);
    if (answer->guarantee == Guarantee::sharp || effect.attained ||
        answer->explanation.starts_with("A linear")) {
      EXPECT_GE(after.low, before.low - tolerance);
      EXPECT_LE(after.high, before.high + tolerance);
    }
    tally.narrowed += effect.bounds.width() < before.width() - 1e-3 ? 1 : 0;
  }
}

/// ACEBOUND_TRIALS multiplies the number of trials.
Tally run_trials(int count, int most_variables, const Variation& vary) {
  const char* const scale = std::getenv("ACEBOUND_TRIALS");  // NOLINT(concurrency-mt-unsafe)
  count *= scale == nullptr ? 1 : std::stoi(scale);
  Tally tally;
  for (int seed = 0, made = 0; made < count; ++seed) {
    ModelMaker maker(seed);
    Trial trial;
    const int variables = 3 + maker.below(most_variables - 2);
    trial.model = maker.graph(variables, 1 + maker.below(3));
    maker.populate(trial.model, maker.below(3) > 0);
    trial.law = trial.model.law();
    trial.query.to = trial.model.sizes[trial.model.treatment] - 1;
    const auto truth = vary(trial, maker) ? true_effect(trial.model, trial.query) : std::nullopt;
    if (truth) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ": " + trial.describe());
      EXPECT_NO_THROW(check(trial, *truth, tally));
      ++made;
    }
  }
  std::cout << count << " trials: " << tally.answered << " answered, " << tally.sharp << " sharp, "
            << tally.with_model << " others with a model, " << tally.compared
            << " equal to brute force, " << tally.narrowed << " narrowed\n";
  EXPECT_GE(tally.answered, count / 2);
  return tally;
}

int pick(const VariableSet& set, ModelMaker& maker) {
  return set.empty() ? -1 : set[maker.below(static_cast<int>(set.size()))];
}

int pick_covariate(const DiscreteModel& model, ModelMaker& maker) {
  return pick(subtract(model.diagram.variables(), model.diagram.descendants({model.treatment})),
              maker);
}

bool limit_some_edge(Trial& trial, ModelMaker& maker) {
  const int child = pick(trial.model.diagram.ancestors({trial.model.outcome}), maker);
  const int parent = pick(trial.model.diagram.parents[child], maker);
  if (parent >= 0) {
    constexpr std::array kinds{AssumptionKind::increasing, AssumptionKind::decreasing,
                               AssumptionKind::slope};
    trial.limit_edge(kinds[maker.below(trial.model.sizes[child] > 2 ? 3 : 2)], parent, child);
  }
  return parent >= 0;
}

/// Replaces the graph by V0 -> V1 -> V2 with V1 <-> V2, and perhaps V0 -> V2.
void make_instrument(Trial& trial, ModelMaker& maker, bool direct_edge) {
  DiscreteModel& model = trial.model;
  model = maker.graph(3, 0, 0.3);
  model.diagram.parents = {{}, {0}, direct_edge ? VariableSet{0, 1} : VariableSet{1}};
  model.diagram.hidden_causes = {{1, 2}};
  model.treatment = 1;
  maker.populate(model, true);
  trial.law = model.law();
  trial.query.to = model.sizes[1] - 1;
}

TEST(RandomModels, BoundsHoldTheTrueEffectAndEqualBruteForce) {
  const Tally tally = run_trials(400, 6, [](Trial&, ModelMaker&) { return true; });
  EXPECT_GE(tally.compared, 50);
  EXPECT_GE(tally.sharp, 340);
}

TEST(RandomModels, SmallSamplesGetIntervalsThatCover) {
  constexpr int samples = 200;
  int covered = 0;
  int falsified = 0;
  for (int seed = 0; seed < samples; ++seed) {
    ModelMaker maker(5000 + seed);
    Trial trial;
    const int variables = 3 + maker.below(3);
    trial.model = maker.graph(variables, 1 + maker.below(2));
    maker.populate(trial.model, maker.below(3) > 0);
    if (seed % 3 == 0) {
      limit_some_edge(trial, maker);
    }
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + trial.describe());
    const int rows = seed % 2 == 0 ? 60 : 2000;
    Problem problem = problem_of(trial.model, maker.draw(trial.model.law(), rows), rows);
    problem.assumptions.all = trial.assumptions;
    problem.settings.time_limit = 0;
    Control control;
    Answer answer;
    EXPECT_NO_THROW(answer =
                        make_exact_route(problem)->answer(query_of(problem, trial.query), control));
    falsified += answer.status == Status::falsified ? 1 : 0;
    const double truth = *true_effect(trial.model, trial.query);
    for (const Effect& effect : answer.effects) {
      EXPECT_TRUE(std::ranges::is_sorted(std::array{effect.confidence.low, effect.bounds.low,
                                                    effect.bounds.high, effect.confidence.high}));
      EXPECT_TRUE(effect.confidence.is_finite());
      covered +=
          effect.confidence.low <= truth + 1e-9 && truth <= effect.confidence.high + 1e-9 ? 1 : 0;
    }
  }
  std::cout << covered << " of " << samples << " covered, " << falsified << " falsified\n";
  EXPECT_GE(covered, 0.935 * samples);
  EXPECT_LE(falsified, 1);
}

TEST(RandomModels, EveryQueryHoldsAlsoInASubgroup) {
  const Tally tally = run_trials(200, 5, [](Trial& trial, ModelMaker& maker) {
    trial.query.kind = static_cast<QueryKind>(maker.below(4));
    trial.query.subgroup = maker.below(2) == 0 ? pick_covariate(trial.model, maker) : -1;
    return true;
  });
  EXPECT_GE(tally.compared, 30);
}

TEST(RandomModels, ALimitOnAnEdgeNeverWidens) {
  const Tally tally = run_trials(200, 5, limit_some_edge);
  EXPECT_GE(tally.compared, 15);
  EXPECT_GE(tally.narrowed, 15);
}

TEST(RandomModels, MissingOutcomesAreBounded) {
  const Tally tally = run_trials(120, 5, [](Trial& trial, ModelMaker& maker) {
    trial.law = maker.with_missing(trial.law, trial.model.outcome);
    return true;
  });
  EXPECT_GE(tally.compared, 5);
}

TEST(RandomModels, MonotoneSelectionNeverWidens) {
  const Tally tally = run_trials(80, 4, [](Trial& trial, ModelMaker& maker) {
    const double sign = maker.below(2) == 0 ? 1 : -1;
    trial.query.kind = static_cast<QueryKind>(maker.below(4));
    trial.assume(AssumptionKind::selection, -1, trial.model.treatment, sign);
    return is_ordered(trial.model, trial.model.treatment, sign);
  });
  EXPECT_GE(tally.compared, 10);
  EXPECT_GE(tally.narrowed, 10);
}

TEST(RandomModels, AMonotoneInstrumentNeverWidens) {
  const Tally tally = run_trials(80, 4, [](Trial& trial, ModelMaker& maker) {
    if (maker.below(2) == 0) {
      make_instrument(trial, maker, true);
    }
    const int instrument = pick_covariate(trial.model, maker);
    trial.assume(AssumptionKind::monotone_instrument, -1, instrument, 1);
    return instrument >= 0 && is_ordered(trial.model, instrument, 1);
  });
  EXPECT_GE(tally.compared, 10);
  EXPECT_GE(tally.narrowed, 5);
}

TEST(RandomModels, LimitedConfoundingNeverWidens) {
  const Tally tally = run_trials(120, 4, [](Trial& trial, ModelMaker& maker) {
    if (maker.below(3) == 0) {
      make_instrument(trial, maker, false);
    }
    if (trial.model.sizes[trial.model.treatment] != 2 ||
        (maker.below(3) == 0 && !limit_some_edge(trial, maker))) {
      return false;
    }
    const double factor = true_confounding(trial.model, trial.model.treatment);
    trial.assume(AssumptionKind::confounding, -1, trial.model.treatment, factor);
    return std::isfinite(factor);
  });
  EXPECT_GE(tally.compared, 20);
  EXPECT_GE(tally.narrowed, 10);
}

TEST(RandomModels, LimitedConfoundingHoldsWithAConfoundedInstrumentOrOnAMediator) {
  const Tally tally = run_trials(60, 4, [](Trial& trial, ModelMaker& maker) {
    const Diagram& diagram = trial.model.diagram;
    const int limited = pick(diagram.component(trial.model.treatment, diagram.variables()), maker);
    const VariableSet partners = diagram.component(limited, diagram.ancestors({limited}));
    if (trial.model.sizes[limited] != 2 || partners.size() == 1) {
      return false;
    }
    const double factor = true_confounding(trial.model, limited);
    trial.assume(AssumptionKind::confounding, -1, limited, factor);
    return std::isfinite(factor);
  });
  EXPECT_GE(tally.sharp + tally.with_model, 40);
  EXPECT_GE(tally.narrowed, 5);
}

TEST(RandomModels, AssumptionsAndQueriesCombine) {
  const Tally tally = run_trials(100, 4, [](Trial& trial, ModelMaker& maker) {
    make_instrument(trial, maker, maker.below(2) == 0);
    DiscreteModel& model = trial.model;
    if (maker.below(3) == 0) {
      model.diagram.hidden_causes = {{0, 1}, {1, 2}};
      maker.populate(model, true);
    }
    trial.limit_edge(AssumptionKind::increasing, 0, 1);
    if (model.diagram.parents[2].size() > 1) {
      trial.limit_edge(AssumptionKind::increasing, 0, 2);
    }
    if (maker.below(2) == 0) {
      trial.limit_edge(AssumptionKind::increasing, 1, 2);
    }
    if (maker.below(3) == 0) {
      trial.law = maker.with_missing(trial.law, model.outcome);
    }
    trial.query.kind = static_cast<QueryKind>(maker.below(5));
    trial.query.instrument = 0;
    if (is_ordered(trial.model, 1, 1)) {
      trial.assume(AssumptionKind::selection, -1, 1, 1);
    }
    if (model.sizes[1] == 2 && std::isfinite(true_confounding(trial.model, 1))) {
      trial.assume(AssumptionKind::confounding, -1, 1, true_confounding(trial.model, 1));
    }
    return true;
  });
  EXPECT_GE(tally.compared, 20);
}

TEST(RandomModels, AnImperfectInstrumentNeverWidens) {
  const Tally tally = run_trials(60, 3, [](Trial& trial, ModelMaker& maker) {
    make_instrument(trial, maker, true);
    trial.limit_edge(maker.below(2) == 0 ? AssumptionKind::slope : AssumptionKind::increasing, 0,
                     2);
    return true;
  });
  EXPECT_GE(tally.compared, 15);
  EXPECT_GE(tally.narrowed, 5);
}

TEST(RandomModels, TheComplierEffectIsBounded) {
  const Tally tally = run_trials(120, 4, [](Trial& trial, ModelMaker& maker) {
    if (maker.below(2) == 0) {
      make_instrument(trial, maker, false);
    }
    const VariableSet& parents = trial.model.diagram.parents[trial.model.treatment];
    trial.query.kind = QueryKind::late;
    trial.query.instrument = pick(parents, maker);
    if (parents.size() == 1 && maker.below(2) == 0) {
      trial.limit_edge(AssumptionKind::increasing, parents.front(), trial.model.treatment);
    }
    return parents.size() == 1;
  });
  EXPECT_GE(tally.compared, 20);
}

}  // namespace
}  // namespace acebound::testing
