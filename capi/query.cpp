#include <algorithm>
#include <cmath>

#include "handles.h"

using namespace acebound;
using namespace acebound::capi;

namespace {

QueryOptions& contents(acebound_query* query) { return require(query, "query").options; }

double finite_value(double value) {
  check(std::isfinite(value), "a treatment value must be a finite number");
  return value;
}

}  // namespace

acebound_status acebound_query_new(acebound_query** out) {
  return create(out, [] { return QueryOptions(); });
}

void acebound_query_free(acebound_query* query) { delete query; }

acebound_status acebound_query_set_estimand(acebound_query* query, acebound_estimand estimand) {
  using enum QueryKind;
  return guarded(
      [&] { contents(query).kind = decode(estimand, {ace, mean, att, ratio, late}, "estimand"); });
}

acebound_status acebound_query_set_from(acebound_query* query, double value) {
  return guarded([&] { contents(query).from = finite_value(value); });
}

acebound_status acebound_query_set_from_label(acebound_query* query, const char* label) {
  return guarded([&] { contents(query).from = require_text(label, "label"); });
}

acebound_status acebound_query_add_to(acebound_query* query, double value) {
  return guarded([&] { contents(query).to.emplace_back(finite_value(value)); });
}

acebound_status acebound_query_add_to_label(acebound_query* query, const char* label) {
  return guarded([&] { contents(query).to.emplace_back(require_text(label, "label")); });
}

acebound_status acebound_query_set_where(acebound_query* query, const char* condition) {
  return guarded([&] { contents(query).where = require_text(condition, "condition"); });
}

acebound_status acebound_query_set_level(acebound_query* query, double level) {
  return guarded([&] {
    check(level > 0 && level < 1, "the confidence level must lie between 0 and 1, such as 0.95");
    contents(query).level = level;
  });
}

acebound_status acebound_query_set_baselines(acebound_query* query, int32_t wanted) {
  return guarded([&] { require(query, "query").studies.baselines = wanted != 0; });
}

acebound_status acebound_query_set_sensitivity(acebound_query* query, const char* assumption,
                                               const double* values, size_t count) {
  return guarded([&] {
    StudyRequest& studies = require(query, "query").studies;
    std::string text = require_text(assumption, "assumption");
    const auto numbers = require_array(values, count, "values");
    check(std::ranges::all_of(numbers, [](double value) { return std::isfinite(value); }),
          "the values of a sensitivity curve must be finite numbers");
    studies.sensitivity_values.assign(numbers.begin(), numbers.end());
    studies.sensitivity = std::move(text);
  });
}

acebound_status acebound_query_add_ladder_step(acebound_query* query, const char* assumptions) {
  return guarded([&] {
    StudyRequest& studies = require(query, "query").studies;
    check_assumption_syntax(require_text(assumptions, "assumptions"));
    studies.ladder.emplace_back(assumptions);
  });
}
