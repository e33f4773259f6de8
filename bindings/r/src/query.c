// Queries, results and witnesses. A part of the question that is NULL keeps the library's default.
#include "glue.h"

static void set_contrast(acebound_query* query, SEXP from, SEXP to) {
  if (Rf_isString(from)) {
    check(acebound_query_set_from_label(query, one_text(from, "from")));
  } else if (!Rf_isNull(from)) {
    check(acebound_query_set_from(query, one_number(from, "from")));
  }
  for (R_xlen_t i = 0; i < Rf_xlength(to); ++i) {
    check(Rf_isString(to) ? acebound_query_add_to_label(query, text_at(to, i, "to"))
                          : acebound_query_add_to(query, number_at(to, i, "to")));
  }
}

static void set_sensitivity(acebound_query* query, SEXP assumption, SEXP over) {
  if (Rf_isNull(assumption)) {
    if (!Rf_isNull(over)) {
      refuse("over", "given with an assumption in `sensitivity`");
    }
    return;
  }
  const size_t count = (size_t)Rf_xlength(over);
  double* values = (double*)R_alloc(count, sizeof(double));
  for (size_t i = 0; i < count; ++i) {
    values[i] = number_at(over, (R_xlen_t)i, "over");
  }
  check(acebound_query_set_sensitivity(query, one_text(assumption, "sensitivity"), values, count));
}

static void set_extras(acebound_query* query, SEXP question) {
  SEXP baselines = field(question, "baselines");
  if (!Rf_isNull(baselines)) {
    check(acebound_query_set_baselines(query, one_flag(baselines, "baselines")));
  }
  SEXP ladder = field(question, "ladder");
  for (R_xlen_t i = 0; i < Rf_xlength(ladder); ++i) {
    check(acebound_query_add_ladder_step(query, text_at(ladder, i, "ladder")));
  }
  set_sensitivity(query, field(question, "sensitivity"), field(question, "over"));
}

static SEXP new_query(SEXP question) {
  static const char* const estimands[] = {"ace", "mean", "att", "ratio", "late", NULL};
  SEXP owner = PROTECT(new_owner(KIND_QUERY));
  acebound_query* query = NULL;
  check(acebound_query_new(&query));
  R_SetExternalPtrAddr(owner, query);
  set_contrast(query, field(question, "from"), field(question, "to"));
  set_extras(query, question);
  SEXP estimand = field(question, "query");
  if (!Rf_isNull(estimand)) {
    const acebound_estimand code = choice(one_text(estimand, "query"), "query", estimands);
    check(acebound_query_set_estimand(query, code));
  }
  SEXP where = field(question, "where");
  if (!Rf_isNull(where)) {
    check(acebound_query_set_where(query, one_text(where, "where")));
  }
  SEXP level = field(question, "level");
  if (!Rf_isNull(level)) {
    check(acebound_query_set_level(query, one_number(level, "level")));
  }
  UNPROTECT(1);
  return owner;
}

static const char* frame_name(const acebound_result* result, R_xlen_t index) {
  const char* name = NULL;
  check(acebound_result_get_frame_name(&name, result, index));
  return name;
}

// Every frame by its name, and then the report and the JSON.
static SEXP as_list(const acebound_result* result) {
  static const struct {
    const char* name;
    acebound_status (*get)(const char**, const acebound_result*);
  } texts[] = {{"report", acebound_result_get_report}, {"json", acebound_result_get_json}};
  R_xlen_t frames = 0;
  while (frame_name(result, frames)) {
    ++frames;
  }
  SEXP out = PROTECT(Rf_allocVector(VECSXP, frames + (R_xlen_t)COUNT(texts)));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, Rf_xlength(out)));
  for (R_xlen_t i = 0; i < frames; ++i) {
    const acebound_frame* frame = NULL;
    check(acebound_result_get_frame(&frame, result, frame_name(result, i)));
    SET_STRING_ELT(names, i, make_text(frame_name(result, i)));
    SET_VECTOR_ELT(out, i, as_data_frame(frame));
  }
  for (R_xlen_t i = frames; i < Rf_xlength(out); ++i) {
    const char* text = NULL;
    check(texts[i - frames].get(&text, result));
    SET_STRING_ELT(names, i, make_text(texts[i - frames].name));
    SET_VECTOR_ELT(out, i, Rf_ScalarString(make_text(text)));
  }
  Rf_setAttrib(out, R_NamesSymbol, names);
  UNPROTECT(2);
  return out;
}

SEXP answer(SEXP fit, SEXP question, SEXP report) {
  SEXP query = PROTECT(new_query(question));
  SEXP owner = PROTECT(new_owner(KIND_RESULT));
  watcher watching = {.report = report, .jump = PROTECT(R_MakeUnwindCont())};
  acebound_result* result = NULL;
  const acebound_status status = acebound_result_new(&result, address(fit, KIND_FIT),
                                                     address(query, KIND_QUERY), watch, &watching);
  R_SetExternalPtrAddr(owner, result);
  check_watched(status, &watching);
  SEXP out = PROTECT(as_list(result));
  release(owner);
  UNPROTECT(4);
  return out;
}

SEXP draw_witness(SEXP fit, SEXP question, SEXP side, SEXP rows, SEXP report) {
  static const char* const sides[] = {"lower", "upper", NULL};
  const acebound_side code = choice(one_text(side, "side"), "side", sides);
  const size_t count = (size_t)one_whole(rows, "rows", INT32_MAX);
  SEXP query = PROTECT(new_query(question));
  SEXP owner = PROTECT(new_owner(KIND_FRAME));
  watcher watching = {.report = report, .jump = PROTECT(R_MakeUnwindCont())};
  acebound_frame* frame = NULL;
  const acebound_status status = acebound_fit_draw_witness(
      &frame, address(fit, KIND_FIT), address(query, KIND_QUERY), code, count, watch, &watching);
  R_SetExternalPtrAddr(owner, frame);
  check_watched(status, &watching);
  SEXP out = take_frame(owner);
  UNPROTECT(3);
  return out;
}
