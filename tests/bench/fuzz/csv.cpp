// The first byte picks the options, and the rest is the file.

#include "data/csv.h"

#include "harness.h"
#include "problem/build.h"

using namespace acebound;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzzing::run(data, size, [&](const std::string& text) {
    static const Graph graph = parse_graph("x [exposure] y [outcome] x -> y");
    const auto picks = [&](unsigned bit) { return size > 0 && (data[0] >> bit & 1U) != 0; };
    ProblemOptions options;
    options.counts = picks(0) ? "n" : "";
    options.weights = picks(1) ? "w" : "";
    options.cluster = picks(2) ? "g" : "";
    options.missing = picks(3) ? MissingPolicy::drop : MissingPolicy::bound;
    options.outcome_level = picks(4) ? "1" : "";
    if (picks(5)) {
      options.types["x"] = picks(7) ? VariableType::categorical : VariableType::continuous;
    }
    if (picks(6)) {
      options.types["y"] = picks(7) ? VariableType::ordinal : VariableType::continuous;
    }
    const Table table = read_csv(text.substr(size > 0 ? 1 : 0), columns_used(graph, options));
    const Problem problem = build_problem(graph, table, options);
    fuzzing::check_problem(problem);
    fuzzing::require(problem.input.rows_used <= table.rows());
  });
}
