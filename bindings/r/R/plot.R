plot.acebound <- function(x, type = NULL, to = NULL, ...) {
  drawers <- list(
    ladder = plot_ladder, sensitivity = plot_sensitivity, curve = plot_curve,
    interval = plot_interval, progress = plot_progress
  )
  asked <- names(Filter(nrow, unclass(x)[c("ladder", "sensitivity")]))
  is_curve <- is.numeric(x$effects$to) && nrow(x$effects) > 1
  type <- type %||% c(asked, if (is_curve) "curve", "interval")[1]
  if (!isTRUE(type %in% names(drawers))) {
    fail("argument", "`type` must be one of ", toString(dQuote(names(drawers), FALSE)), ".")
  }
  invisible(drawers[[type]](x, to, list(...)))
}

# The rows of one of a result's tables at the treatment values `to`; by default at all of them, or
# at the first where a plot shows `one`.
rows_to_plot <- function(x, table, to, otherwise, one = FALSE) {
  rows <- x[[table]]
  if (NROW(rows) == 0) {
    fail("argument", "There is nothing to plot: ", otherwise, ".")
  }
  if (is.null(to) && !one) {
    return(rows)
  }
  to <- to %||% rows$to[1]
  if (!all(to %in% rows$to) || (one && length(to) != 1)) {
    choices <- toString(unique(rows$to))
    fail("argument", "`to` must be ", if (one) "one of " else "among ", choices, ".")
  }
  rows[rows$to %in% to, ]
}

effects_to_plot <- function(x, to) rows_to_plot(x, "effects", to, "the data contradict the model")

plot_interval <- function(x, to, dots) {
  effects <- effects_to_plot(x, to)
  rows <- data.frame(label = setting(x, effects$to), effects[interval_columns], ink = inks$bounds)
  baselines <- x$baselines
  if (NROW(baselines) > 0) {
    baselines <- baselines[baselines$to %in% effects$to, ]
    at <- if (nrow(effects) > 1) paste(",", setting(x, baselines$to))
    rows <- rbind(rows, data.frame(
      label = paste0(baselines$method, at), lower = baselines$estimate, upper = baselines$estimate,
      baselines[c("ci_lower", "ci_upper")], ink = baseline_inks(baselines$method)
    ))
  }
  draw_bars(rows, x, caption(x), dots)
  effects
}

plot_ladder <- function(x, to, dots) {
  rungs <- rows_to_plot(x, "ladder", to, "ask for a ladder with `ladder =`", one = TRUE)
  label <- c("at the start", paste("+", rungs$assumption[-1], recycle0 = TRUE))
  label <- paste0(label, ifelse(rungs$status == "unconverged", " (unconverged)", ""))
  rows <- data.frame(label, rungs[interval_columns], ink = inks$bounds)
  draw_bars(rows, x, caption(x, rungs$to[1]), dots)
  rungs
}

plot_curve <- function(x, to, dots) {
  effects <- effects_to_plot(x, to)
  if (!is.numeric(effects$to) || nrow(effects) < 2) {
    fail("argument", "A curve needs at least two numbers in `to`.")
  }
  effects <- effects[order(effects$to), ]
  baselines <- x$baselines
  defaults <- list(xlab = x$treatment, sub = caption(x))
  draw_band(effects$to, effects, x, defaults, dots, also = baselines$estimate)
  methods <- unique(baselines$method)
  for (i in seq_along(methods)) {
    rows <- baselines[baselines$method == methods[i] & baselines$to %in% effects$to, ]
    rows <- rows[order(rows$to), ]
    graphics::lines(rows$to, rows$estimate, col = baseline_inks(methods)[i], lty = i + 1, lwd = 2)
  }
  draw_key(x, methods, baseline_inks(methods), seq_along(methods) + 1)
  effects
}

plot_sensitivity <- function(x, to, dots) {
  curve <- rows_to_plot(x, "sensitivity", to, "ask for a curve with `sensitivity =`", one = TRUE)
  defaults <- list(
    xlab = paste("The limit in", x$sensitivity_assumption), sub = caption(x, curve$to[1])
  )
  draw_band(curve$value, curve, x, defaults, dots)
  tipping <- x$tipping
  lost <- tipping$bounds[tipping$to == curve$to[1]]
  lost <- lost[is.finite(lost)]
  graphics::abline(v = lost, col = inks$accent, lty = 2, lwd = 2)
  draw_yardsticks(x$yardsticks)
  draw_key(x, paste("sign lost at", signif(lost, 3), recycle0 = TRUE), inks$accent[length(lost)], 2)
  curve
}

# Marks the strongest observed covariates on the axis, to judge a hidden one by.
draw_yardsticks <- function(yardsticks) {
  if (NROW(yardsticks) == 0) {
    return()
  }
  box <- graphics::par("usr")
  shown <- yardsticks[yardsticks$factor <= box[2], ]
  last <- Inf
  for (i in utils::head(order(-shown$factor), 5)) {
    at <- shown$factor[i]
    graphics::rug(at, col = inks$text, lwd = 1.5, quiet = TRUE)
    if (last - at > 0.9 * graphics::par("cxy")[1]) {
      height <- box[3] + 0.04 * (box[4] - box[3])
      graphics::text(at, height, shown$covariate[i], srt = 90, adj = 0, cex = 0.75, col = inks$text)
      last <- at
    }
  }
}

plot_progress <- function(x, to, dots) {
  trace <- rows_to_plot(x, "trace", to, "these bounds needed no search", one = TRUE)
  bounds <- unlist(x$effects[match(trace$to[1], x$effects$to), c("lower", "upper")])
  before <- side_by_side(2, mar = c(5.1, 4.1, 3, 1))
  on.exit(graphics::par(before))
  colours <- c(lower = inks$bounds, upper = inks$accent)
  panel <- function(values, defaults) {
    open_panel(c(defaults, list(xlim = range(trace$step), xlab = "Step")), dots)
    for (side in names(colours)) {
      chosen <- trace$side == side
      graphics::lines(trace$step[chosen], values[chosen], "o", col = colours[side], pch = 20)
    }
  }
  panel(trace$effect, list(
    ylim = span(trace$effect, bounds), ylab = quantity(x), sub = caption(x, trace$to[1])
  ))
  graphics::abline(h = bounds, col = colours, lty = 2)
  top_legend(c("lower", "upper", "result"), col = c(colours, inks$text), lty = c(1, 1, 2))
  misfit <- pmax(trace$misfit, 1e-12)
  panel(misfit, list(ylim = range(misfit, finite = TRUE), ylab = "Misfit to the data", log = "y"))
  trace
}

setting <- function(x, to) paste(x$treatment, "=", if (is.numeric(to)) signif(to, 6) else to)

# What the axis of effects measures.
quantity <- function(x) {
  name <- switch(x$query,
    mean = "Mean of", ratio = "Ratio of mean", att = "Effect among the treated on",
    late = "Effect among compliers on", "Effect on"
  )
  paste(name, x$outcome)
}

# The rest of the question, for the line under a plot; `to` is NULL where the plot shows several.
caption <- function(x, to = NULL) {
  against <- if (x$query != "mean") paste("against", setting(x, x$from))
  where <- if (!is.na(x$where)) paste("where", x$where)
  paste(c(if (!is.null(to)) setting(x, to), against, where), collapse = " ")
}
