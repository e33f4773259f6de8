#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "exact/exact.h"
#include "support/discrete_designs.h"
#include "support/error.h"
#include "support/problems.h"

namespace acebound::testing {
namespace {

const char* const bow = "X -> Y; X <-> Y";
const char* const instrument = "Z -> X -> Y; X <-> Y";

/// Binary columns with one count for each joint value, the last column varying fastest.
NamedColumns binary_table(const std::string& names, const std::vector<double>& counts) {
  NamedColumns columns;
  for (std::size_t position = 0; position < names.size(); ++position) {
    std::vector<double> values(counts.size());
    for (std::size_t row = 0; row < counts.size(); ++row) {
      values[row] = static_cast<double>((row >> (names.size() - 1 - position)) & 1U);
    }
    columns.emplace_back(names.substr(position, 1), values);
  }
  columns.emplace_back("count", counts);
  return columns;
}

Answer answer_of(const Problem& problem, const QueryOptions& options = {}) {
  Control control;
  return make_exact_route(problem)->answer(build_query(problem, options), control);
}

Answer answer_of(const std::string& graph, const NamedColumns& columns,
                 const std::vector<std::string>& assumptions = {},
                 QueryKind kind = QueryKind::ace) {
  QueryOptions options;
  options.kind = kind;
  return answer_of(make_problem(graph, columns, "X", "Y", assumptions), options);
}

void expect_bounds(const Answer& answer, double low, double high, double tolerance = 1e-7) {
  ASSERT_EQ(answer.status, Status::ok) << answer.fit.constraint;
  EXPECT_NEAR(answer.effects.at(0).bounds.low, low, tolerance);
  EXPECT_NEAR(answer.effects.at(0).bounds.high, high, tolerance);
}

void expect_falsified(const Answer& answer, const std::string& constraint) {
  EXPECT_EQ(answer.status, Status::falsified);
  EXPECT_TRUE(answer.effects.empty());
  EXPECT_NE(answer.fit.constraint.find(constraint), std::string::npos) << answer.fit.constraint;
}

template <typename Call>
void expect_refusal(const Call& call, ErrorKind kind, const std::string& words) {
  try {
    call();
    ADD_FAILURE() << "no error with: " << words;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind);
    EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
  }
}

TEST(ExactRoute, GivesManskisBoundsForEachQuery) {
  const NamedColumns table = binary_table("XY", {40, 10, 20, 30});
  expect_bounds(answer_of(bow, table), -0.3, 0.7);
  expect_bounds(answer_of(bow, table, {}, QueryKind::att), -0.4, 0.6);
  expect_bounds(answer_of(bow, table, {}, QueryKind::ratio), 0.5, 8);
  expect_bounds(answer_of(bow, table, {"increasing(X -> Y)"}), 0, 0.7);
  expect_bounds(answer_of(bow, table, {"selection(X, positive)"}), -0.3, 0.4);
  expect_bounds(answer_of("X -> Y", table), 0.4, 0.4);
}

TEST(ExactRoute, AnswersInTheOutcomesOwnUnits) {
  NamedColumns table = binary_table("XY", {40, 10, 20, 30});
  const Effect plain = answer_of(bow, table, {}, QueryKind::att).effects.at(0);
  for (double& value : table[1].second) {
    value = 5000 + (1e-3 * value);
  }
  const Effect scaled = answer_of(bow, table, {}, QueryKind::att).effects.at(0);
  EXPECT_NEAR(scaled.bounds.low, 1e-3 * plain.bounds.low, 1e-10);
  EXPECT_NEAR(scaled.confidence.high, 1e-3 * plain.confidence.high, 1e-9);
}

TEST(ExactRoute, ConfoundingRunsFromThePointToManskisBounds) {
  const NamedColumns table = binary_table("XY", {40, 10, 20, 30});
  expect_bounds(answer_of(bow, table, {"confounding(X, 1)"}), 0.4, 0.4);
  expect_bounds(answer_of(bow, table, {"confounding(X, 1e6)"}), -0.3, 0.7, 1e-5);
}

TEST(ExactRoute, AnArmWithNoTreatedUnitsKeepsTheIntervalTightUnderLimitedConfounding) {
  const NamedColumns table = binary_table("ZXY", {70, 11500, 0, 0, 30, 2400, 10, 9700});
  const Interval free = answer_of(instrument, table).effects.at(0).confidence;
  for (const char* const limit :
       {"confounding(X, 4)", "confounding(X, 8)", "confounding(X, 100)"}) {
    const Interval limited = answer_of(instrument, table, {limit}).effects.at(0).confidence;
    EXPECT_GT(limited.low, free.low - 0.005) << limit;
    EXPECT_LT(limited.high, free.high + 0.005) << limit;
  }
}

TEST(ExactRoute, NamesTheBrokenInstrumentalInequality) {
  expect_falsified(
      answer_of(instrument,
                {{"Z", {0, 1, 1}}, {"X", {0, 0, 1}}, {"Y", {0, 1, 1}}, {"count", {50, 50, 1}}}),
      "P(X = 0, Y = 0 | Z = 0) + P(X = 0, Y = 1 | Z = 1) <= 1");
}

TEST(ExactRoute, NamesBrokenAssumptionsAndIndependences) {
  const NamedColumns defiers = binary_table("ZXY", {100, 100, 400, 400, 400, 400, 100, 100});
  expect_falsified(answer_of(instrument, defiers, {"increasing(Z -> X)"}), "increasing(Z -> X)");
  const NamedColumns leaky = binary_table("ZXY", {400, 100, 400, 100, 100, 400, 100, 400});
  expect_falsified(answer_of("Z -> X -> Y", leaky), "the independence of Y from Z given X");
  expect_falsified(
      answer_of("Z -> X -> Y; Z -> Y; X <-> Y", binary_table("ZXY", {5, 900, 5, 90, 900, 5, 90, 5}),
                {"monotone_instrument(Z)"}),
      "monotone_instrument(Z)");
}

TEST(ExactRoute, NoiseGetsTheNearestModelAndMoreDataDoNot) {
  std::vector<double> counts{122, 20, 38, 20, 20, 80, 40, 60};
  const Answer noisy = answer_of(instrument, binary_table("ZXY", counts));
  ASSERT_EQ(noisy.status, Status::ok);
  EXPECT_GT(noisy.fit.p_value, 0.5);
  EXPECT_LT(noisy.fit.p_value, 1);
  // The most likely model moves 0.61 and 0.40 to 0.605 and 0.395.
  const double statistic =
      400 * ((0.61 * std::log(0.61 / 0.605)) + (0.39 * std::log(0.39 / 0.395)) +
             (0.4 * std::log(0.4 / 0.395)) + (0.6 * std::log(0.6 / 0.605)));
  EXPECT_NEAR(noisy.fit.statistic, statistic, 1e-5);
  for (double& count : counts) {
    count *= 1000;
  }
  EXPECT_EQ(answer_of(instrument, binary_table("ZXY", counts)).status, Status::falsified);
}

TEST(ExactRoute, DependentCovariatesDoNotBlockTheAnswer) {
  const NamedColumns table =
      binary_table("ABXY", {400, 100, 200, 300, 4, 1, 2, 3, 4, 1, 2, 3, 400, 100, 200, 300});
  expect_bounds(answer_of("{A B} -> {X Y}; X -> Y; X <-> Y", table), -0.3, 0.7);
}

TEST(ExactRoute, AnEmptyCellOpensAnIdentifiedEffect) {
  const NamedColumns table = binary_table("CXY", {40, 10, 20, 30, 75, 25, 0, 0});
  const std::string graph = "C -> {X Y}; X -> Y";
  const Answer open = answer_of(graph, table);
  expect_bounds(open, 0.075, 0.575);
  EXPECT_EQ(open.guarantee, Guarantee::sharp);
  expect_bounds(answer_of(graph, table, {"increasing(X -> Y)"}), 0.2, 0.575);
}

TEST(ExactRoute, MissingOutcomesTakeTheirWorstCase) {
  const double gap = std::nan("");
  expect_bounds(answer_of("X -> Y", {{"X", {0, 0, 0, 1, 1, 1}},
                                     {"Y", {0, 1, gap, 0, 1, gap}},
                                     {"count", {60, 30, 10, 30, 50, 20}}}),
                0.1, 0.4);
}

TEST(ExactRoute, ALevelSeenOnceLeavesAWideInterval) {
  const Answer answer = answer_of(instrument, {{"Z", {0, 0, 0, 0, 1}},
                                               {"X", {0, 0, 1, 1, 1}},
                                               {"Y", {0, 1, 0, 1, 1}},
                                               {"count", {15, 10, 6, 8, 1}}});
  ASSERT_EQ(answer.status, Status::ok);
  EXPECT_LT(answer.effects[0].confidence.low, -16.0 / 39);
  EXPECT_GT(answer.effects[0].confidence.high, 23.0 / 39);
  EXPECT_TRUE(answer.effects[0].confidence.is_finite());
}

TEST(ExactRoute, IntervalsCoverWhereSmallStrataBiasTheBoundsInwards) {
  DiscreteModel useless = instrument_graph({});
  for (int type = 0; type < 8; ++type) {
    add_type(useless, 0.125, {type / 4, type / 4}, {(type / 2) % 2, type % 2});
  }
  const auto [model, law] = in_strata(useless, 200);
  const Answer answer = answer_of(problem_of(model, ModelMaker(1).draw(law, 4000), 4000));
  ASSERT_EQ(answer.status, Status::ok);
  const Effect& effect = answer.effects[0];
  EXPECT_LT(effect.bounds.width(), 0.8);
  EXPECT_LT(effect.confidence.low, -0.5);
  EXPECT_GT(effect.confidence.high, 0.5);
  EXPECT_LT(effect.confidence.width(), 1.15);
  EXPECT_NE(answer.notes.at(0).find("lean inwards"), std::string::npos);
}

TEST(ExactRoute, ABilinearGapLiesBetweenAProofAndAModel) {
  Problem problem = make_problem("X -> M -> Y; X <-> M; X <-> Y",
                                 binary_table("XMY", {30, 10, 5, 15, 8, 12, 6, 14}), "X", "Y");
  problem.settings.time_limit = 0;
  const Answer answer = answer_of(problem);
  const Effect& effect = answer.effects.at(0);
  ASSERT_EQ(answer.guarantee, Guarantee::valid);
  ASSERT_TRUE(effect.attained);
  EXPECT_LE(effect.bounds.low, effect.attained->low);
  EXPECT_GE(effect.bounds.high, effect.attained->high);
  problem.diagram = problem.diagram.with_merged_causes();
  EXPECT_GT(answer_of(problem).effects.at(0).bounds.width(), effect.bounds.width() + 0.05);
}

/// A sample of a random model of a graph whose variables are named in causal order.
struct Drawn {
  DiscreteModel model;
  Problem problem;

  Drawn(const std::string& graph, std::vector<int> sizes, int treatment, int rows, int seed) {
    model.diagram = parse_graph(graph).diagram();
    model.sizes = std::move(sizes);
    model.treatment = treatment;
    model.outcome = model.diagram.size() - 1;
    ModelMaker maker(seed);
    maker.populate(model, true);
    problem = rows > 0 ? problem_of(model, maker.draw(model.law(), rows), rows)
                       : problem_of(model, model.law());
  }

  [[nodiscard]] Answer answer() const {
    Control control;
    return make_exact_route(problem)->answer(query_of(problem, {}), control);
  }
};

TEST(ExactRoute, AChainOfProxiesServesAsOneJointInstrument) {
  int narrowed = 0;
  for (int seed = 0; seed < 10; ++seed) {
    Drawn drawn("V1 -> X -> Y; V0 <-> V1; V0 <-> X; X <-> Y", {2, 2, 2, 2}, 2, 0, seed);
    const Interval proxies = drawn.answer().effects.at(0).bounds;
    drawn.problem.diagram = parse_graph("V0 -> X; V1 -> X -> Y; X <-> Y").diagram();
    const Interval joint = drawn.answer().effects.at(0).bounds;
    EXPECT_GE(proxies.low, joint.low - 1e-6);
    EXPECT_LE(proxies.high, joint.high + 1e-6);
    EXPECT_LE(proxies.low, *true_effect(drawn.model, {}) + 1e-6);
    EXPECT_GE(proxies.high, *true_effect(drawn.model, {}) - 1e-6);
    drawn.problem.diagram = parse_graph("V0; V1 -> X -> Y; X <-> Y").diagram();
    narrowed += drawn.answer().effects.at(0).bounds.width() > proxies.width() + 1e-3 ? 1 : 0;
  }
  EXPECT_GE(narrowed, 5);
}

TEST(ExactRoute, WithNoTimeALargeBilinearProgramGivesValidBounds) {
  Drawn drawn(
      "A -> B -> C -> D -> E -> F; A -> F; C -> F; A <-> E; B <-> C; "
      "C <-> D; D <-> E",
      {2, 3, 2, 2, 2, 2}, 1, 3000, 1);
  drawn.problem.settings.time_limit = 0;
  const Answer answer = drawn.answer();
  ASSERT_EQ(answer.status, Status::ok);
  EXPECT_EQ(answer.guarantee, Guarantee::valid);
  EXPECT_NE(answer.notes.back().find("test of the graph left out"), std::string::npos);
  EXPECT_LE(answer.effects.at(0).bounds.low, *true_effect(drawn.model, {}));
  EXPECT_GE(answer.effects.at(0).bounds.high, *true_effect(drawn.model, {}));
}

TEST(ExactRoute, LimitedConfoundingHardlyWidensTheIntervalWhereTreatmentIsRare) {
  for (const double treated : {6, 12, 20, 40}) {
    const NamedColumns table = binary_table("ZXY", {70, 11500, 1, treated, 30, 2400, 10, 9700});
    const Interval free = answer_of(instrument, table).effects.at(0).confidence;
    const Interval limited =
        answer_of(instrument, table, {"confounding(X, 50)"}).effects.at(0).confidence;
    EXPECT_GT(limited.low, free.low - 0.005) << treated;
    EXPECT_LT(limited.high, free.high + 0.005) << treated;
  }
}

TEST(ExactRoute, AnUnusedAssumptionOnAMediatorIsNamed) {
  const Answer answer = answer_of("U [latent]; X -> M -> Y; X -> Y; U -> {X M Y}",
                                  binary_table("XMY", {30, 10, 5, 15, 8, 12, 6, 14}),
                                  {"confounding(X, 2)", "confounding(M, 1)"});
  EXPECT_EQ(answer.guarantee, Guarantee::valid);
  EXPECT_NE(answer.notes.at(0).find("confounding(M, 1) was not used"), std::string::npos);
}

TEST(ExactRoute, AModelProvesBoundsSharpWhereHiddenCausesDoNotNest) {
  Problem problem =
      make_problem("A [latent]; B [latent]; C [latent]; X -> Y; A -> {W X}; B -> {W Y}; C -> {X Y}",
                   binary_table("WXY", {15, 10, 10, 15, 14, 9, 12, 15}), "X", "Y");
  const Answer answer = answer_of(problem);
  expect_bounds(answer, -0.41, 0.59);
  EXPECT_EQ(answer.guarantee, Guarantee::sharp);
  problem.settings.time_limit = 0;
  EXPECT_EQ(answer_of(problem).guarantee, Guarantee::valid);
}

TEST(ExactRoute, ACovariateSettingThatNeverOccursIsTakenAtItsWorst) {
  // The graph gives A = 1 with W = 1 a sixteenth of the units, but no row shows their V.
  const std::string graph = "{A W} -> V -> Y; X -> Y; W <-> X; X <-> Y";
  const NamedColumns table =
      binary_table("AWVXY", {1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0,
                             1, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  // Y is V in every row, so a treated unit's Y under treatment is its V.
  expect_bounds(answer_of(graph, table, {}, QueryKind::mean), 9.0 / 64, 43.0 / 64);
  const Effect treated = answer_of(graph, table, {}, QueryKind::att).effects.at(0);
  EXPECT_LE(treated.bounds.low, -23.0 / 32);
  EXPECT_GE(treated.bounds.high, 11.0 / 32);
  EXPECT_NEAR(treated.attained.value().low, -23.0 / 32, 1e-5);
  EXPECT_NEAR(treated.attained.value().high, 11.0 / 32, 1e-5);
}

TEST(ExactRoute, ASparseTableGetsAtLeastManskisInterval) {
  Drawn drawn("A -> B -> C -> D -> X -> Y; {A B C} -> {X Y}; A <-> D; D <-> X; X <-> Y",
              {3, 3, 2, 2, 2, 2}, 4, 100, 1);
  drawn.problem.settings.time_limit = 0;
  const Effect effect = drawn.answer().effects.at(0);
  EXPECT_LT(effect.confidence.width(), 1.35);
  EXPECT_LT(effect.confidence.low, *true_effect(drawn.model, {}));
  EXPECT_GT(effect.confidence.high, *true_effect(drawn.model, {}));
}

TEST(ExactRoute, AnAssumptionHardlyWidensTheIntervalOfAQuotient) {
  const NamedColumns table = binary_table("ZXY", {70, 1150, 6, 20, 30, 240, 10, 970});
  for (const QueryKind kind : {QueryKind::ratio, QueryKind::late}) {
    const Interval free = answer_of(instrument, table, {}, kind).effects.at(0).confidence;
    const Interval limited =
        answer_of(instrument, table, {"confounding(X, 50)"}, kind).effects.at(0).confidence;
    EXPECT_LT(limited.width(), 1.25 * free.width());
  }
}

TEST(ExactRoute, ConfoundingCombinesWithAConfoundedInstrument) {
  const NamedColumns table = binary_table("ZXY", {400, 100, 200, 300, 160, 40, 320, 480});
  const std::string graph = "Z -> X -> Y; Z <-> X; X <-> Y";
  expect_bounds(answer_of(graph, table, {"confounding(X, 1)"}), 0.4, 0.4, 1e-6);
  const Interval free = answer_of(graph, table).effects.at(0).bounds;
  expect_bounds(answer_of(graph, table, {"confounding(X, 1e6)"}), free.low, free.high, 1e-4);
}

TEST(ExactRoute, AProgramTooLargeForTheTimeLimitIsRefusedWithTheReason) {
  const auto [model, law] = in_strata(instrument_model({5, 5, 5}), 300);
  Problem problem = problem_of(model, law);
  problem.settings.time_limit = 1;
  Control control;
  expect_refusal([&] { static_cast<void>(exact_bounds(problem, query_of(problem, {}), control)); },
                 ErrorKind::limit, "time limit of 1 ");
}

TEST(ExactRoute, RefusesByName) {
  const NamedColumns table = binary_table("XY", {40, 0, 20, 30});
  expect_refusal([&] { answer_of(bow, table, {}, QueryKind::ratio); }, ErrorKind::unsupported,
                 "denominator");
  expect_refusal([&] { answer_of(bow, table, {}, QueryKind::late); }, ErrorKind::unsupported,
                 "instrument");
  const DiscreteModel large = instrument_model({9, 9, 9});
  const Problem problem = problem_of(large, large.law());
  Control control;
  expect_refusal([&] { static_cast<void>(exact_bounds(problem, query_of(problem, {}), control)); },
                 ErrorKind::limit, "too large");
}

TEST(ExactRoute, StopsWhenCancelled) {
  const Problem problem = make_problem(bow, binary_table("XY", {40, 10, 20, 30}), "X", "Y");
  Control control(1, [](double) { return true; });
  expect_refusal(
      [&] {
        static_cast<void>(make_exact_route(problem)->answer(build_query(problem, {}), control));
      },
      ErrorKind::cancelled, "cancelled");
}

}  // namespace
}  // namespace acebound::testing
