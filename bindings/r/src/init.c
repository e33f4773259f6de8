#include <R_ext/Rdynload.h>

#include "glue.h"

// The loaded library's version, and whether it has the interface that the glue was compiled for.
static SEXP library_version(void) {
  const char* names[] = {"version", "compatible", ""};
  SEXP out = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(out, 0, Rf_mkString(acebound_version()));
  SET_VECTOR_ELT(out, 1, Rf_ScalarLogical(acebound_abi_version() == ACEBOUND_ABI_VERSION));
  UNPROTECT(1);
  return out;
}

// Going through void (*)(void) is how C marks a change of function type as meant.
#define ROUTINE(name, arguments) {#name, (DL_FUNC)(void (*)(void))(name), arguments}

void R_init_acebound(DllInfo* dll) {
  static const R_CallMethodDef routines[] = {
      ROUTINE(answer, 3),      ROUTINE(draw_witness, 5),    ROUTINE(is_live, 1),
      ROUTINE(list_needed, 2), ROUTINE(list_nodes, 1),      ROUTINE(new_fit, 4),
      ROUTINE(new_graph, 1),   ROUTINE(new_options, 1),     ROUTINE(new_table, 1),
      ROUTINE(read_table, 3),  ROUTINE(library_version, 0), ROUTINE(release, 1),
      {NULL, NULL, 0}};
  R_registerRoutines(dll, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
}
