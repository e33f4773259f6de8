#include "glue.h"

static SEXP tag(handle_kind kind) {
  static const char* const names[KINDS] = {"acebound_frame", "acebound_graph", "acebound_options",
                                           "acebound_table", "acebound_fit",   "acebound_query",
                                           "acebound_result"};
  return Rf_install(names[kind]);
}

static void* held(SEXP owner, handle_kind kind) {
  const int matches = TYPEOF(owner) == EXTPTRSXP && R_ExternalPtrTag(owner) == tag(kind);
  return matches ? R_ExternalPtrAddr(owner) : NULL;
}

// Freeing NULL is harmless, so at most one of these acts.
static void finalize(SEXP owner) {
  acebound_frame_free(held(owner, KIND_FRAME));
  acebound_graph_free(held(owner, KIND_GRAPH));
  acebound_options_free(held(owner, KIND_OPTIONS));
  acebound_table_free(held(owner, KIND_TABLE));
  acebound_fit_free(held(owner, KIND_FIT));
  acebound_query_free(held(owner, KIND_QUERY));
  acebound_result_free(held(owner, KIND_RESULT));
  R_ClearExternalPtr(owner);
}

SEXP new_owner(handle_kind kind) {
  SEXP owner = PROTECT(R_MakeExternalPtr(NULL, tag(kind), R_NilValue));
  // Not on exit: quitting from a progress function would free a fit that threads still read.
  R_RegisterCFinalizerEx(owner, finalize, FALSE);
  UNPROTECT(1);
  return owner;
}

void* address(SEXP owner, handle_kind kind) {
  void* pointer = held(owner, kind);
  if (!pointer) {
    refuse(CHAR(PRINTNAME(tag(kind))), "a live handle");
  }
  return pointer;
}

// R's collector cannot see the size of a table or a fit, so they are freed as soon as they are
// done.
SEXP release(SEXP owner) {
  if (TYPEOF(owner) == EXTPTRSXP) {
    finalize(owner);
  }
  return R_NilValue;
}

SEXP is_live(SEXP owner) { return Rf_ScalarLogical(held(owner, KIND_FIT) != NULL); }
