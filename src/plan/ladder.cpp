#include "plan/ladder.h"

#include <algorithm>

#include "estimate/memo.h"
#include "plan/conclusion.h"
#include "plan/fit.h"
#include "problem/build.h"
#include "problem/statement.h"
#include "support/text.h"

namespace acebound {
namespace {

std::string bounds_text(const Answer& answer) {
  if (answer.effects.size() != 1) {
    return "";
  }
  const Interval& bounds = answer.effects.front().bounds;
  return bounds.width() == 0 ? " (estimate " + format_number(bounds.low, 3) + ")"
                             : " (bounds " + format_number(bounds.low, 3) + " to " +
                                   format_number(bounds.high, 3) + ")";
}

/// Whether `later` only tightens the number in `earlier`.
bool supersedes(const std::string& later, const std::string& earlier) {
  const std::vector<Statement> before = parse_statements(earlier);
  return before.size() == 1 &&
         (before[0].kind == AssumptionKind::confounding ||
          before[0].kind == AssumptionKind::slope) &&
         std::ranges::any_of(parse_statements(later), [&](const Statement& after) {
           return after.kind == before[0].kind && after.variable == before[0].variable &&
                  after.parent == before[0].parent && after.number <= before[0].number;
         });
}

/// Speaks of the first rung that settles the sign, or else of the last that fits the data.
std::string summarise(const Problem& problem, const Query& query, const std::vector<Rung>& rungs) {
  const auto is_falsified = [](const Rung& rung) {
    return rung.answer.status == Status::falsified;
  };
  const auto end = std::ranges::find_if(rungs, is_falsified);
  if (end == rungs.begin()) {
    return "The data contradict the graph and its first assumptions.";
  }
  const auto first_with = [&](Interval Effect::* interval) {
    return std::find_if(rungs.begin(), end, [&](const Rung& rung) {
      return plan::common_sign(rung.answer, query, interval) != 0;
    });
  };
  const auto firm = first_with(&Effect::confidence);
  const auto shown = std::min(firm != end ? firm : first_with(&Effect::bounds), end - 1);
  std::vector<std::string> added;
  for (auto rung = rungs.begin() + 1; rung <= shown; ++rung) {
    std::erase_if(added, [&](const std::string& step) { return supersedes(rung->added, step); });
    added.push_back(rung->added);
  }
  std::string text = added.empty() ? "With nothing added, " : "Given " + join(added) + ", ";
  const std::string change = query.kind == QueryKind::mean ? "" : plan::change_text(problem, query);
  if (query.kind == QueryKind::mean) {
    text += "the mean of " + problem.variable(problem.outcome).name + " is bounded most tightly" +
            bounds_text(shown->answer);
  } else if (const int sign = plan::common_sign(shown->answer, query, &Effect::bounds); sign != 0) {
    text += change + " " + plan::direction_text(problem, sign) + " on average" +
            bounds_text(shown->answer) +
            (firm == end ? ", though sampling error leaves the sign open" : "");
  } else if (const int weak = plan::weak_sign(shown->answer, query); weak != 0) {
    text += change + " " + plan::direction_text(problem, weak) +
            " on average or leaves it as it is" + bounds_text(shown->answer);
  } else {
    text += "the sign of the effect of " + change + " is still not settled" +
            bounds_text(shown->answer);
  }
  return text + (end == rungs.end()
                     ? "."
                     : "; the data contradict the assumptions once " + end->added + " is added.");
}

}  // namespace

Ladder climb_ladder(const Problem& problem, const Query& query,
                    const std::vector<std::string>& steps, Control& control) {
  // Every step is checked before any is computed.
  std::vector<Problem> problems = {with_memo(problem)};
  for (const std::string& step : steps) {
    problems.push_back(with_assumptions(problems.back(), {step}));
  }
  Ladder ladder;
  for (std::size_t rung = 0; rung < problems.size(); ++rung) {
    ladder.rungs.push_back({.added = rung == 0 ? "" : steps[rung - 1],
                            .answer = Fit(problems[rung], control).answer(query, control)});
  }
  ladder.conclusion = summarise(problem, query, ladder.rungs);
  return ladder;
}

}  // namespace acebound
