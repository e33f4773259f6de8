# Lines differ in their dashes too, so that no plot relies on colour alone.
inks <- list(
  bounds = "#0072B2", band = "#8CC4EA", interval = "#CFE6F5", accent = "#D55E00", text = "grey30"
)

baseline_inks <- function(methods) {
  c("#D55E00", "#7B3294", "#006D44")[match(methods, unique(methods))]
}

no_effect <- function(x) switch(x$query, mean = NULL, ratio = 1, 0)

# Limits that hold every finite value, with room for an open end to be seen as one.
span <- function(...) {
  values <- unlist(list(...), use.names = FALSE)
  limits <- if (any(is.finite(values))) range(values, finite = TRUE) else c(-1, 1)
  room <- if (diff(limits) > 0) diff(limits) / 5 else 1
  limits + room * c(-(-Inf %in% values), Inf %in% values)
}

clamp <- function(values, limits) pmin(pmax(values, min(limits)), max(limits))

# Gives the settings to restore, in an order that works: a layout resets the text's size.
side_by_side <- function(panels, ...) {
  before <- graphics::par("mfrow", "cex", "mar")
  graphics::par(mfrow = c(1, panels), ...)
  before
}

# An empty plot, in which the user's arguments replace the defaults.
open_panel <- function(defaults, dots) {
  common <- list(x = NA, type = "n", bty = "l", cex.sub = 0.85, col.sub = inks$text)
  do.call(graphics::plot.default, utils::modifyList(c(common, defaults), dots))
}

top_legend <- function(labels, ...) {
  box <- graphics::par("usr")
  draw <- function(size, plot) {
    graphics::legend(
      mean(box[1:2]), graphics::grconvertY(1, "npc"), labels,
      xjust = 0.5, yjust = 0, horiz = TRUE, bty = "n", xpd = NA, text.width = NA, cex = size,
      plot = plot, ...
    )
  }
  draw(0.85 * min(1, 1.1 * diff(box[1:2]) / draw(0.85, FALSE)$rect$w), TRUE)
}

draw_key <- function(x, lines = NULL, colours = NULL, types = NULL, fill = inks$band) {
  top_legend(
    paste0(c("bounds", paste0(100 * x$level, "% interval"), lines), "  "),
    col = c(fill, inks$interval, colours), lty = c(NA, NA, types), lwd = 2,
    pch = c(15, 15, rep(NA, length(lines))), pt.cex = 1.8, seg.len = if (length(lines)) 2 else 1
  )
}

# One horizontal bar for each row's bounds, over a paler one for its confidence interval.
draw_bars <- function(rows, x, caption, dots) {
  label <- vapply(strwrap(rows$label, 40, simplify = FALSE), paste, "", collapse = "\n")
  limits <- span(rows[interval_columns], no_effect(x))
  numbers <- bounds_text(rows, limits)
  width <- function(text) max(graphics::strwidth(text, "inches", cex = 0.85)) + 0.35
  margins <- graphics::par("mai")
  margins[c(2, 4)] <- pmin(c(width(label), width(numbers)), c(0.45, 0.25) * graphics::par("fin")[1])
  before <- graphics::par(mai = margins)
  on.exit(graphics::par(before))
  at <- rev(seq_len(nrow(rows)))
  open_panel(list(
    xlim = limits, ylim = c(0.5, nrow(rows) + 0.5), xlab = quantity(x), sub = caption, ylab = "",
    yaxt = "n", bty = "n"
  ), dots)
  size <- 0.85 * graphics::par("cex")
  graphics::mtext(label, 2, line = 1, at = at, las = 1, cex = size)
  graphics::mtext(numbers, 4, line = 1, at = at, las = 1, cex = size, col = inks$text)
  edges <- graphics::par("usr")[1:2]
  half <- min(0.3, graphics::yinch(0.08))
  ends <- lapply(rows[interval_columns], clamp, edges)
  pale <- ifelse(rows$ink == inks$bounds, inks$interval, grDevices::adjustcolor(rows$ink, 0.3))
  graphics::rect(ends$ci_lower, at - half, ends$ci_upper, at + half, col = pale, border = NA)
  graphics::rect(
    ends$lower, at - half, ends$upper, at + half,
    col = rows$ink, border = rows$ink, lwd = 2
  )
  graphics::abline(v = no_effect(x), col = inks$text, lty = 3)
  draw_arrows(edges[1], at[rows$ci_lower %in% -Inf], -1)
  draw_arrows(edges[2], at[rows$ci_upper %in% Inf], 1)
  for (height in at[is.na(rows$lower)]) {
    graphics::text(mean(edges), height, "contradicted by the data", cex = 0.85, col = inks$accent)
  }
  draw_key(x, fill = inks$bounds)
}

draw_arrows <- function(edge, heights, direction) {
  for (height in heights) {
    tip <- edge + direction * graphics::xinch(0.1)
    graphics::arrows(edge, height, tip, height, 0.06, col = inks$text, lwd = 2, xpd = NA)
  }
}

bounds_text <- function(rows, limits) {
  # A solver's 1e-16 is a zero.
  shown <- function(end) signif(ifelse(abs(end) < 1e-9 * diff(limits), 0, end), 3)
  lower <- shown(rows$lower)
  upper <- shown(rows$upper)
  ifelse(is.na(lower), "none", ifelse(lower == upper, lower, paste(lower, "to", upper)))
}

# The bounds over `at`, inside their confidence band. A row without bounds leaves a gap.
draw_band <- function(at, rows, x, defaults, dots, also = NULL) {
  limits <- list(xlim = range(at), ylim = span(rows[interval_columns], also, no_effect(x)))
  open_panel(c(limits, ylab = quantity(x), defaults), dots)
  ends <- lapply(rows[interval_columns], clamp, graphics::par("usr")[3:4])
  none <- is.na(rows$lower)
  for (run in split(which(!none), cumsum(none)[!none])) {
    across <- c(at[run], rev(at[run]))
    graphics::polygon(
      across, c(ends$ci_lower[run], rev(ends$ci_upper[run])),
      col = inks$interval, border = inks$interval
    )
    graphics::polygon(
      across, c(ends$lower[run], rev(ends$upper[run])),
      col = inks$band, border = inks$bounds, lwd = 2
    )
  }
  # Only these points were computed; the band joins them with straight lines.
  edges <- unlist(rows[c("lower", "upper")])
  graphics::points(c(at, at), edges, pch = 20, cex = 0.8, col = inks$bounds)
  graphics::abline(h = no_effect(x), col = inks$text, lty = 3)
  if (any(none)) {
    height <- graphics::grconvertY(0.5, "npc")
    graphics::points(at[none], rep(height, sum(none)), pch = 4, col = inks$accent)
    graphics::text(
      min(at[none]), height, "contradicted",
      adj = c(0, -1), cex = 0.8, col = inks$accent, xpd = NA
    )
  }
}
