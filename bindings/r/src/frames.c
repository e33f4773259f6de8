#include "glue.h"

static SEXP text_column(const acebound_frame* frame, size_t column, R_xlen_t rows) {
  SEXP out = PROTECT(Rf_allocVector(STRSXP, rows));
  for (R_xlen_t row = 0; row < rows; ++row) {
    const char* text = NULL;
    check(acebound_frame_get_text(&text, frame, column, row));
    SET_STRING_ELT(out, row, make_text(text));
  }
  UNPROTECT(1);
  return out;
}

static SEXP number_column(const acebound_frame* frame, size_t column, R_xlen_t rows,
                          acebound_cell cell) {
  const double* values = NULL;
  check(acebound_frame_get_numbers(&values, frame, column));
  SEXP out = PROTECT(Rf_allocVector(REALSXP, rows));
  double* numbers = REAL(out);
  for (R_xlen_t row = 0; row < rows; ++row) {
    numbers[row] = ISNAN(values[row]) ? NA_REAL : values[row];
  }
  out = cell == ACEBOUND_CELL_FLAG ? Rf_coerceVector(out, LGLSXP) : out;
  UNPROTECT(1);
  return out;
}

SEXP as_data_frame(const acebound_frame* frame) {
  size_t rows = 0;
  size_t columns = 0;
  check(acebound_frame_get_size(&rows, &columns, frame));
  SEXP out = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)columns));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)columns));
  for (size_t i = 0; i < columns; ++i) {
    const char* name = NULL;
    acebound_cell cell = 0;
    check(acebound_frame_get_column(&name, &cell, frame, i));
    SET_STRING_ELT(names, (R_xlen_t)i, make_text(name));
    SET_VECTOR_ELT(out, (R_xlen_t)i,
                   cell == ACEBOUND_CELL_TEXT ? text_column(frame, i, (R_xlen_t)rows)
                                              : number_column(frame, i, (R_xlen_t)rows, cell));
  }
  // R's compact form of the row names 1, 2, ..., rows.
  SEXP row_names = PROTECT(Rf_allocVector(INTSXP, rows ? 2 : 0));
  if (rows) {
    INTEGER(row_names)[0] = NA_INTEGER;
    INTEGER(row_names)[1] = -(int)rows;
  }
  Rf_setAttrib(out, R_NamesSymbol, names);
  Rf_setAttrib(out, R_RowNamesSymbol, row_names);
  Rf_setAttrib(out, R_ClassSymbol, PROTECT(Rf_mkString("data.frame")));
  UNPROTECT(4);
  return out;
}

SEXP take_frame(SEXP owner) {
  SEXP out = PROTECT(as_data_frame(address(owner, KIND_FRAME)));
  release(owner);
  UNPROTECT(1);
  return out;
}
