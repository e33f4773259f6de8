#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <tuple>

#include "csv_problem.h"
#include "failure.h"
#include "support/problems.h"

namespace acebound {
namespace {

using testing::csv_problem;
using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

auto refuses(const std::string& csv, std::initializer_list<std::string> parts,
             const ProblemOptions& options = {}, ErrorKind kind = ErrorKind::data) {
  return testing::fails([&] { std::ignore = csv_problem(csv, options); }, kind, parts);
}

/// Rows with x = `prefix`0, `prefix`1, ... and an alternating y.
std::string counting_rows(int rows, const std::string& prefix = "") {
  std::string csv = "x,y\n";
  for (int row = 0; row < rows; ++row) {
    csv += prefix + std::to_string(row) + "," + std::to_string(row % 2) + "\n";
  }
  return csv;
}

Problem with_outcome(Column outcome, ProblemOptions options = {}) {
  Table table = testing::make_table({{"x", {0, 1, 2}}});
  table.add(std::move(outcome));
  options.treatment = "x";
  options.outcome = "y";
  return build_problem(parse_graph("x -> y"), table, options);
}

Numbers outcomes(const Problem& problem) {
  return testing::by_first_variable(problem, problem.variable(1).values);
}

TEST(Typing, ten_distinct_numbers_are_ordinal_and_eleven_continuous) {
  EXPECT_EQ(csv_problem(counting_rows(10)).variable(0).type, VariableType::ordinal);
  EXPECT_EQ(csv_problem(counting_rows(11)).variable(0).type, VariableType::continuous);
  EXPECT_EQ(csv_problem(counting_rows(11), {.types = {{"x", VariableType::ordinal}}})
                .variable(0)
                .levels.size(),
            11);
  const Variable coded =
      csv_problem("x,y\n30,0\n4,1\n", {.types = {{"x", VariableType::categorical}}}).variable(0);
  EXPECT_EQ(coded.values, (Numbers{0, 1}));
  EXPECT_EQ(coded.labels, (Texts{"4", "30"}));
}

TEST(Typing, every_spelling_of_a_binary_column_gives_the_same_numbers) {
  for (const char* cells :
       {"1\n1,0\n2,1", "1.0\n1,-0.0\n2,1.00", "TRUE\n1,FALSE\n2,TRUE", "Yes\n1,no\n2,yes ",
        "ja\n1,nein\n2,ja", "exposed\n1,unexposed\n2,exposed"}) {
    EXPECT_EQ(outcomes(csv_problem(std::string("x,y\n0,") + cells)), (Numbers{1, 0, 1}));
  }
  const std::array<const char*, 3> text{"1", "0", "1"};
  EXPECT_EQ(outcomes(with_outcome(text_column("y", text))), (Numbers{1, 0, 1}));
  const Problem factor = with_outcome(factor_column("y", {0, 2, 0}, {"yes", "unused", "no"}));
  EXPECT_EQ(outcomes(factor), (Numbers{1, 0, 1}));
  EXPECT_EQ(factor.input.notes, Texts{"In y, \"yes\" counts as 1 and \"no\" as 0."});
}

TEST(Typing, a_placebo_comes_before_any_drug) {
  EXPECT_EQ(csv_problem("x,y\nplacebo,0\naspirin,1").variable(0).labels,
            (Texts{"placebo", "aspirin"}));
}

TEST(Typing, arms_that_are_both_untreated_stay_apart) {
  EXPECT_EQ(csv_problem("x,y\ncontrol,0\nplacebo,1\ntreated,1").variable(0).levels.size(), 3);
}

TEST(Typing, unordered_outcome_levels_are_never_scored) {
  const std::string csv = "x,y\n0,low\n1,mid\n2,high\n3,NA\n";
  EXPECT_TRUE(refuses(csv, {"\"high\", \"low\" and \"mid\"", "which level"}));
  EXPECT_TRUE(refuses(csv, {"order"}, {.types = {{"y", VariableType::ordinal}}}));
  EXPECT_TRUE(refuses(csv, {"\"top\" never occurs"}, {.outcome_level = "top"}));
  const Numbers counted = outcomes(csv_problem(csv, {.outcome_level = "mid"}));
  EXPECT_EQ(Numbers(counted.begin(), counted.end() - 1), (Numbers{0, 1, 0}));
  EXPECT_TRUE(std::isnan(counted.back()));
}

TEST(Typing, an_ordered_factor_is_scored_by_its_order_and_says_so) {
  Column column = factor_column("y", {2, 0, 1}, {"low", "mid", "high"});
  column.type = VariableType::ordinal;
  const Problem problem = with_outcome(column);
  EXPECT_EQ(outcomes(problem), (Numbers{2, 0, 1}));
  EXPECT_NE(problem.input.notes.at(0).find("\"high\" as 2"), std::string::npos);
}

TEST(Typing, a_stray_word_does_not_make_numbers_categorical) {
  EXPECT_TRUE(refuses("x,y\n0,1\n\noops,0\n1,1\n", {"\"x\"", "row 2 (line 4)", "\"oops\""}));
  EXPECT_TRUE(refuses("x,y\n0,1\n1,-Inf\n", {"\"y\"", "row 2", "-Inf"}));
  EXPECT_TRUE(testing::fails([] { with_outcome(numeric_column("y", {0, 1, infinity})); },
                             ErrorKind::data, {"\"y\"", "row 3", "infinite"}));
  const std::array<const char*, 3> text{"1.5", "?", "2"};
  EXPECT_TRUE(
      testing::fails([&] { with_outcome(text_column("y", text)); }, ErrorKind::data, {"row 2"}));
  EXPECT_EQ(csv_problem("x,y\n0,1\n3+,0\n1,1\n", {.types = {{"x", VariableType::categorical}}})
                .variable(0)
                .labels,
            (Texts{"0", "1", "3+"}));
  EXPECT_EQ(csv_problem("x,y\na,1\nb,0\n7,1\n").variable(0).labels, (Texts{"7", "a", "b"}));
}

TEST(Typing, degenerate_columns_are_refused_by_name) {
  EXPECT_TRUE(refuses("x,y\n", {"no rows"}));
  EXPECT_TRUE(refuses(counting_rows(50, "id"), {"\"x\"", "identifier"}));
  EXPECT_TRUE(refuses(counting_rows(1001, "id"), {"1000 levels"}, {}, ErrorKind::limit));
  EXPECT_TRUE(refuses("x,y\n1,0\n1,1\n", {"\"x\" is constant"}));
  EXPECT_TRUE(refuses("x,y\n0,0\n1,0\n", {"\"y\" is constant", "range(y, 0, 1)"}));
  EXPECT_TRUE(refuses("x,y\n0,1e300\n1,0\n", {"\"y\"", "larger units"}));
  EXPECT_TRUE(refuses("x,y\n0,1e-300\n1,0\n", {"\"y\"", "smaller units"}));
}

TEST(Typing, an_outcome_keeps_values_that_it_could_take_but_never_does) {
  EXPECT_EQ(csv_problem("x,y\n0,yes\n1,yes\n").variable(1).levels, (Numbers{0, 1}));
  EXPECT_EQ(csv_problem("x,y\n0,yes\n1,yes\n").variable(1).values, (Numbers{1, 1}));
  EXPECT_EQ(csv_problem("x,y\n0,2\n1,3\n", {.assumptions = {"range(y, 1, 5)"}}).variable(1).levels,
            (Numbers{1, 2, 3, 5}));
}

TEST(Missing, only_the_outcome_may_have_gaps_unless_rows_are_dropped) {
  const Problem kept = csv_problem("x,y,unused\n0,0,\n1,1,\n1,NA,\n1,.,\n1,,a\n");
  EXPECT_EQ(testing::by_first_variable(kept, kept.sample->counts), (Numbers{1, 1, 3}));
  EXPECT_TRUE(std::isnan(outcomes(kept)[2]));
  EXPECT_TRUE(kept.input.assumptions.empty());

  const std::string csv = "x,y\n0,0\n1,1\n.a,1\nNaN,1\n1,#N/A\n";
  EXPECT_TRUE(refuses(csv, {"\"x\" in 2 rows", "\"y\" in 1 row", "drop"}));
  const Problem dropped = csv_problem(csv, {.missing = MissingPolicy::drop});
  EXPECT_EQ(dropped.input.rows_used, 2);
  EXPECT_EQ(dropped.input.rows_dropped, 3);
  EXPECT_EQ(dropped.input.assumptions, Texts{"missing completely at random"});
  EXPECT_TRUE(refuses("x,y\n0,\n1,\n", {"\"y\" has no values"}));
}

TEST(Weights, counts_are_whole_and_weights_have_no_scale) {
  EXPECT_TRUE(refuses("x,y,n\n0,0,1\n1,1,2.5\n", {"row 2", "whole"}, {.counts = "n"}));
  EXPECT_TRUE(refuses("x,y,n\n0,0,1\n1,1,-2\n", {"row 2", "negative"}, {.weights = "n"}));
  EXPECT_TRUE(refuses("x,y,n\n0,0,0\n1,1,0\n", {"every count"}, {.counts = "n"}));
  EXPECT_TRUE(refuses("x,y,n\n0,0,1\n1,1,\n", {"\"n\" in 1 row"}, {.counts = "n"}));
  const Problem problem =
      csv_problem("x,y,w\n0,0,100\n0,0,300\n1,1,400\n2,1,0\n", {.weights = "w"});
  EXPECT_EQ(problem.sample->weights, (Numbers{0.125, 0.375, 0.5}));
  EXPECT_DOUBLE_EQ(problem.sample->effective_size(), 64.0 / 26);
}

TEST(Clusters, identifiers_of_any_form_stay_distinct) {
  const Problem problem =
      csv_problem("x,y,g\n0,0,12345678901234567891\n0,0,12345678901234567890\n1,1,7\n1,1,7\n",
                  {.cluster = "g"});
  EXPECT_EQ(problem.sample->counts, (Numbers{1, 1, 2}));
  EXPECT_EQ(problem.sample->clusters, (std::vector{0, 1, 2}));
  EXPECT_TRUE(refuses("x,y,g\n0,0,a\n1,1,a\n", {"one cluster"}, {.cluster = "g"}));
}

TEST(Sample, is_the_same_for_shuffled_rows_and_for_their_counts) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 50; ++trial) {
    std::string counted = "x,y,g,n\nx0,0,0,1\nx1,1,1,1\n";
    Texts rows{"x0,0,0\n", "x1,1,1\n"};
    for (int kind = 0; kind < 40; ++kind) {
      const std::string row = "x" + std::to_string(random() % 4) + "," +
                              std::to_string(random() % 14) + "," + std::to_string(random() % 3);
      const auto count = random() % 4;
      counted += row + "," + std::to_string(count) + "\n";
      rows.insert(rows.end(), count, row + "\n");
    }
    std::ranges::shuffle(rows, random);
    std::string listed = "x,y,g\n";
    for (const std::string& row : rows) {
      listed += row;
    }
    const auto contents = [](const Problem& problem) {
      return std::tuple(problem.variable(0).values, problem.variable(0).labels,
                        problem.variable(1).values, problem.variable(1).type,
                        problem.sample->counts, problem.sample->weights, problem.sample->clusters);
    };
    ASSERT_EQ(contents(csv_problem(counted, {.counts = "n", .cluster = "g"})),
              contents(csv_problem(listed, {.cluster = "g"})));
  }
}

}  // namespace
}  // namespace acebound
