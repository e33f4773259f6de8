#include "report/result.h"

#include <gtest/gtest.h>

#include <stdexcept>

#include "report/wording.h"
#include "support/problems.h"

namespace acebound {
namespace {

Result describe(Interval bounds, Status status = Status::ok) {
  const Problem problem =
      testing::make_problem("x -> y", {{"x", {0, 0, 1, 1}}, {"y", {0, 1, 0, 1}}}, "x", "y");
  Answer answer;
  answer.status = status;
  answer.effects.resize(1);
  answer.effects[0].to = 1;
  answer.effects[0].bounds = bounds;
  return describe_answer(problem, build_query(problem, {}), answer, {});
}

std::string conclusion(const Result& result) {
  return *result.frame("summary").column("conclusion").texts[0];
}

TEST(Result, CrossedOrUndefinedBoundsNeverReachTheUser) {
  EXPECT_THROW(describe({1, 0}), std::logic_error);
  EXPECT_THROW(describe({absent, 0}), std::logic_error);
}

TEST(Result, TheConclusionWordsEachShapeOfBounds) {
  const std::string subject = "The average effect on y of x = 1 against 0 ";
  EXPECT_EQ(conclusion(describe({0.5, 0.5})), subject + "is 0.5.");
  EXPECT_EQ(conclusion(describe({-infinity, 2})), subject + "is at most 2.");
  EXPECT_EQ(conclusion(describe({2, infinity})), subject + "is at least 2.");
  EXPECT_EQ(conclusion(describe({})), subject + "could be any number.");
  EXPECT_NE(conclusion(describe({0, 1}, Status::unconverged)).find("did not converge"),
            std::string::npos);
}

TEST(Result, RoundingKeepsTheEndsOfANarrowIntervalApart) {
  const Interval narrow{.low = 1000.0123, .high = 1000.0245};
  EXPECT_EQ(rounded(narrow.low, narrow), "1000.012");
  EXPECT_EQ(rounded(0.123456), "0.1235");
  EXPECT_EQ(rounded(1234567), "1234567");
  EXPECT_EQ(rounded(0, narrow), "0");
}

}  // namespace
}  // namespace acebound
