#include "plan/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "estimate/memo.h"
#include "estimate/regressor.h"
#include "estimate/subgroup.h"
#include "plan/fit.h"
#include "problem/binding.h"
#include "problem/build.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound {
namespace {

constexpr std::size_t most_values = 1000;
/// The tipping point is found to this share of its distance from the least value.
constexpr double tipping_precision = 0.002;
constexpr int most_refinements = 12;
/// Past the grid, values grow by this factor, this many times, before the sign counts as safe.
constexpr double growth = 8;
constexpr int most_growths = 6;

Statement varied_statement(const std::string& text) {
  std::string_view body = trimmed(text);
  const bool is_closed = strip_suffix(body, ")");
  const std::size_t comma = body.rfind(',');
  if (comma != std::string_view::npos && parse_number(trimmed(body.substr(comma + 1)))) {
    body = body.substr(0, comma);
  }
  const std::string opening = lower_case(trimmed(body.substr(0, body.find('('))));
  if (is_closed && (opening == "confounding" || opening == "slope")) {
    if (const auto statements = parse_statements(std::string(body) + ", 1)");
        statements.size() == 1) {
      return statements.front();
    }
  }
  throw Error(ErrorKind::assumption,
              "a sensitivity curve varies the number in one assumption, as in confounding(X) or "
              "slope(X -> Y), and " +
                  in_quotes(text) + " is not one");
}

/// The answers as one assumption's number varies, each computed once.
class Family {
 public:
  Family(Problem problem, Query query, Statement statement, Control& control)
      : problem_(std::move(problem)),
        query_(std::move(query)),
        statement_(std::move(statement)),
        control_(control) {
    std::erase_if(problem_.assumptions.all, [&](const Assumption& assumption) {
      const Statement stated = as_statement(problem_.diagram, assumption);
      return stated.kind == statement_.kind && stated.variable == statement_.variable &&
             stated.parent == statement_.parent;
    });
    std::ignore = problem_at(1);
  }

  [[nodiscard]] double least() const {
    return statement_.kind == AssumptionKind::confounding ? 1 : 0;
  }

  [[nodiscard]] std::vector<double> default_values() const {
    if (statement_.kind == AssumptionKind::confounding) {
      return {1, 1.25, 1.5, 2, 2.5, 3, 4, 5};
    }
    const auto spread = [&](const std::string& name) {
      const Variable& variable =
          problem_.variable(find_variable(problem_.diagram, name, ErrorKind::assumption, name));
      return estimate::deviation(*problem_.sample, estimate::view(variable.values),
                                 variable.observed_range().low);
    };
    const double ratio = spread(*statement_.variable) / spread(*statement_.parent);
    const double unit =
        std::isnormal(ratio) ? parse_number(format_number(ratio, 1)).value_or(1) : 1;
    std::vector<double> values;
    for (const double multiple : {0.0, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0}) {
      values.push_back(parse_number(format_number(multiple * unit, 3)).value_or(0));
    }
    return values;
  }

  const Answer& at(double value) {
    if (!answers_.contains(value)) {
      answers_[value] = Fit(problem_at(value), control_).answer(query_, control_);
    }
    return answers_[value];
  }

  /// The value above which one effect's sign is open for good.
  std::optional<double> tipping(std::size_t index, Interval Effect::* interval) {
    if (std::ranges::none_of(answers_, [&](const auto& known) {
          return clearance(known.first, index, interval) > 0;
        })) {
      at(least());
    }
    std::optional<double> settled;
    for (const auto& [value, answer] : answers_) {
      settled = clearance(value, index, interval) > 0 ? value : settled;
    }
    if (!settled) {
      return std::nullopt;
    }
    for (int step = 0; answers_.upper_bound(*settled) == answers_.end(); ++step) {
      if (step == most_growths) {
        return infinity;
      }
      const double next = std::max(*settled * growth, default_values().back());
      settled = clearance(next, index, interval) > 0 ? next : *settled;
    }
    return crossing({.low = *settled, .high = answers_.upper_bound(*settled)->first}, index,
                    interval);
  }

 private:
  [[nodiscard]] Problem problem_at(double value) const {
    Statement statement = statement_;
    statement.number = value;
    return with_assumptions(problem_, {statement.text()});
  }

  /// How far the interval is from no effect; negative once it holds it, and 0 if there is none.
  double clearance(double value, std::size_t index, Interval Effect::* interval) {
    const Answer& answer = at(value);
    const double none = query_.kind == QueryKind::ratio ? 1 : 0;
    if (answer.effects.empty()) {
      return 0;
    }
    const Interval& ends = answer.effects[index].*interval;
    return std::max(ends.low - none, none - ends.high);
  }

  /// The Illinois method, which needs few answers. It errs toward the value that keeps the sign.
  double crossing(Interval span, std::size_t index, Interval Effect::* interval) {
    double inside = clearance(span.low, index, interval);
    double outside = clearance(span.high, index, interval);
    for (int step = 0;
         step < most_refinements && span.width() > tipping_precision * (span.high - least());
         ++step) {
      const bool is_smooth = outside < 0 && std::isfinite(outside);
      const double share = is_smooth ? std::clamp(inside / (inside - outside), 0.02, 0.98) : 0.5;
      const double value = std::lerp(span.low, span.high, share);
      if (const double found = clearance(value, index, interval); found > 0) {
        span.low = value;
        inside = found;
        outside /= 2;
      } else {
        span.high = value;
        outside = found;
        inside /= 2;
      }
    }
    return span.low;
  }

  Problem problem_;
  Query query_;
  Statement statement_;
  Control& control_;
  std::map<double, Answer> answers_;
};

/// Compares each unit's odds of treatment with and without one parent.
std::vector<Yardstick> yardsticks(const Problem& problem, int treatment, Control& control) {
  const Variable& variable = problem.variable(treatment);
  const estimate::ByRow taken = [&](Eigen::Index row) {
    return variable.values[row] == variable.levels.back() ? 1.0 : 0.0;
  };
  const auto log_odds = [&](const VariableSet& inputs) -> estimate::Values {
    const estimate::Values chance = estimate::Regressor(problem, inputs, control)(taken)
                                        .max(estimate::least_propensity)
                                        .min(1 - estimate::least_propensity);
    return (chance / (1 - chance)).log();
  };
  const VariableSet& parents = problem.diagram.parents[treatment];
  const estimate::Values with_all = log_odds(parents);
  std::vector<Yardstick> found;
  for (const int parent : parents) {
    const estimate::Values change = (with_all - log_odds(subtract(parents, {parent}))).abs();
    found.push_back({.covariate = problem.diagram.names[parent],
                     .factor = std::exp(estimate::quantile(
                         estimate::tally_of(*problem.sample, std::cref(change)), 0.95))});
  }
  std::ranges::stable_sort(found, std::greater(), &Yardstick::factor);
  return found;
}

std::string summarise(const SensitivityCurve& curve) {
  if (curve.tipping.empty()) {
    return "";
  }
  const auto first = std::ranges::min(curve.tipping, {}, &TippingPoint::bounds);
  const std::string subject =
      curve.tipping.size() == 1 ? "The effect's sign" : "The sign of every effect";
  if (!first.bounds) {
    return subject + " is not settled at any value tried in " + curve.assumption + ".";
  }
  const auto reach = [](double value) {
    return std::isinf(value) ? "at every value" : "up to " + format_number(value, 3);
  };
  const std::optional<double> firm =
      std::ranges::min(curve.tipping, {}, &TippingPoint::confidence).confidence;
  std::string text =
      subject + " holds " + reach(*first.bounds) + " in " + curve.assumption +
      (firm ? ", and beyond sampling error " + reach(*firm) : ", but never beyond sampling error");
  if (!curve.yardsticks.empty()) {
    text += "; the strongest observed covariate, " + curve.yardsticks.front().covariate +
            ", moves the odds by a factor of " + format_number(curve.yardsticks.front().factor, 3);
  }
  return text + ".";
}

}  // namespace

SensitivityCurve sensitivity_curve(const Problem& problem, const Query& query,
                                   const std::string& assumption, std::vector<double> values,
                                   Control& control) {
  const Statement statement = varied_statement(assumption);
  const Problem shared = with_memo(problem);
  Family family(shared, query, statement, control);
  check_limit(values.size(), most_values, "values on a sensitivity curve");
  SensitivityCurve curve;
  const std::string text = statement.text();
  curve.assumption = text.substr(0, text.rfind(',')) + ")";
  for (const double value : values) {
    if (!std::isfinite(value) || value < family.least()) {
      throw Error(ErrorKind::argument, "the values for " + curve.assumption +
                                           " must be finite and at least " +
                                           format_number(family.least()));
    }
  }
  values = values.empty() ? family.default_values() : values;
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  for (const double value : values) {
    curve.points.push_back({.value = value, .answer = family.at(value)});
  }
  for (std::size_t index = 0; query.kind != QueryKind::mean && index < query.to.size(); ++index) {
    curve.tipping.push_back({.to = query.to[index],
                             .bounds = family.tipping(index, &Effect::bounds),
                             .confidence = family.tipping(index, &Effect::confidence)});
  }
  if (statement.kind == AssumptionKind::confounding) {
    const int variable =
        find_variable(problem.diagram, *statement.variable, ErrorKind::assumption, text);
    curve.yardsticks = yardsticks(estimate::in_subgroup(shared, query), variable, control);
  }
  curve.conclusion = summarise(curve);
  return curve;
}

}  // namespace acebound
