#include "report/wording.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <variant>

#include "problem/build.h"
#include "support/text.h"

namespace acebound {
namespace {

template <typename Enum, typename... Names>
std::string pick(Enum value, Names... names) {
  return std::array<const char*, sizeof...(names)>{names...}.at(std::to_underlying(value));
}

std::string treatment_text(const Problem& problem, double coded) {
  const TreatmentValue value = shown_value(problem, coded);
  const double* number = std::get_if<double>(&value);
  return number != nullptr ? format_number(*number) : in_quotes(std::get<std::string>(value));
}

std::string describe_bounds(const Effect& effect) {
  const auto [low, high] = effect.bounds;
  const std::string low_text = rounded(low, effect.confidence);
  const std::string high_text = rounded(high, effect.confidence);
  if (effect.bounds.is_whole_line()) {
    return "could be any number";
  }
  if (!effect.bounds.is_finite()) {
    return std::isinf(low) ? "is at most " + high_text : "is at least " + low_text;
  }
  return low_text == high_text ? "is " + low_text
                               : "lies between " + low_text + " and " + high_text;
}

}  // namespace

std::string name_of(Status status) { return pick(status, "ok", "falsified", "unconverged"); }
std::string name_of(Method method) {
  return pick(method, "identified", "closed_form", "exact", "adversarial");
}
std::string name_of(MethodChoice choice) { return pick(choice, "auto", "adversarial"); }
std::string name_of(Guarantee guarantee) { return pick(guarantee, "sharp", "valid", "estimated"); }
std::string name_of(QueryKind kind) { return pick(kind, "ace", "mean", "att", "ratio", "late"); }
std::string name_of(VariableType type) {
  return pick(type, "categorical", "ordinal", "continuous");
}

std::string rounded(double number, const Interval& span) {
  if (std::isinf(number)) {
    return number > 0 ? "Inf" : "-Inf";
  }
  double precision = std::abs(number) < 1e9 ? std::max(4.0, std::log10(std::abs(number)) + 1) : 4;
  if (span.is_finite() && span.width() > 0) {
    precision = std::clamp(std::log10(std::abs(number) / span.width()) + 3, precision, 15.0);
  }
  return format_number(number, static_cast<int>(precision));
}

std::string describe_question(const Problem& problem, const Query& query) {
  const std::string& outcome = problem.variable(problem.outcome).name;
  const std::string& treatment = problem.variable(problem.treatment).name;
  const std::string to = query.to.size() == 1 ? treatment_text(problem, query.to[0]) : "each value";
  const std::string setting = treatment + " = " + to;
  const std::string where = query.subgroup ? " where " + query.subgroup->text : "";
  if (query.kind == QueryKind::mean) {
    return "the mean of " + outcome + " under " + setting + where;
  }
  const std::string contrast = setting + " against " + treatment_text(problem, query.from);
  if (query.kind == QueryKind::ratio) {
    return "the ratio of the means of " + outcome + " under " + contrast + where;
  }
  return "the average effect on " + outcome + " of " + contrast +
         pick(query.kind, "", "", " among the treated", "", " among compliers") + where;
}

std::string conclude(const Problem& problem, const Query& query, const Answer& answer) {
  if (answer.status == Status::falsified) {
    return "The data contradict the graph or the assumptions, so there are no bounds" +
           (answer.fit.constraint.empty() ? "" : ": " + answer.fit.constraint) + ".";
  }
  std::string text = describe_question(problem, query) + " ";
  text[0] = 'T';
  text += answer.effects.size() == 1
              ? describe_bounds(answer.effects[0])
              : "is bounded at " + counted(answer.effects.size(), "treatment value");
  if (answer.status == Status::unconverged) {
    text += "; the search did not converge, so these bounds may be wider than need be";
  }
  return text + (answer.conclusion.empty() ? "." : ". " + answer.conclusion);
}

}  // namespace acebound
