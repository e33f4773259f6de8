acebound <- function(data, graph, treatment = NULL, outcome = NULL, from = NULL, to = NULL,
                     assume = NULL, counts = NULL, ..., query = NULL, where = NULL, level = NULL,
                     baselines = FALSE, ladder = NULL, sensitivity = NULL, over = NULL,
                     progress = interactive()) {
  fit <- fit_for_one_query(
    data, graph, treatment, outcome, assume, counts, ...,
    progress = progress
  )
  on.exit(.Call(c_release, fit$cache$handle))
  ace_bounds(fit, from, to, query, where, level, baselines, ladder, sensitivity, over, progress)
}

ace_bounds <- function(fit, from = NULL, to = NULL, query = NULL, where = NULL, level = NULL,
                       baselines = FALSE, ladder = NULL, sensitivity = NULL, over = NULL,
                       progress = interactive()) {
  handle <- live_handle(fit, progress)
  question <- c(
    contrast(fit, from, to),
    list(
      query = query, where = where, level = level, baselines = baselines, ladder = unlist(ladder),
      sensitivity = sensitivity, over = over
    )
  )
  parts <- with_progress(progress, function(report) .Call(c_answer, handle, question, report))
  result <- c(unclass(parts$summary), parts, seed = fit$settings$seed)
  class(result) <- "acebound"
  warn_of_status(result)
}

contrast <- function(fit, from, to) {
  if (!is.null(to) && length(to) == 0) {
    fail("argument", "`to` is empty; give at least one value of the treatment.")
  }
  lapply(list(from = from, to = to), as_level, fit, role_name(fit, "treatment"))
}

ace_witness <- function(fit, side, from = NULL, to = NULL, query = NULL, where = NULL, rows = 1000,
                        progress = interactive()) {
  handle <- live_handle(fit, progress)
  question <- c(contrast(fit, from, to), list(query = query, where = where))
  units <- with_progress(progress, function(report) {
    .Call(c_draw_witness, handle, question, side, rows, report)
  })
  about <- list(
    side = side, treatment = role_name(fit, "treatment"), outcome = role_name(fit, "outcome"),
    mass = c(fit$settings$counts, fit$settings$weights)
  )
  # Only the columns that plot() draws.
  about$data <- fit$data[unique(c(about$treatment, about$outcome, about$mass))]
  structure(units, class = c("acebound_witness", class(units)), about = about)
}
