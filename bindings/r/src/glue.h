// R errors skip destructors, so the glue is C, every resource has an R owner before it exists, and
// errors are raised only after the library has returned.
#ifndef ACEBOUND_GLUE_H
#define ACEBOUND_GLUE_H

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>
#include <acebound.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

// values.c: R values in and out, and errors. `name` is the argument that an error blames.
void check(acebound_status status);
void refuse(const char* name, const char* wanted);
SEXP make_text(const char* text);
SEXP field(SEXP list, const char* name);
const char* text_at(SEXP values, R_xlen_t index, const char* name);
const char* one_text(SEXP value, const char* name);
double number_at(SEXP values, R_xlen_t index, const char* name);
double one_number(SEXP value, const char* name);
double one_whole(SEXP value, const char* name, double most);
int one_flag(SEXP value, const char* name);
// The position of `text` in `choices`, which ends with NULL.
int32_t choice(const char* text, const char* name, const char* const* choices);

// handles.c
typedef enum {
  KIND_FRAME,
  KIND_GRAPH,
  KIND_OPTIONS,
  KIND_TABLE,
  KIND_FIT,
  KIND_QUERY,
  KIND_RESULT,
  KINDS
} handle_kind;
SEXP new_owner(handle_kind kind);
void* address(SEXP owner, handle_kind kind);
SEXP release(SEXP owner);
SEXP is_live(SEXP owner);

// frames.c
SEXP as_data_frame(const acebound_frame* frame);
// Converts the frame that `owner` holds, and frees it.
SEXP take_frame(SEXP owner);

// progress.c
typedef struct {
  SEXP report;  // an R function of the share done, or NULL
  SEXP jump;    // from R_MakeUnwindCont(), protected by the caller
  int jumped;
  double share;
} watcher;
int32_t watch(double share, void* payload);
// Resumes the interrupt or error that `watch` trapped; otherwise checks the status.
void check_watched(acebound_status status, const watcher* watching);

// The entry points of problem.c, table.c and query.c.
SEXP new_graph(SEXP parts);
SEXP list_nodes(SEXP graph);
SEXP new_options(SEXP settings);
SEXP new_fit(SEXP graph, SEXP table, SEXP options, SEXP report);
SEXP list_needed(SEXP graph, SEXP options);
SEXP new_table(SEXP columns);
SEXP read_table(SEXP path, SEXP graph, SEXP options);
SEXP answer(SEXP fit, SEXP question, SEXP report);
SEXP draw_witness(SEXP fit, SEXP question, SEXP side, SEXP rows, SEXP report);

#endif
