#include <tuple>

#include "csv_problem.h"
#include "failure.h"

namespace acebound {
namespace {

using testing::csv_problem;
using Numbers = std::vector<double>;

auto refuses(const Problem& problem, const QueryOptions& options,
             std::initializer_list<std::string> parts, ErrorKind kind = ErrorKind::argument) {
  return testing::fails([&] { std::ignore = build_query(problem, options); }, kind, parts);
}

TEST(Query, a_binary_treatment_needs_no_values) {
  const Problem problem = csv_problem("x,y\n5,0\n2,1\n");
  EXPECT_EQ(build_query(problem, {}).from, 2);
  EXPECT_EQ(build_query(problem, {}).to, Numbers{5});
  EXPECT_EQ(build_query(problem, {.to = {2.0}}).from, 5);
  EXPECT_EQ(build_query(problem, {.from = "5.0"}).to, Numbers{2});
  EXPECT_EQ(build_query(problem, {.kind = QueryKind::mean}).to, (Numbers{2, 5}));
  EXPECT_TRUE(refuses(problem, {.from = 0.0, .to = {1.0}}, {"never occurs", "\"2\" and \"5\""}));
  EXPECT_TRUE(refuses(problem, {.level = 95}, {"0.95"}));
}

TEST(Query, levels_are_named_by_label_and_shown_by_label) {
  const Problem arms = csv_problem("x,y\nlow,0\nnone,1\nhigh,1\n");
  const Query query = build_query(arms, {.from = "none", .to = {"Low", "high"}});
  EXPECT_EQ(shown_value(arms, query.from), TreatmentValue("none"));
  EXPECT_EQ(shown_value(arms, query.to[0]), TreatmentValue("low"));
  EXPECT_TRUE(refuses(arms, {}, {"give from and to", "\"none\""}));
  EXPECT_TRUE(refuses(arms, {.from = 0.0, .to = {1.0}}, {"never occurs"}));
  for (const char* csv : {"x,y\nno,0\nyes,1\n", "x,y\na,0\nb,1\n", "x,y\n0,0\n1,1\n"}) {
    EXPECT_EQ(build_query(csv_problem(csv), {.from = 1.0, .to = {"0"}}).to, Numbers{0});
  }
}

TEST(Query, a_numeric_label_is_never_taken_for_a_position) {
  const Problem coded =
      csv_problem("x,y\n1,0\n2,1\n", {.types = {{"x", VariableType::categorical}}});
  EXPECT_EQ(build_query(coded, {.from = 1.0}).from, 0);
  EXPECT_EQ(shown_value(coded, 1), TreatmentValue(2.0));
  EXPECT_TRUE(refuses(coded, {.from = 0.0}, {"never occurs"}));
}

TEST(Query, values_beyond_the_data_need_a_stated_assumption) {
  const auto assuming = [](const std::string& text) {
    const auto continuous = VariableType::continuous;
    return csv_problem("x,y\n1,0\n2,1\n",
                       {.assumptions = {text}, .types = {{"x", continuous}, {"y", continuous}}});
  };
  const QueryOptions beyond{.from = 1.5, .to = {3.0}};
  EXPECT_TRUE(refuses(assuming(""), beyond, {"observed range", "1 to 2"}));
  EXPECT_EQ(build_query(assuming("linear"), beyond).to, Numbers{3});
  EXPECT_EQ(build_query(assuming("slope(x -> y, 2)"), beyond).to, Numbers{3});
  EXPECT_TRUE(refuses(assuming("linear; range(x, 0, 2)"), beyond, {"range(x, 0, 2)"}));
  EXPECT_TRUE(refuses(assuming("linear"), {.from = 1.0, .to = {infinity}}, {"finite"}));
  EXPECT_TRUE(refuses(assuming(""), {.kind = QueryKind::att}, {"discrete treatment"}));
}

Problem with_covariates() {
  return csv_problem(
      "age,sex,smokes,x,y\n20,f,no,0,0\n35,m,yes,1,1\n50,f,yes,0,1\n65,not said,no,1,0\n", {},
      "{age sex smokes} -> x -> y");
}

TEST(Subgroup, conditions_select_the_rows_that_they_describe) {
  const Problem problem = with_covariates();
  for (const auto& [where, rows] : std::vector<std::pair<std::string, std::string>>{
           {"age >= 50", "0011"},
           {"age>40.5&sex=='f'", "0010"},
           {"20 < age <= 50", "0110"},
           {"sex = m or age < 30 and smokes == FALSE", "1100"},
           {"NOT (sex != f)", "1010"},
           {"sex %in% c(\"m\", 'not said')", "0101"},
           {"age in [20, 65] && !smokes", "1001"},
       }) {
    const Subgroup subgroup = build_query(problem, {.where = where}).subgroup.value();
    std::string found;
    for (const bool has_row : testing::by_first_variable(problem, subgroup.has_row)) {
      found += has_row ? '1' : '0';
    }
    EXPECT_EQ(found, rows) << where;
  }
  EXPECT_EQ(build_query(problem, {.where = "smokes & age > 0"}).subgroup->variables,
            (VariableSet{0, 2}));
  EXPECT_FALSE(build_query(problem, {.where = " "}).subgroup);
}

TEST(Subgroup, a_faulty_condition_is_refused) {
  const Problem problem = with_covariates();
  EXPECT_TRUE(refuses(problem, {.where = "y == 1"}, {"\"y\"", "pre-treatment"}));
  EXPECT_TRUE(refuses(problem, {.where = "Age > 1"}, {"\"Age\"", "\"age\""}));
  EXPECT_TRUE(refuses(problem, {.where = "age > 99"}, {"no row"}));
  EXPECT_TRUE(refuses(problem, {.where = "sex != female"}, {"\"female\"", "\"f\""}));
  EXPECT_TRUE(refuses(problem, {.where = "sex > f"}, {"categorical"}));
  EXPECT_TRUE(refuses(problem, {.where = "age > 1,5"}, {"column 8"}));
  EXPECT_TRUE(refuses(problem, {.where = std::string(100'000, '(')}, {"nested"}, ErrorKind::limit));
}

}  // namespace
}  // namespace acebound
