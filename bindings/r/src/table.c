#include "glue.h"

// Room for a label and a code in each row, which the columns share: fresh memory costs more than
// the conversions do.
enum { SCRATCH_PER_ROW = sizeof(const char*) + sizeof(int32_t) };

static const char* text_or_null(SEXP text) {
  return text == NA_STRING ? NULL : Rf_translateCharUTF8(text);
}

// R stores each distinct string once, so a small cache of addresses codes a column without reading
// its text. A string that has left the cache is merely listed again.
static acebound_status add_text(acebound_table* table, const char* name, SEXP column,
                                const char** labels) {
  enum { SLOTS = 1024, SPACING = 8 };
  const size_t rows = (size_t)Rf_xlength(column);
  const SEXP* cells = STRING_PTR_RO(column);
  int32_t* codes = (int32_t*)(labels + rows);
  int32_t count = 0;
  struct {
    SEXP text;
    int32_t code;
  } cache[SLOTS] = {{NULL, 0}};
  for (size_t i = 0; i < rows; ++i) {
    const size_t slot = (uintptr_t)cells[i] / SPACING % SLOTS;
    if (cache[slot].text != cells[i]) {
      cache[slot].text = cells[i];
      labels[count] = text_or_null(cells[i]);
      cache[slot].code = labels[count] ? count++ : -1;
    }
    codes[i] = cache[slot].code;
  }
  return acebound_table_add_coded_text(table, name, codes, rows, labels, (size_t)count);
}

static acebound_status add_factor(acebound_table* table, const char* name, SEXP column,
                                  int32_t* codes) {
  SEXP levels = PROTECT(Rf_coerceVector(Rf_getAttrib(column, R_LevelsSymbol), STRSXP));
  const size_t rows = (size_t)Rf_xlength(column);
  const size_t count = (size_t)Rf_xlength(levels);
  const int* positions = INTEGER_RO(column);
  const int missing = NA_INTEGER;
  for (size_t i = 0; i < rows; ++i) {
    codes[i] = positions[i] == missing ? -1 : positions[i] - 1;
  }
  const char** labels = (const char**)R_alloc(count, sizeof(const char*));
  for (size_t i = 0; i < count; ++i) {
    labels[i] = text_or_null(STRING_ELT(levels, (R_xlen_t)i));
  }
  const acebound_status status = acebound_table_add_factor(
      table, name, codes, rows, labels, count,
      Rf_inherits(column, "ordered") ? ACEBOUND_TYPE_ORDINAL : ACEBOUND_TYPE_AUTO);
  UNPROTECT(1);
  return status;
}

// Only factors and strings need `scratch`.
static acebound_status add_column(acebound_table* table, const char* name, SEXP column,
                                  void* scratch) {
  const size_t rows = (size_t)Rf_xlength(column);
  if (Rf_isFactor(column)) {
    return add_factor(table, name, column, scratch);
  }
  if (Rf_isString(column)) {
    return add_text(table, name, column, (const char**)scratch);
  }
  if (Rf_isLogical(column)) {
    // A logical NA is negative, which is the library's code for a missing value too.
    static const char* const labels[] = {"FALSE", "TRUE"};
    return acebound_table_add_factor(table, name, LOGICAL_RO(column), rows, labels, COUNT(labels),
                                     ACEBOUND_TYPE_AUTO);
  }
  return Rf_isReal(column)
             ? acebound_table_add_numbers(table, name, REAL_RO(column), rows, ACEBOUND_TYPE_AUTO)
             : acebound_table_add_int32(table, name, INTEGER_RO(column), rows, ACEBOUND_TYPE_AUTO);
}

SEXP new_table(SEXP columns) {
  SEXP owner = PROTECT(new_owner(KIND_TABLE));
  SEXP names = PROTECT(Rf_getAttrib(columns, R_NamesSymbol));
  acebound_table* table = NULL;
  check(acebound_table_new(&table));
  R_SetExternalPtrAddr(owner, table);
  void* scratch = NULL;
  R_xlen_t room = 0;
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    SEXP column = VECTOR_ELT(columns, i);
    if ((Rf_isFactor(column) || Rf_isString(column)) && Rf_xlength(column) > room) {
      room = Rf_xlength(column);
      scratch = R_alloc((size_t)room, SCRATCH_PER_ROW);
    }
    check(add_column(table, text_at(names, i, "names(data)"), column, scratch));
  }
  UNPROTECT(2);
  return owner;
}

SEXP read_table(SEXP path, SEXP graph, SEXP options) {
  SEXP owner = PROTECT(new_owner(KIND_TABLE));
  acebound_table* table = NULL;
  check(acebound_table_read_csv(&table, one_text(path, "data"), address(graph, KIND_GRAPH),
                                address(options, KIND_OPTIONS)));
  R_SetExternalPtrAddr(owner, table);
  UNPROTECT(1);
  return owner;
}

SEXP list_needed(SEXP graph, SEXP options) {
  SEXP owner = PROTECT(new_owner(KIND_FRAME));
  acebound_frame* frame = NULL;
  check(acebound_table_list_needed(&frame, address(graph, KIND_GRAPH),
                                   address(options, KIND_OPTIONS)));
  R_SetExternalPtrAddr(owner, frame);
  SEXP out = take_frame(owner);
  UNPROTECT(1);
  return out;
}
