// An interrupt, a time limit or an error in the user's progress function makes R jump. The jump is
// held here, the library is told to cancel, and the jump resumes once the library has returned.
#include <setjmp.h>

#include "glue.h"

static SEXP visit_r(void* payload) {
  const watcher* watching = payload;
  R_CheckUserInterrupt();
  if (!Rf_isNull(watching->report)) {
    SEXP share = PROTECT(Rf_ScalarReal(watching->share));
    Rf_eval(PROTECT(Rf_lang2(watching->report, share)), R_GlobalEnv);
    UNPROTECT(2);
  }
  return R_NilValue;
}

static void hold_jump(void* landing, Rboolean jumping) {
  if (jumping) {
    longjmp(*(jmp_buf*)landing, 1);
  }
}

int32_t watch(double share, void* payload) {
  watcher* watching = payload;
  jmp_buf landing;
  if (watching->jumped) {
    return 1;
  }
  if (setjmp(landing)) {
    watching->jumped = 1;
    return 1;
  }
  watching->share = share;
  R_UnwindProtect(visit_r, watching, hold_jump, &landing, watching->jump);
  return 0;
}

void check_watched(acebound_status status, const watcher* watching) {
  if (watching->jumped) {
    R_ContinueUnwind(watching->jump);
  }
  check(status);
}
