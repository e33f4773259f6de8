#include "plan/conclusion.h"

#include <algorithm>

#include "graph/criteria.h"
#include "plan/intersection.h"
#include "problem/build.h"
#include "support/scanner.h"
#include "support/text.h"

namespace acebound::plan {
namespace {

std::string value_text(const Problem& problem, double coded) {
  const TreatmentValue shown = shown_value(problem, coded);
  return std::holds_alternative<double>(shown) ? format_number(std::get<double>(shown))
                                               : in_quotes(std::get<std::string>(shown));
}

bool is_ordered(const Variable& variable) {
  return variable.type != VariableType::categorical || variable.levels.size() == 2;
}

/// Assumptions that fit this graph and these types and are not yet stated.
class Suggestions {
 public:
  Suggestions(const Problem& problem, const Query& query) : problem_(problem) {
    const Diagram& diagram = problem.diagram;
    const int treatment = problem.treatment;
    const VariableSet paths = causal_paths(diagram, treatment, problem.outcome);
    if (!problem.limits(problem.outcome).is_finite()) {
      texts_.push_back("range(" + name(problem.outcome) + ", low, high)");
    }
    if (!find_adjustment(diagram, treatment, problem.outcome)) {
      if (query.kind != QueryKind::late) {
        suggest_for_confounding();
      }
      suggest_for_instruments(query);
    }
    for (const int child : intersect(diagram.children(treatment), paths)) {
      suggest_for_edge(treatment, child);
    }
    const bool is_continuous = !problem.variable(problem.outcome).is_discrete();
    if (is_continuous &&
        !find_instruments(diagram, subtract(paths, {treatment}), {treatment}).instruments.empty()) {
      add(AssumptionKind::linear, problem.outcome, "linear(" + name(problem.outcome) + ")");
    }
  }

  [[nodiscard]] const std::vector<std::string>& texts() const { return texts_; }

 private:
  [[nodiscard]] std::string name(int variable) const {
    return typed_name(problem_.diagram.names[variable]);
  }

  void add(AssumptionKind kind, int variable, const std::string& text, int parent = -1) {
    const auto is_stated = [&](const Assumption& stated) {
      return stated.kind == kind && stated.variable == variable && stated.parent == parent &&
             !stated.is_default;
    };
    if (std::ranges::none_of(problem_.assumptions.all, is_stated) &&
        is_ordered(problem_.variable(variable))) {
      texts_.push_back(text);
    }
  }

  void suggest_for_edge(int parent, int child) {
    const Interval slope = problem_.assumptions.slope(parent, child);
    const std::string edge = name(parent) + " -> " + name(child);
    if (is_ordered(problem_.variable(parent)) && slope.low < 0 && slope.high > 0) {
      add(AssumptionKind::increasing, child, "increasing(" + edge + ") or decreasing(" + edge + ")",
          parent);
    }
    if (is_ordered(problem_.variable(parent)) && problem_.variable(child).levels.size() != 2) {
      add(AssumptionKind::slope, child, "slope(" + edge + ", limit)", parent);
    }
  }

  /// No defiers for `late`, and otherwise a limit on the one edge that spoils an instrument.
  void suggest_for_instruments(const Query& query) {
    const Diagram& diagram = problem_.diagram;
    const VariableSet& causes = diagram.parents[problem_.treatment];
    const VariableSet leaky = intersect(causes, diagram.parents[problem_.outcome]);
    if (query.kind == QueryKind::late) {
      for (const int instrument : subtract(causes, leaky)) {
        suggest_for_edge(instrument, problem_.treatment);
      }
    } else if (causes.size() == 1 && leaky == causes &&
               without_edges_from(diagram, unite(causes, {problem_.treatment}))
                   .separated(causes, {problem_.outcome}, {})) {
      suggest_for_edge(causes.front(), problem_.outcome);
    }
  }

  void suggest_for_confounding() {
    const int treatment = problem_.treatment;
    const std::string treated = name(treatment);
    if (problem_.variable(treatment).levels.size() == 2) {
      add(AssumptionKind::confounding, treatment, "confounding(" + treated + ", factor)");
    }
    add(AssumptionKind::selection, treatment,
        "selection(" + treated + ", positive) or selection(" + treated + ", negative)");
    const Diagram& diagram = problem_.diagram;
    const VariableSet shared =
        intersect(diagram.parents[treatment], diagram.parents[problem_.outcome]);
    const auto ordered = std::ranges::find_if(
        shared, [&](int index) { return is_ordered(problem_.variable(index)); });
    if (ordered != shared.end()) {
      add(AssumptionKind::monotone_instrument, *ordered,
          "monotone_instrument(" + name(*ordered) + ")");
    }
  }

  const Problem& problem_;
  std::vector<std::string> texts_;
};

}  // namespace

int sign_of(const Interval& interval, const Query& query) {
  const double none = query.kind == QueryKind::ratio ? 1 : 0;
  return static_cast<int>(interval.low > none) - static_cast<int>(interval.high < none);
}

int common_sign(const Answer& answer, const Query& query, Interval Effect::* interval) {
  std::optional<int> common;
  for (const Effect& effect : answer.effects) {
    if (effect.to != query.from) {
      const int sign = sign_of(effect.*interval, query);
      common = common.value_or(sign) == sign ? sign : 0;
    }
  }
  return query.kind == QueryKind::mean ? 0 : common.value_or(0);
}

int weak_sign(const Answer& answer, const Query& query) {
  const double none = query.kind == QueryKind::ratio ? 1 : 0;
  const auto& effects = answer.effects;
  return static_cast<int>(std::ranges::all_of(
             effects, [&](const Effect& one) { return one.bounds.low >= none; })) -
         static_cast<int>(std::ranges::all_of(
             effects, [&](const Effect& one) { return one.bounds.high <= none; }));
}

std::string direction_text(const Problem& problem, int sign) {
  return (sign > 0 ? "raises " : "lowers ") + problem.variable(problem.outcome).name;
}

std::string change_text(const Problem& problem, const Query& query) {
  return "moving " + problem.variable(problem.treatment).name + " from " +
         value_text(problem, query.from) + " to " +
         (query.to.size() == 1 ? value_text(problem, query.to.front()) : "each value");
}

std::string conclusion(const Problem& problem, const Query& query, const Answer& answer) {
  if (answer.effects.empty() || query.kind == QueryKind::mean) {
    return "";
  }
  const std::string change = change_text(problem, query);
  const auto every = [&](const auto& test) { return std::ranges::all_of(answer.effects, test); };
  const double none = query.kind == QueryKind::ratio ? 1 : 0;
  if (every([&](const Effect& effect) {
        return effect.confidence.low == none && effect.confidence.high == none;
      })) {
    return "On average, " + change + " leaves " + problem.variable(problem.outcome).name +
           " as it is.";
  }
  if (const int sign = common_sign(answer, query, &Effect::bounds); sign != 0) {
    return common_sign(answer, query, &Effect::confidence) == sign
               ? "On average, " + change + " " + direction_text(problem, sign) +
                     ", by more than sampling error can explain."
               : "The estimate says that " + change + " " + direction_text(problem, sign) +
                     " on average, but sampling error leaves the sign open.";
  }
  const auto settled = std::ranges::count_if(
      answer.effects, [&](const Effect& effect) { return sign_of(effect.confidence, query) != 0; });
  std::string text = "These data and assumptions do not settle whether " + change + " raises or " +
                     direction_text(problem, -1) + ".";
  if (settled > 0) {
    text = "The sign of the effect is settled at " + std::to_string(settled) + " of the " +
           counted(answer.effects.size(), "treatment value") + ".";
  } else if (const int sign = weak_sign(answer, query); sign != 0) {
    text = "On average, " + change + " " + direction_text(problem, sign) +
           " or leaves it as it is; these data and assumptions do not settle which.";
  }
  const bool is_open = !is_point(answer) && settled < std::ssize(answer.effects);
  const std::vector<std::string> ideas =
      is_open ? Suggestions(problem, query).texts() : std::vector<std::string>{};
  for (std::size_t index = 0; index < ideas.size(); ++index) {
    text += (index == 0 ? " If you can defend them, these assumptions could narrow the bounds: "
                        : "; ") +
            ideas[index];
  }
  return ideas.empty() ? text : text + ".";
}

}  // namespace acebound::plan
