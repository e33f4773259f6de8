#include <math.h>
#include <stdio.h>
#include <string.h>

#include "glue.h"

enum { MESSAGE_SIZE = 256 };

SEXP make_text(const char* text) { return text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING; }

static void raise_error(acebound_status status, const char* text) {
  SEXP message = PROTECT(Rf_ScalarString(make_text(text)));
  SEXP kind = PROTECT(Rf_mkString(acebound_status_name(status)));
  SEXP package = PROTECT(Rf_mkString("acebound"));
  SEXP call = PROTECT(Rf_lang3(Rf_install("fail"), kind, message));
  Rf_eval(call, R_FindNamespace(package));
  UNPROTECT(4);
}

void check(acebound_status status) {
  if (status != ACEBOUND_OK) {
    raise_error(status, acebound_last_error());
  }
}

void refuse(const char* name, const char* wanted) {
  char message[2 * MESSAGE_SIZE];
  snprintf(message, sizeof message, "`%s` must be %s.", name, wanted);
  raise_error(ACEBOUND_ERROR_ARGUMENT, message);
}

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  return R_NilValue;
}

const char* text_at(SEXP values, R_xlen_t index, const char* name) {
  if (!Rf_isString(values) || STRING_ELT(values, index) == NA_STRING) {
    refuse(name, "text, with no NA");
  }
  return Rf_translateCharUTF8(STRING_ELT(values, index));
}

const char* one_text(SEXP value, const char* name) {
  if (!Rf_isString(value) || Rf_xlength(value) != 1) {
    refuse(name, "a single string");
  }
  return text_at(value, 0, name);
}

double number_at(SEXP values, R_xlen_t index, const char* name) {
  if (Rf_isInteger(values) && INTEGER_ELT(values, index) != NA_INTEGER) {
    return INTEGER_ELT(values, index);
  }
  if (!Rf_isReal(values) || ISNAN(REAL_ELT(values, index))) {
    refuse(name, "numeric, with no NA");
  }
  return REAL_ELT(values, index);
}

double one_number(SEXP value, const char* name) {
  if (Rf_xlength(value) != 1) {
    refuse(name, "a single number");
  }
  return number_at(value, 0, name);
}

double one_whole(SEXP value, const char* name, double most) {
  const double number = one_number(value, name);
  if (number < 0 || number > most || number != floor(number)) {
    char wanted[MESSAGE_SIZE];
    snprintf(wanted, sizeof wanted, "a whole number from 0 to %.0f", most);
    refuse(name, wanted);
  }
  return number;
}

int one_flag(SEXP value, const char* name) {
  if (!Rf_isLogical(value) || Rf_xlength(value) != 1 || LOGICAL_ELT(value, 0) == NA_LOGICAL) {
    refuse(name, "TRUE or FALSE");
  }
  return LOGICAL_ELT(value, 0);
}

int32_t choice(const char* text, const char* name, const char* const* choices) {
  char wanted[MESSAGE_SIZE] = "one of";
  for (int32_t i = 0; choices[i]; ++i) {
    if (strcmp(text, choices[i]) == 0) {
      return i;
    }
    const size_t used = strlen(wanted);
    snprintf(wanted + used, sizeof wanted - used, "%s \"%s\"", i ? "," : "", choices[i]);
  }
  refuse(name, wanted);
  return -1;
}
