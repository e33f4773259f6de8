# Times the cases that measure.R lists, through the R package: from_r.R LISTING
library(acebound)

load_table <- function(case) {
  if (case$source == "file") {
    return(paste0(case$stem, ".csv"))
  }
  binary <- file(paste0(case$stem, ".bin"), "rb")
  on.exit(close(binary))
  list2DF(sapply(strsplit(case$columns, ",")[[1]], simplify = FALSE, function(name) {
    numbers <- readBin(binary, "double", as.numeric(case$rows))
    if (case$cells == "words") c("no", "yes")[numbers + 1] else numbers
  }))
}

analyse <- function(case, data) {
  settings <- c(
    list(quote(data), seed = 1, threads = as.numeric(case$threads)),
    case[c("graph", "assume", "method", "cluster")],
    if (case$ordinal == "TRUE") list(types = c(x = "ordinal"))
  )
  question <- list(from = 0, to = as.numeric(strsplit(case$to, ",")[[1]]))
  given <- function(arguments) Filter(function(x) !identical(x, ""), arguments)
  if (case$witness == "FALSE") {
    return(do.call(acebound, given(c(settings, question, case["sensitivity"]))))
  }
  fit <- do.call(ace_fit, given(settings))
  result <- do.call(ace_bounds, c(list(fit), question))
  do.call(ace_witness, c(list(fit, "lower", rows = 10000), question))
  result
}

peak_bytes <- function() {
  1024 * as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)))
}

# proc.time() counts whole milliseconds, so each timing covers enough calls to last 20 of them.
time_calls <- function(call) {
  start <- proc.time()
  calls <- 0
  repeat {
    result <- call()
    calls <- calls + 1
    took <- proc.time() - start
    cpu <- took[["user.self"]] + took[["sys.self"]]
    if (cpu >= 0.02) {
      return(list(result = result, spent = cpu, times = c(cpu, took[["elapsed"]]) / calls))
    }
  }
}

time_case <- function(case) {
  data <- load_table(case)
  invisible(gc())
  cat("5", file = "/proc/self/clear_refs")
  resident <- peak_bytes()
  least <- c(Inf, Inf)
  runs <- spent <- 0
  while (spent < 0.1 || runs < 2 || (runs < 3 && spent < 1)) {
    timing <- time_calls(function() suppressWarnings(analyse(case, data)))
    least <- pmin(least, timing$times)
    spent <- spent + timing$spent
    runs <- runs + 1
  }
  lower <- sprintf("%.17g", timing$result$effects$lower[1])
  writeLines(paste(least[1], least[2], peak_bytes(), resident, lower, timing$result$method))
}

cases <- read.delim(commandArgs(trailingOnly = TRUE), colClasses = "character")
for (row in seq_len(nrow(cases))) {
  time_case(as.list(cases[row, ]))
}
