#include "handles.h"
#include "plan/refusal.h"
#include "report/listings.h"
#include "support/processors.h"

using namespace acebound;
using namespace acebound::capi;

namespace {

constexpr size_t max_witness_rows = 10'000'000;

}  // namespace

Control capi::make_control(int threads, acebound_progress progress, void* payload) {
  Control::Progress callback;
  if (progress != nullptr) {
    callback = [=](double share) { return progress(share, payload) != 0; };
  }
  return Control(threads > 0 ? threads : default_threads(), std::move(callback));
}

acebound_status acebound_fit_new(acebound_fit** out, const acebound_graph* graph,
                                 const acebound_table* table, const acebound_options* options,
                                 acebound_progress progress, void* payload) {
  return guarded([&] {
    output(out, "out");
    const auto [choices, threads] = or_defaults(options);
    Problem problem =
        build_problem(require(graph, "graph").graph, require(table, "table").table, choices);
    Control control = make_control(threads, progress, payload);
    control.checkpoint();
    refuse_unless_falsified(problem, control);
    *out = new acebound_fit{.fit = Fit(std::move(problem), control), .threads = threads};
  });
}

void acebound_fit_free(acebound_fit* fit) { delete fit; }

acebound_status acebound_fit_draw_witness(acebound_frame** out, const acebound_fit* fit,
                                          const acebound_query* query, acebound_side side,
                                          size_t rows, acebound_progress progress, void* payload) {
  return create(out, [&] {
    const Problem& problem = require(fit, "fit").fit.problem();
    const Side end = decode(side, {Side::lower, Side::upper}, "side");
    check(rows >= 1 && rows <= max_witness_rows, "a witness has from 1 to 10,000,000 rows");
    const Query question = build_query(problem, or_defaults(query).options);
    check(question.to.size() == 1, "a witness needs a query with a single 'to' value");
    Control control = make_control(fit->threads, progress, payload);
    control.checkpoint();
    return describe_witness(problem, fit->fit.witness(question, end, rows, control));
  });
}
