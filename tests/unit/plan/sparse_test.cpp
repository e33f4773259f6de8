#include <gtest/gtest.h>

#include "exact/exact.h"
#include "plan/fit.h"
#include "support/designs.h"

namespace acebound::testing {
namespace {

/// A trial with binary covariates in which a share of the units comply, and the rest always or
/// never take the treatment. With 60% compliers the sharp bounds are [0.04, 0.44].
Problem trial(int covariates, int rows, double compliers, std::uint64_t seed,
              const std::vector<std::string>& assumptions = {}, double direct_effect = 0) {
  Design design;
  design.graph = "Z -> X -> Y; X <-> Y";
  for (int index = 0; index < covariates; ++index) {
    design.names.push_back("C" + std::to_string(index));
    design.graph += "; " + design.names.back() + " -> {X Y}";
  }
  design.names.insert(design.names.end(), {"Z", "X", "Y"});
  design.draw = [=](Dice& dice) {
    Row row(covariates);
    std::ranges::generate(row, [&] { return dice.coin(0.5); });
    const double z = dice.coin(0.5);
    const double x = dice.coin(compliers) > 0 ? z : dice.coin(0.5);
    const double y = dice.coin(0.3 + (0.3 * x) + (0.1 * row.front()) + (direct_effect * (z - 0.5)));
    row.insert(row.end(), {z, x, y});
    return row;
  };
  return make_problem(design.graph, design.columns(rows, seed), "X", "Y", assumptions);
}

Answer answer_of(const Problem& problem, QueryKind kind = QueryKind::ace) {
  QueryOptions options;
  options.kind = kind;
  Control control;
  return Fit(problem, control).answer(build_query(problem, options), control);
}

Status exact_status(const Problem& problem) {
  Control control;
  return make_exact_route(problem)->answer(build_query(problem, {}), control).status;
}

TEST(SparseTables, WellFilledStrataGetTheExactProgram) {
  EXPECT_EQ(answer_of(trial(4, 8000, 0.6, 1)).method, Method::exact);
}

TEST(SparseTables, ThinStrataNeitherNarrowTheBoundsNorLoseTheInstrument) {
  for (const int covariates : {10, 20}) {
    const Answer answer = answer_of(trial(covariates, 8000, 0.6, 1));
    ASSERT_EQ(answer.status, Status::ok);
    EXPECT_NEAR(answer.effects.at(0).bounds.low, 0.04, 0.025);
    EXPECT_NEAR(answer.effects.at(0).bounds.high, 0.44, 0.025);
    EXPECT_NEAR(answer.effects.at(0).bounds.width(), 0.4, 0.025);
  }
}

TEST(SparseTables, TheComplierEffectStaysAPoint) {
  const Answer answer = answer_of(trial(20, 8000, 0.6, 1, {"increasing(Z -> X)"}), QueryKind::late);
  ASSERT_EQ(answer.status, Status::ok);
  EXPECT_EQ(answer.effects.at(0).bounds.width(), 0);
  EXPECT_NEAR(answer.effects.at(0).bounds.low, 0.3, 0.05);
}

TEST(SparseTables, ManyTinyStrataDoNotFalsifyATrueGraph) {
  EXPECT_EQ(exact_status(trial(13, 16000, 0, 1)), Status::ok);
  EXPECT_EQ(exact_status(trial(11, 8000, 0, 2, {"increasing(Z -> X)"})), Status::ok);
}

TEST(SparseTables, AMisfitInEveryStratumIsStillFound) {
  EXPECT_EQ(exact_status(trial(6, 8000, 0, 1, {"increasing(Z -> X)"}, 0.4)), Status::falsified);
}

}  // namespace
}  // namespace acebound::testing
