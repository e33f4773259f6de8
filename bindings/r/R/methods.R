print.acebound <- function(x, ...) {
  cat(x$report)
  invisible(x)
}

summary.acebound <- function(object, ...) {
  structure(unclass(object), class = "summary.acebound")
}

print.summary.acebound <- function(x, ...) {
  cat(x$report)
  cat("\nVariables\n")
  print(x$variables, row.names = FALSE)
  cat("\nSeed: ", format(x$seed, scientific = FALSE), "\n", sep = "")
  invisible(x)
}

interval_columns <- c("lower", "upper", "ci_lower", "ci_upper")

as.data.frame.acebound <- function(x, ...) x$effects[c("to", interval_columns)]

confint.acebound <- function(object, parm, level = object$level, ...) {
  if (!isTRUE(all.equal(level, object$level))) {
    fail(
      "argument", "This result holds ", 100 * object$level, "% intervals. For others, pass ",
      "`level = ", level, "` to acebound() or ace_bounds()."
    )
  }
  effects <- object$effects
  # The interval does not leave equal tails, so its ends are not named as percentiles.
  ends <- cbind(ci_lower = effects$ci_lower, ci_upper = effects$ci_upper)
  rownames(ends) <- effects$to
  if (missing(parm)) ends else ends[parm, , drop = FALSE]
}

tidy.acebound <- function(x, ...) {
  effects <- as.data.frame(x)
  names(effects) <- c("to", "lower", "upper", "conf.low", "conf.high")
  cbind(term = rep(x$treatment, nrow(effects)), from = rep(x$from, nrow(effects)), effects)
}

glance.acebound <- function(x, ...) {
  data.frame(
    x$summary[c("status", "method", "guarantee", "query", "level")],
    statistic = x$fit_statistic, p.value = x$fit_p_value, nobs = x$observations
  )
}
