// Graphs, options and fits. A setting that is NULL keeps the library's default.
#include "glue.h"

// Doubles hold every whole number up to this one.
static const double largest_seed = 9007199254740992.0;

static void add_nodes(acebound_graph* graph, SEXP names,
                      acebound_status (*add)(acebound_graph*, const char*)) {
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    check(add(graph, text_at(names, i, "graph")));
  }
}

// `ends` holds each edge's two names in turn.
static void add_edges(acebound_graph* graph, SEXP ends,
                      acebound_status (*add)(acebound_graph*, const char*, const char*)) {
  for (R_xlen_t i = 0; i + 1 < Rf_xlength(ends); i += 2) {
    check(add(graph, text_at(ends, i, "graph"), text_at(ends, i + 1, "graph")));
  }
}

SEXP new_graph(SEXP parts) {
  SEXP owner = PROTECT(new_owner(KIND_GRAPH));
  SEXP text = field(parts, "text");
  acebound_graph* graph = NULL;
  check(Rf_isNull(text) ? acebound_graph_new(&graph)
                        : acebound_graph_parse(&graph, one_text(text, "graph")));
  R_SetExternalPtrAddr(owner, graph);
  add_nodes(graph, field(parts, "nodes"), acebound_graph_add_node);
  add_nodes(graph, field(parts, "latent"), acebound_graph_add_latent);
  add_edges(graph, field(parts, "directed"), acebound_graph_add_edge);
  add_edges(graph, field(parts, "bidirected"), acebound_graph_add_bidirected);
  UNPROTECT(1);
  return owner;
}

SEXP list_nodes(SEXP graph) {
  SEXP owner = PROTECT(new_owner(KIND_FRAME));
  acebound_frame* frame = NULL;
  check(acebound_graph_list_nodes(&frame, address(graph, KIND_GRAPH)));
  R_SetExternalPtrAddr(owner, frame);
  SEXP out = take_frame(owner);
  UNPROTECT(1);
  return out;
}

static void set_names(acebound_options* options, SEXP settings) {
  static const struct {
    const char* name;
    acebound_status (*set)(acebound_options*, const char*);
  } setters[] = {{"treatment", acebound_options_set_treatment},
                 {"outcome", acebound_options_set_outcome},
                 {"outcome_level", acebound_options_set_outcome_level},
                 {"counts", acebound_options_set_counts},
                 {"weights", acebound_options_set_weights},
                 {"cluster", acebound_options_set_cluster}};
  for (size_t i = 0; i < COUNT(setters); ++i) {
    SEXP value = field(settings, setters[i].name);
    if (!Rf_isNull(value)) {
      check(setters[i].set(options, one_text(value, setters[i].name)));
    }
  }
}

static void set_codes(acebound_options* options, SEXP settings) {
  static const struct {
    const char* name;
    acebound_status (*set)(acebound_options*, int32_t);
    const char* choices[3];  // in the order of their codes; none for a whole number
  } setters[] = {{"missing", acebound_options_set_missing, {"bound", "drop"}},
                 {"method", acebound_options_set_method, {"auto", "adversarial"}},
                 {"noise", acebound_options_set_noise, {"cause", "component"}},
                 {"device", acebound_options_set_device, {"cpu", "cuda"}},
                 {"threads", acebound_options_set_threads, {NULL}},
                 {"max_steps", acebound_options_set_max_steps, {NULL}}};
  for (size_t i = 0; i < COUNT(setters); ++i) {
    const char* name = setters[i].name;
    SEXP value = field(settings, name);
    if (!Rf_isNull(value)) {
      check(setters[i].set(options, setters[i].choices[0]
                                        ? choice(one_text(value, name), name, setters[i].choices)
                                        : (int32_t)one_whole(value, name, INT32_MAX)));
    }
  }
}

static void set_number(acebound_options* options, SEXP settings, const char* name,
                       acebound_status (*set)(acebound_options*, double)) {
  SEXP value = field(settings, name);
  if (!Rf_isNull(value)) {
    check(set(options, one_number(value, name)));
  }
}

static void set_types(acebound_options* options, SEXP types) {
  static const char* const choices[] = {"auto", "categorical", "ordinal", "continuous", NULL};
  SEXP names = PROTECT(Rf_getAttrib(types, R_NamesSymbol));
  if (Rf_xlength(names) != Rf_xlength(types)) {
    refuse("types", "named by variable, as in c(age = \"continuous\")");
  }
  for (R_xlen_t i = 0; i < Rf_xlength(types); ++i) {
    const acebound_type type = choice(text_at(types, i, "types"), "types", choices);
    check(acebound_options_set_type(options, text_at(names, i, "types"), type));
  }
  UNPROTECT(1);
}

SEXP new_options(SEXP settings) {
  SEXP owner = PROTECT(new_owner(KIND_OPTIONS));
  acebound_options* options = NULL;
  check(acebound_options_new(&options));
  R_SetExternalPtrAddr(owner, options);
  set_names(options, settings);
  set_codes(options, settings);
  set_types(options, field(settings, "types"));
  SEXP assume = field(settings, "assume");
  for (R_xlen_t i = 0; i < Rf_xlength(assume); ++i) {
    check(acebound_options_add_assumption(options, text_at(assume, i, "assume")));
  }
  set_number(options, settings, "time_limit", acebound_options_set_time_limit);
  set_number(options, settings, "network_size", acebound_options_set_network_size);
  const double seed = one_whole(field(settings, "seed"), "seed", largest_seed);
  check(acebound_options_set_seed(options, (uint64_t)seed));
  UNPROTECT(1);
  return owner;
}

SEXP new_fit(SEXP graph, SEXP table, SEXP options, SEXP report) {
  SEXP owner = PROTECT(new_owner(KIND_FIT));
  watcher watching = {.report = report, .jump = PROTECT(R_MakeUnwindCont())};
  acebound_fit* fit = NULL;
  const acebound_status status =
      acebound_fit_new(&fit, address(graph, KIND_GRAPH), address(table, KIND_TABLE),
                       address(options, KIND_OPTIONS), watch, &watching);
  R_SetExternalPtrAddr(owner, fit);
  check_watched(status, &watching);
  UNPROTECT(2);
  return owner;
}
