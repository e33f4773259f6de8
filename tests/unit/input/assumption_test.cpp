#include <algorithm>
#include <tuple>

#include "csv_problem.h"
#include "failure.h"

namespace acebound {
namespace {

using Texts = std::vector<std::string>;

/// x has standard deviation 2 and y spans 6. g is categorical, and z is binary.
Problem assuming(const std::string& text) {
  const auto continuous = VariableType::continuous;
  return testing::csv_problem(
      "g,z,x,y\na,0,1,0\nb,1,1,6\nc,0,5,2\na,1,5,3\n",
      {.assumptions = {text}, .types = {{"x", continuous}, {"y", continuous}}}, "{g z} -> x -> y");
}

Texts listed(const std::string& text, bool defaults) {
  Texts texts;
  for (const Assumption& assumption : assuming(text).assumptions.all) {
    if (assumption.is_default == defaults) {
      texts.push_back(assumption.text);
    }
  }
  return texts;
}

auto refuses(const std::string& text, std::initializer_list<std::string> parts) {
  return testing::fails([&] { assuming(text); }, ErrorKind::assumption, parts);
}

TEST(Assumptions, each_is_listed_once_in_the_standard_spelling) {
  EXPECT_EQ(
      listed("Monotone_Instrument(z) selection(x,Negative); confounding('z', 2.50)\n"
             "linear, linear(y), additive(y), polynomial(x→y, 2), decreasing(y <- x)\n"
             "increasing(z->x) slope(x -> y, 1e-2) range(y, -Inf, +7) # a comment",
             false),
      (Texts{"range(y, -inf, 7)", "slope(x -> y, 0.01)", "increasing(z -> x)", "decreasing(x -> y)",
             "polynomial(x -> y, 2)", "additive(y)", "linear(x)", "linear(y)",
             "confounding(z, 2.5)", "selection(x, negative)", "monotone_instrument(z)"}));
}

TEST(Assumptions, defaults_stand_until_they_are_replaced) {
  const std::string range_x = "range(x, 1, 5)";
  const std::string range_y = "range(y, 0, 6)";
  const std::string slope = "slope(x -> y, 3)";
  EXPECT_EQ(listed("", true), (Texts{range_x, range_y, slope}));
  EXPECT_EQ(listed("increasing(x -> y)", true), (Texts{range_x, range_y, slope}));
  EXPECT_EQ(listed("range(y, 0, 10)", true), (Texts{range_x, "slope(x -> y, 5)"}));
  EXPECT_EQ(listed("range(y, 0, inf)", true), (Texts{range_x, slope}));
  EXPECT_EQ(listed("slope(x -> y, inf)", true), (Texts{range_x, range_y}));
  EXPECT_EQ(listed("polynomial(x -> y, 2)", true), (Texts{range_x, range_y}));
  EXPECT_EQ(listed("additive(y)", true), (Texts{range_x, slope}));
  EXPECT_EQ(listed("linear(y)", true), Texts{range_x});
  EXPECT_EQ(listed("linear", true), Texts{});
}

TEST(Assumptions, adding_them_later_equals_stating_them_at_once) {
  const auto texts = [](const Problem& problem) {
    Texts all(problem.assumptions.all.size());
    std::ranges::transform(problem.assumptions.all, all.begin(), &Assumption::text);
    return all;
  };
  EXPECT_EQ(texts(with_assumptions(assuming("increasing(z -> x)"), {"range(y, 0, 10)"})),
            texts(assuming("range(y, 0, 10); increasing(z -> x)")));
}

TEST(Assumptions, default_slopes_lie_only_on_paths_from_treatment_to_outcome) {
  ProblemOptions options;
  for (const char* name : {"c", "x", "m", "y", "d"}) {
    options.types[name] = VariableType::continuous;
  }
  const Problem problem = testing::csv_problem("c,x,m,y,d\n0,0,0,0,0\n1,2,4,1,1\n", options,
                                               "c -> {x y}; x -> m -> y; m -> d");
  Texts slopes;
  for (const Assumption& assumption : problem.assumptions.all) {
    if (assumption.kind == AssumptionKind::slope) {
      slopes.push_back(assumption.text);
    }
  }
  EXPECT_EQ(slopes, (Texts{"slope(x -> m, 4)", "slope(m -> y, 0.5)"}));
}

TEST(Assumptions, faulty_text_is_refused_with_its_place) {
  EXPECT_TRUE(refuses("monotone(x)", {"column 1", "increasing", "\"monotone(x)\""}));
  EXPECT_TRUE(refuses("range(y, 0)", {"column 11", "range(Y, 0, 1)"}));
  EXPECT_TRUE(refuses("range(y, 0, 6,5)", {"\")\""}));
  EXPECT_TRUE(refuses("decreasing(y <- \xFF)", {"column 17", "UTF-8"}));
  EXPECT_TRUE(refuses("range(y, 7, 0)", {"lower end"}));
  EXPECT_TRUE(refuses("range(y, nan, 7)", {"a number"}));
  EXPECT_TRUE(refuses("slope(x, 1)", {"\"->\""}));
  EXPECT_TRUE(refuses("slope(x -> y, -1)", {"negative"}));
  EXPECT_TRUE(refuses("polynomial(x -> y, 2.5)", {"whole"}));
  EXPECT_TRUE(refuses("polynomial(x -> y, 1e30)", {"1 to 10"}));
  EXPECT_TRUE(refuses("confounding(z, 0.5)", {"at least 1"}));
  EXPECT_TRUE(refuses("selection(x, up)", {"positive or negative"}));
}

TEST(Assumptions, one_that_does_not_fit_the_problem_is_refused) {
  EXPECT_TRUE(refuses("range(Y, 0, 9)", {"\"Y\"", "\"y\""}));
  EXPECT_TRUE(refuses("range(y, 0, 1)", {"range(y, 0, 1)", "from 0 to 6"}));
  EXPECT_TRUE(refuses("slope(z -> y, 1)", {"no edge"}));
  EXPECT_TRUE(refuses("increasing(g -> x)", {"\"g\"", "unordered"}));
  EXPECT_TRUE(refuses("linear(z)", {"\"z\" is discrete"}));
  EXPECT_TRUE(refuses("confounding(x, 2)", {"two levels"}));
  EXPECT_TRUE(refuses("selection(z, positive)", {"not the treatment"}));
  EXPECT_TRUE(refuses("monotone_instrument(y)", {"instrument cannot"}));
}

}  // namespace
}  // namespace acebound
