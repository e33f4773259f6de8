library(acebound)
dyn.load(commandArgs(trailingOnly = TRUE))

cpu_ms <- function(code) {
  start <- .C("cpu_ms", 0)[[1]]
  force(code)
  .C("cpu_ms", 0)[[1]] - start
}

spellings <- list(
  doubles = as.double, integers = as.integer, text = function(v) c("no", "yes")[v + 1]
)
set.seed(1)
for (rows in c(100L, 1000000L)) {
  z <- rbinom(rows, 1, 0.5)
  hidden <- runif(rows)
  x <- rbinom(rows, 1, 0.1 + 0.5 * z + 0.3 * hidden)
  y <- rbinom(rows, 1, 0.1 + 0.3 * x + 0.5 * hidden)
  invisible(.C("set_data", as.double(c(z, x, y)), rows))
  for (kind in names(spellings)) {
    data <- data.frame(lapply(list(z = z, x = x, y = y), spellings[[kind]]))
    plain <- function() .C("analyse", 0, kind == "text")[[1]]
    wrapped <- function() acebound(data, "z -> x -> y; x <-> y", "x", "y", seed = 1)$effects$lower
    stopifnot(plain() == wrapped())
    times <- replicate(if (rows > 100) 25 else 200, c(cpu_ms(plain()), cpu_ms(wrapped())))
    least <- apply(times, 1, min)
    cat(sprintf(
      "%-6s %-8s %8d %9.2f %9.2f %8.2f %6.1f%%\n",
      "R", kind, rows, least[1], least[2], diff(least), 100 * diff(least) / least[1]
    ))
  }
}
