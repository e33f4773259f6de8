bow <- "x -> y; x <-> y"
cells <- data.frame(x = c(0, 0, 1, 1), y = c(0, 1, 0, 1), n = c(40, 10, 20, 30))
people <- cells[rep(1:4, cells$n), c("x", "y")]
manski <- c(-0.3, 0.7)

ends <- function(result) c(result$effects$lower, result$effects$upper)
bow_ends <- function(data, ...) ends(acebound(data, bow, "x", "y", ...))

study <- local({
  set.seed(1)
  ace_simulate(600)
})
no_instrument <- fitness ~ exercises + age + sex | age + sex

searched_fit <- function(...) {
  ace_fit(cells, bow, "x", "y", counts = "n", method = "adversarial", seed = 1, ...)
}

# Runs `code` in a new R process, and gives what it printed.
in_new_r <- function(code, env = character()) {
  script <- tempfile(fileext = ".R")
  on.exit(unlink(script))
  writeLines(deparse(code), script)
  env <- c(env, "R_TESTS=", paste0("R_LIBS=", shQuote(paste(.libPaths(), collapse = ":"))))
  rscript <- file.path(R.home("bin"), "Rscript")
  system2(rscript, shQuote(script), stdout = TRUE, stderr = TRUE, env = env, timeout = 300)
}
