// Each input is tried as assumptions, or as a subgroup's condition if it starts with "?".

#include "harness.h"
#include "problem/statement.h"
#include "support/problems.h"

using namespace acebound;

namespace {

Problem problem_assuming(const std::string& text) {
  ProblemOptions options;
  options.types = {{"C", VariableType::continuous},
                   {"G", VariableType::categorical},
                   {"X", VariableType::continuous},
                   {"Y", VariableType::continuous}};
  return testing::make_problem("{C G Z} -> X -> {M -> Y}; X <-> Y",
                               {{"C", {1, 2, 3, 4}},
                                {"G", {1, 2, 3, 1}},
                                {"Z", {0, 0, 1, 1}},
                                {"X", {0.5, 1, 2, 0}},
                                {"M", {1, 2, 2, 3}},
                                {"Y", {0, 1, 0.5, 0.25}}},
                               "X", "Y", {text}, options);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzzing::run(data, size, [](const std::string& text) {
    if (text.starts_with('?')) {
      static const Problem plain = problem_assuming("");
      const Query query = build_query(plain, {.from = 0.0, .to = {1.0}, .where = text.substr(1)});
      fuzzing::require(!query.subgroup || query.subgroup->has_row.size() == plain.sample->rows());
      return;
    }
    for (const Statement& statement : parse_statements(text)) {
      fuzzing::require(parse_statements(statement.text()).at(0).text() == statement.text());
    }
    fuzzing::check_problem(problem_assuming(text));
  });
}
