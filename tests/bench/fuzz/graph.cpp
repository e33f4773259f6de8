#include "graph/graph.h"

#include "harness.h"
#include "support/scanner.h"

using namespace acebound;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzzing::run(data, size, [](const std::string& text) {
    const Diagram diagram = parse_graph(text).diagram();
    fuzzing::require(maximal_causes(diagram.hidden_causes) == diagram.hidden_causes);
    for (const int child : diagram.variables()) {
      fuzzing::require(diagram.parents[child].empty() || diagram.parents[child].back() < child);
      const std::string typed = typed_name(diagram.names[child]);
      fuzzing::require(Scanner(typed, ErrorKind::graph, "name").take_name() ==
                       diagram.names[child]);
    }
  });
}
