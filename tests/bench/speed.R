# Times each feature through each interface, and holds the growth of the time against its targets.
# docs/speed.md describes the parts.
#
#   ./dev bench speed [-- PART... PROBLEM... seed=N most_rows=N]
arguments <- commandArgs(trailingOnly = TRUE)
is_setting <- grepl("^(seed|most_rows)=[0-9e]+$", arguments)
setting <- function(name, default) {
  given <- arguments[is_setting & startsWith(arguments, name)]
  c(as.numeric(sub(".*=", "", given)), default)[1]
}
seed <- setting("seed", sample.int(1e6, 1))
most_rows <- setting("most_rows", 1e7)
bench <- new.env()
for (file in c("designs.R", "problems.R", "measure.R")) {
  sys.source(file.path("tests/bench/speed", file), bench)
}
problems <- bench$problems
everywhere <- bench$everywhere
measure <- function(grid, through = "C") bench$measure(problems, grid, seed, through)
named <- intersect(arguments, names(problems))
chosen <- function(...) if (length(named) > 0) intersect(c(...), named) else c(...)

show <- function(table) {
  figures <- vapply(table, is.double, NA)
  table[figures] <- lapply(table[figures], function(x) formatC(signif(x, 3), format = "fg"))
  print(table, row.names = FALSE, right = TRUE, width = 200)
  cat("\n")
}

verdict <- function(is_met) ifelse(is_met, "met", "MISSED")

show_costs <- function(found, ...) {
  costs <- data.frame(
    found[c("name", "rows", "variables", "values", "route", "interface")],
    cpu_ms = 1e3 * found$cpu, wall_ms = 1e3 * found$wall, peak_mb = found$peak / 1e6, ...
  )
  show(costs[order(match(found$name, found$name), as.numeric(found$rows)), ])
}

# Holds each step of a problem along `steps` of `field` against the step before it. More threads
# should divide the wall time by `target`; anything else may multiply the CPU time by it.
show_growth <- function(names, field, steps, target) {
  for (name in names) {
    grid <- data.frame(name, rows = rep(1e4, length(steps)))
    grid[[field]] <- steps
    found <- measure(grid)
    is_gain <- field == "threads"
    times <- 1e3 * if (is_gain) found$wall else found$cpu
    before <- head(times, -1)
    ratio <- if (is_gain) before / times[-1] else times[-1] / before
    is_met <- if (is_gain) ratio >= target else ratio <= target
    writeLines(sprintf(
      "%-13s %-11s %s %5g to %-5g %8.1f to %8.1f ms %+5.0f MB  ratio %5.1f  target %3g  %s",
      name, found$route[-1], field, head(steps, -1), steps[-1], before, times[-1],
      (found$peak - found$before)[-1] / 1e6, ratio, target, verdict(is_met)
    ))
  }
}

parts <- list(
  features = function() {
    names <- chosen(names(problems))
    grid <- expand.grid(rows = c(100, 1e4), name = names, stringsAsFactors = FALSE)
    # A hundred rows cannot fill the cells of 21 treatment levels.
    show_costs(measure(grid[grid$name != "exact_curve" | grid$rows > 100, ], everywhere))
  },
  rows = function() {
    names <- chosen(
      "read_file", "read_words", "adjustment", "front_door", "dose_door", "manski", "linear",
      "exact", "search", "search_five"
    )
    show_growth(names, "rows", most_rows / c(100, 10, 1), target = 11)
  },
  large = function() {
    table_bytes <- most_rows * 5 * 8
    for (name in chosen("read_file", "adjustment", "search")) {
      found <- measure(data.frame(name, rows = most_rows), everywhere)
      # The caller's own copy of the table, and its runtime, are not the call's.
      tables <- (found$peak - found$before) / table_bytes
      show_costs(found, tables, within_30_s_and_3_tables = verdict(found$cpu <= 30 & tables <= 3))
    }
  },
  values = function() {
    names <- chosen("dose_curve", "linear", "exact_curve", "search_curve", "search_five")
    show_growth(names, "values", c(1, 20), target = 6)
  },
  covariates = function() {
    show_growth(chosen("adjustment", "manski"), "variables", 2 + c(3, 30), target = 5)
    names <- chosen("front_door", "linear", "exact", "search")
    show_growth(names, "variables", 3 + c(3, 30), target = 5)
  },
  threads = function() {
    names <- chosen("search", "search_five", "search_curve")
    show_growth(names, "threads", 1:2, target = 1.7)
  }
)

unknown <- setdiff(arguments[!is_setting], c(names(parts), names(problems)))
if (length(unknown) > 0) {
  stop("There is no ", toString(unknown), " among ", toString(c(names(parts), names(problems))))
}
wanted <- intersect(names(parts), arguments)
for (part in if (length(wanted) > 0) wanted else names(parts)) {
  cat("-- ", part, " seed=", seed, "\n", sep = "")
  parts[[part]]()
}
