# Calls each routine of the glue while R collects garbage at every allocation.
library(acebound)
invisible(compiler::enableJIT(0))

tortured <- function(routine, ...) {
  arguments <- list(get(paste0("c_", routine), asNamespace("acebound")), ...)
  on.exit(gctorture(FALSE))
  gctorture(TRUE)
  do.call(.Call, arguments)
}
refusal <- function(code) tryCatch(code, acebound_error = conditionMessage)

data <- list(
  x = factor(rep(0:1, each = 4)), y = 1:8 %in% c(2, 5, 6, 8), g = rep(c("a", "b"), 4), n = 11:18
)
path <- tempfile()
utils::write.csv(data, path)
settings <- list(
  treatment = "x", outcome = "y", counts = "n", assume = "increasing(x -> y)", seed = 1,
  types = c(x = "ordinal"), missing = "drop", time_limit = 1
)
question <- list(
  from = "0", to = 1L, query = "ace", where = "g == 'a'", level = 0.9, baselines = TRUE,
  ladder = "selection(x, positive)", sensitivity = "slope(x -> y)", over = 1
)
parts <- ace_graph(y ~ x + g | g)
expected <- do.call(acebound, c(list(data, parts), settings, question))

graph <- tortured("new_graph", parts)
options <- tortured("new_options", settings)
fit <- tortured("new_fit", graph, tortured("new_table", data), options, identity)
found <- tortured("answer", fit, question, identity)
stopifnot(
  identical(found, unclass(expected)[names(found)]),
  identical(tortured("list_nodes", graph), as.data.frame(parts)),
  setequal(tortured("list_needed", graph, options)$name, names(data)),
  typeof(tortured("read_table", path, graph, options)) == "externalptr",
  nrow(tortured("draw_witness", fit, list(), "lower", 5, NULL)) == 5,
  tortured("library_version")$compatible,
  tortured("is_live", fit),
  is.null(tortured("release", fit)),
  grepl("live handle", refusal(tortured("answer", fit, list(), NULL))),
  grepl("line 1", refusal(tortured("new_graph", list(text = "->"))))
)
cat("survived")
