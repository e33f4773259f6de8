#include "handles.h"
#include "report/listings.h"
#include "support/files.h"
#include "support/limits.h"

using namespace acebound;
using namespace acebound::capi;

acebound_status acebound_graph_new(acebound_graph** out) {
  return create(out, [] { return Graph(); });
}

acebound_status acebound_graph_parse(acebound_graph** out, const char* text) {
  return create(out, [&] { return parse_graph(&require(text, "text")); });
}

acebound_status acebound_graph_read(acebound_graph** out, const char* path) {
  return create(out, [&] {
    return parse_graph(read_text_file(require_text(path, "path"), limits::text_bytes));
  });
}

void acebound_graph_free(acebound_graph* graph) { delete graph; }

acebound_status acebound_graph_add_node(acebound_graph* graph, const char* name) {
  return guarded([&] { require(graph, "graph").graph.add_node(require_text(name, "name")); });
}

acebound_status acebound_graph_add_latent(acebound_graph* graph, const char* name) {
  return guarded([&] { require(graph, "graph").graph.set_latent(require_text(name, "name")); });
}

acebound_status acebound_graph_add_edge(acebound_graph* graph, const char* from, const char* to) {
  return guarded([&] {
    require(graph, "graph").graph.add_edge(require_text(from, "from"), require_text(to, "to"));
  });
}

acebound_status acebound_graph_add_bidirected(acebound_graph* graph, const char* one,
                                              const char* other) {
  return guarded([&] {
    require(graph, "graph")
        .graph.add_bidirected(require_text(one, "one"), require_text(other, "other"));
  });
}

acebound_status acebound_graph_list_nodes(acebound_frame** out, const acebound_graph* graph) {
  return create(out, [&] { return describe_graph(require(graph, "graph").graph); });
}
