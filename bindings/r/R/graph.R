ace_graph <- function(..., latent = NULL) {
  given <- list(...)
  graph <- as_graph(if (length(given) == 1) given[[1]] else given)
  graph$latent <- c(graph$latent, latent)
  as.data.frame(graph) # reports a malformed graph now, and not at its first use
  graph
}

# A graph is plain data: the `text`, `nodes`, `latent`, `directed` and `bidirected` that the glue
# passes on, and the `treatment` and `outcome` that a lone formula implies.
as_graph <- function(graph, treatment = NULL) {
  if (inherits(graph, "acebound_graph")) {
    return(graph)
  }
  if (inherits(graph, "tidy_dagitty")) {
    graph <- graph$dag
  }
  parts <- if (is.character(graph) && length(graph) > 0 && !anyNA(graph)) {
    list(text = graph_text(unclass(graph)))
  } else if (is_formula(graph)) {
    model_parts(graph, treatment)
  } else if (is.list(graph) && length(graph) > 0 && all(vapply(graph, is_formula, NA))) {
    equation_parts(graph)
  } else {
    fail(
      "graph", "`graph` must be text such as \"z -> x -> y; x <-> y\", a file of such text, ",
      "a dagitty or ggdag object, a formula or a list of formulas."
    )
  }
  class(parts) <- "acebound_graph"
  parts
}

graph_text <- function(text) {
  if (length(text) == 1 && !grepl("[<>{]", text) && utils::file_test("-f", text)) {
    text <- readLines(text, warn = FALSE, encoding = "UTF-8")
  }
  paste(enc2utf8(text), collapse = "\n")
}

as.data.frame.acebound_graph <- function(x, ...) {
  .Call(c_list_nodes, .Call(c_new_graph, x))
}

print.acebound_graph <- function(x, ...) {
  edges <- function(ends, arrow) {
    paste(ends[c(TRUE, FALSE)], arrow, ends[c(FALSE, TRUE)], recycle0 = TRUE)
  }
  writeLines(c(x$text, edges(x$directed, "->"), edges(x$bidirected, "<->"), ""))
  print(as.data.frame(x), row.names = FALSE)
  invisible(x)
}
