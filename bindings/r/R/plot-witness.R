plot.acebound_witness <- function(x, data = NULL, ...) {
  about <- attr(x, "about")
  data <- data %||% about$data
  roles <- c(about$treatment, about$outcome)
  if (is.null(about) || !all(roles %in% names(data))) {
    fail("argument", "Pass the rows to compare with as `data`, with the treatment and the outcome.")
  }
  data <- as.list(data)
  mass <- Reduce(`*`, data[intersect(about$mass, names(data))], rep(1, length(data[[roles[1]]])))
  axes <- lapply(roles, function(name) shared_axis(data[[name]], x[[name]], name))
  before <- side_by_side(3, mar = c(4.4, 4.1, 3, 0.6), cex = 0.85)
  on.exit(graphics::par(before))
  draw_joint(axes, "data", mass, inks$text, list(main = "Data"), list(...))
  title <- list(main = paste0("Witness (", about$side, ")"))
  draw_joint(axes, "witness", rep(1, nrow(x)), inks$bounds, title, list(...))
  draw_unit_effects(x, about$outcome)
  invisible(x)
}

# Positions for one variable of the data and of the witness; `levels` is NULL on a continuous axis.
shared_axis <- function(data, witness, name) {
  if (is.numeric(witness)) {
    data <- if (is.factor(data)) as.numeric(levels(data))[data] else as.numeric(data)
  }
  levels <- if (is.factor(data)) levels(data) else sort(unique(c(data, witness)))
  if (is.numeric(witness) && length(levels) > 10) {
    return(list(data = data, witness = witness, name = name, limits = span(data, witness)))
  }
  list(
    data = match(data, levels), witness = match(witness, levels), name = name, levels = levels,
    limits = c(0.5, length(levels) + 0.5)
  )
}

draw_joint <- function(axes, source, mass, ink, defaults, dots) {
  discrete <- vapply(axes, function(axis) !is.null(axis$levels), NA)
  open_panel(c(defaults, list(
    xlim = axes[[1]]$limits, ylim = axes[[2]]$limits, xlab = axes[[1]]$name, ylab = axes[[2]]$name,
    xaxt = if (discrete[1]) "n" else "s", yaxt = if (discrete[2]) "n" else "s", cex.main = 1
  )), dots)
  for (side in which(discrete)) {
    graphics::axis(side, seq_along(axes[[side]]$levels), axes[[side]]$levels)
  }
  across <- axes[[1]][[source]]
  up <- axes[[2]][[source]]
  known <- which(!is.na(across + up + mass))
  if (all(discrete)) {
    cells <- stats::aggregate(list(mass = mass[known]), list(x = across[known], y = up[known]), sum)
    share <- cells$mass / sum(cells$mass)
    graphics::symbols(
      cells$x, cells$y, squares = sqrt(share), inches = FALSE, add = TRUE, fg = NA,
      bg = grDevices::adjustcolor(ink, 0.35)
    )
    graphics::text(cells$x, cells$y, sprintf("%.1f%%", 100 * share), cex = 0.9)
    return()
  }
  # As many points in each panel, picked in proportion to their mass, with no use of R's seed.
  count <- seq_len(1000)
  total <- cumsum(mass[known])
  picked <- known[findInterval((count - 0.5) / length(count) * max(total), total) + 1]
  spread <- 0.5 * ((count * (sqrt(5) - 1) / 2) %% 1 - 0.5)
  graphics::points(
    across[picked] + discrete[1] * spread, up[picked] + discrete[2] * spread,
    pch = 16, cex = 0.6, col = grDevices::adjustcolor(ink, 0.4)
  )
}

draw_unit_effects <- function(witness, outcome) {
  from <- witness[[paste0(outcome, "(from)")]]
  values <- witness[[paste0(outcome, "(to)")]] - (from %||% 0)
  bins <- graphics::hist(values, 30, plot = FALSE)
  share <- bins$counts / length(values)
  open_panel(list(
    xlim = range(bins$breaks), ylim = c(0, max(share)), ylab = "Share of units", cex.main = 1,
    xlab = if (is.null(from)) outcome else "Unit's effect",
    main = paste("Mean", signif(mean(values), 3))
  ), list())
  left <- utils::head(bins$breaks, -1)
  graphics::rect(left, 0, bins$breaks[-1], share, col = inks$bounds, border = NA)
  graphics::abline(v = mean(values), col = inks$accent, lty = 2, lwd = 2)
}
