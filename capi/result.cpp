#include <algorithm>

#include "handles.h"
#include "support/text.h"

using namespace acebound;
using namespace acebound::capi;

namespace {

static_assert(static_cast<int>(Status::ok) == ACEBOUND_VERDICT_OK &&
              static_cast<int>(Status::falsified) == ACEBOUND_VERDICT_FALSIFIED &&
              static_cast<int>(Status::unconverged) == ACEBOUND_VERDICT_UNCONVERGED);

acebound_result to_handle(Result result) {
  acebound_result handle{.verdict = static_cast<acebound_verdict>(result.status),
                         .json = to_json(result),
                         .report = to_report(result),
                         .frames = {}};
  for (NamedFrame& named : result.frames) {
    handle.frames.emplace_back(std::move(named.name), acebound_frame{std::move(named.frame)});
  }
  return handle;
}

const acebound_frame& frame_named(const acebound_result* result, const std::string& name) {
  for (const auto& [own_name, frame] : require(result, "result").frames) {
    if (own_name == name) {
      return frame;
    }
  }
  throw Error(ErrorKind::argument, "the result has no frame " + in_quotes(name));
}

acebound_status get_ends(double* lower, double* upper, const acebound_result* result, size_t index,
                         const char* lower_column, const char* upper_column) {
  return guarded([&] {
    require(lower, "lower") = require(upper, "upper") = absent;
    const Frame& effects = frame_named(result, "effects").frame;
    check(result->verdict != ACEBOUND_VERDICT_FALSIFIED,
          "the data contradict the graph or the assumptions, so there are no bounds");
    check(index < effects.rows(), "the index is past the query's last 'to' value");
    *lower = effects.column(lower_column).numbers[index];
    *upper = effects.column(upper_column).numbers[index];
  });
}

acebound_status get_text(const char** text, const acebound_result* result,
                         const std::string acebound_result::* member) {
  return guarded([&] {
    output(text, "text");
    *text = (require(result, "result").*member).c_str();
  });
}

}  // namespace

acebound_status acebound_result_new(acebound_result** out, const acebound_fit* fit,
                                    const acebound_query* query, acebound_progress progress,
                                    void* payload) {
  return create(out, [&] {
    const Problem& problem = require(fit, "fit").fit.problem();
    const auto [options, request] = or_defaults(query);
    const Query question = build_query(problem, options);
    Control control = make_control(fit->threads, progress, payload);
    control.checkpoint();
    const Answer answer = fit->fit.answer(question, control);
    const Studies studies = run_studies(problem, question, request, control);
    return to_handle(describe_answer(problem, question, answer, studies));
  });
}

void acebound_result_free(acebound_result* result) { delete result; }

acebound_status acebound_result_get_verdict(acebound_verdict* verdict,
                                            const acebound_result* result) {
  return guarded([&] { require(verdict, "verdict") = require(result, "result").verdict; });
}

acebound_status acebound_result_get_bounds(double* lower, double* upper,
                                           const acebound_result* result, size_t index) {
  return get_ends(lower, upper, result, index, "lower", "upper");
}

acebound_status acebound_result_get_interval(double* lower, double* upper,
                                             const acebound_result* result, size_t index) {
  return get_ends(lower, upper, result, index, "ci_lower", "ci_upper");
}

acebound_status acebound_result_get_frame_name(const char** name, const acebound_result* result,
                                               size_t index) {
  return guarded([&] {
    output(name, "name");
    const auto& frames = require(result, "result").frames;
    *name = index < frames.size() ? frames[index].first.c_str() : nullptr;
  });
}

acebound_status acebound_result_get_frame(const acebound_frame** frame,
                                          const acebound_result* result, const char* name) {
  return guarded([&] {
    output(frame, "frame");
    *frame = &frame_named(result, require_text(name, "name"));
  });
}

acebound_status acebound_result_get_json(const char** text, const acebound_result* result) {
  return get_text(text, result, &acebound_result::json);
}

acebound_status acebound_result_get_report(const char** text, const acebound_result* result) {
  return get_text(text, result, &acebound_result::report);
}
