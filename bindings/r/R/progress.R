# Calls `work` with the function that hears of its progress, or with NULL for silence.
with_progress <- function(progress, work) {
  if (isFALSE(progress)) {
    return(work(NULL))
  }
  if (is.function(progress)) {
    return(work(progress))
  }
  if (!isTRUE(progress)) {
    fail("argument", "`progress` must be TRUE, FALSE or a function of the share done.")
  }
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  # Quick calls show no bar.
  due <- Sys.time() + 0.5
  work(function(share) {
    if (Sys.time() >= due) {
      if (is.null(bar)) bar <<- utils::txtProgressBar(style = 3, file = stderr())
      utils::setTxtProgressBar(bar, share)
    }
  })
}
