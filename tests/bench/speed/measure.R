# Writes problems to files, from which each interface runs them in a process of its own.

# Each of from_c.c, from_r.R and from_julia.jl reads one case a line, with these fields. It repeats
# the case for a moment, and prints a line of `reported`: the least times, the process's peak bytes
# and those it held before, the first lower bound and the route.
fields <- c(
  "stem", "rows", "columns", "graph", "to", "assume", "method", "cluster", "sensitivity", "source",
  "cells", "witness", "ordinal", "threads"
)
reported <- c("cpu", "wall", "peak", "before", "lower", "route")

here <- "tests/bench/speed"
scratch <- tempdir()

run <- function(command, ...) system2(command, shQuote(c(...)), stdout = TRUE)

compile <- function(name) {
  program <- file.path(scratch, name)
  flags <- strsplit(run("pkg-config", "--cflags", "--libs", "acebound"), " +")[[1]]
  run(Sys.getenv("CC", "cc"), "-O2", file.path(here, paste0(name, ".c")), "-o", program, flags)
  program
}

from_c <- compile("from_c")
timed <- compile("timed")
to_csv <- compile("to_csv")

# The table goes to STEM.bin as columns of doubles, and to STEM.csv if anything will read that. The
# same `name`, rows and variables give the same table, whichever parts are run.
write_case <- function(name, rows, ..., problems, seed, needs_csv) {
  case <- utils::modifyList(problems[[name]], list(...))
  set.seed(seed + sum(utf8ToInt(name)) + case$variables)
  drawn <- case$draw(rows, case$variables)
  case$stem <- tempfile(tmpdir = scratch)
  binary <- file(paste0(case$stem, ".bin"), "wb")
  for (column in drawn$data) {
    writeBin(round(column * 1e6) / 1e6, binary)
  }
  close(binary)
  case$rows <- format(rows, scientific = FALSE)
  case$columns <- paste(names(drawn$data), collapse = ",")
  case$graph <- paste("x [exposure] y [outcome]", drawn$graph)
  case$to <- paste(rev(seq_len(case$values)) / case$values, collapse = ",")
  if (needs_csv || case$source == "file") {
    run(to_csv, case$stem, case$rows, case$columns, case$cells)
  }
  data.frame(name, case[c("variables", "values", fields)])
}

# Its times and its peak are those of the whole process.
from_command <- function(case) {
  flags <- unlist(case[c("graph", "to", "assume", "method", "cluster", "sensitivity", "threads")])
  flags[c("from", "type")] <- c(0, if (case$ordinal) "x=ordinal" else "")
  if (case$witness) {
    flags["witness-lower"] <- file.path(scratch, "witness.csv")
  }
  flags <- paste0("--", names(flags), "=", flags)[nzchar(flags)]
  lines <- run(timed, "acebound", paste0(case$stem, ".csv"), flags, "--json")
  result <- jsonlite::fromJSON(head(lines, -1))
  lower <- result$effects$lower[1]
  paste(tail(lines, 1), 0, sprintf("%.17g", if (is.na(lower)) -Inf else lower), result$method)
}

interfaces <- list(
  C = function(cases, listing) run(from_c, listing),
  command = function(cases, listing) {
    vapply(split(cases, seq_len(nrow(cases))), from_command, "")
  },
  R = function(cases, listing) run("Rscript", file.path(here, "from_r.R"), listing),
  Julia = function(cases, listing) run("julia", file.path(here, "from_julia.jl"), listing)
)
everywhere <- setdiff(names(interfaces), if (!nzchar(Sys.which("julia"))) "Julia")

# One row for each case and interface. `grid` has the columns `name` and `rows`, and any fields in
# which a case departs from its problem.
measure <- function(problems, grid, seed, through) {
  shared <- list(problems = problems, seed = seed, needs_csv = "command" %in% through)
  cases <- do.call(rbind, .mapply(write_case, grid, shared))
  on.exit(unlink(paste0(cases$stem, ".*")))
  invisible(gc())
  listing <- file.path(scratch, "cases.tsv")
  write.table(cases[fields], listing, sep = "\t", quote = FALSE, row.names = FALSE)
  found <- do.call(rbind, lapply(through, function(interface) {
    lines <- interfaces[[interface]](cases, listing)
    if (length(lines) != nrow(cases)) {
      stop(interface, " failed on ", cases$name[length(lines) + 1])
    }
    about <- cases[c("name", "rows", "variables", "values", "threads")]
    data.frame(about, interface, read.table(text = lines, col.names = reported))
  }))
  differs <- found$lower != found$lower[seq_len(nrow(cases))]
  if (!isFALSE(any(differs))) {
    stop("The interfaces disagree on ", toString(unique(found$name[differs])))
  }
  found
}
