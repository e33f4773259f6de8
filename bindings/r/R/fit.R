# A fit that is `lasting` must outlive changes to its data, so it keeps a copy where one is needed.
fit_function <- function(lasting) {
  function(data, graph, treatment = NULL, outcome = NULL, assume = NULL, counts = NULL,
           weights = NULL, cluster = NULL, missing = NULL, types = NULL, outcome_level = NULL,
           method = NULL, noise = NULL, seed = NULL, threads = NULL, max_steps = NULL,
           time_limit = NULL, network_size = NULL, device = NULL, progress = interactive()) {
    graph <- as_graph(graph, treatment)
    settings <- list(
      treatment = treatment %||% graph$treatment, outcome = outcome %||% graph$outcome,
      assume = unlist(assume), counts = counts, weights = weights, cluster = cluster,
      missing = missing, types = unlist(types), method = method, noise = noise,
      seed = seed %||% draw_seeds(1), threads = threads, max_steps = max_steps,
      time_limit = time_limit, network_size = network_size, device = device
    )
    fit <- with_columns(list(graph = graph, settings = settings), data, lasting)
    graph <- .Call(c_new_graph, graph)
    if (is.null(fit$file)) {
      needed <- .Call(c_list_needed, graph, .Call(c_new_options, fit$settings))$name
      fit <- with_needed_columns(fit, needed)
    }
    if (!is.null(outcome_level)) {
      level <- as_level(outcome_level, fit, role_name(fit, "outcome"))
      fit$settings$outcome_level <- as.character(level)
    }
    fit$cache <- new.env(parent = emptyenv())
    fit$cache$handle <- new_handle(fit, graph, progress)
    if (lasting && !is.null(fit$file)) {
      fit$bytes <- readBin(fit$file, "raw", file.size(fit$file))
    }
    class(fit) <- "acebound_fit"
    fit
  }
}

ace_fit <- fit_function(lasting = TRUE)
fit_for_one_query <- fit_function(lasting = FALSE)

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x

draw_seeds <- function(count) sample.int(.Machine$integer.max, count, replace = TRUE)

# The name of the "treatment" or the "outcome", which the graph may have given.
role_name <- function(fit, role) {
  fit$settings[[role]] %||% {
    nodes <- as.data.frame(fit$graph)
    nodes$name[match(c(treatment = "exposure", outcome = "outcome")[[role]], nodes$role)]
  }
}

# A cluster's worker has siblings on the other processors, and future gives its workers one core.
# The library itself notices forks.
host_threads <- function() {
  in_cluster <- any(grepl(".workRSOCK", commandArgs(), fixed = TRUE))
  if (in_cluster || isTRUE(getOption("mc.cores") == 1)) 1
}

new_handle <- function(fit, graph, progress) {
  fit$settings$threads <- fit$settings$threads %||% host_threads()
  options <- .Call(c_new_options, fit$settings)
  table <- if (is.null(fit$file)) {
    .Call(c_new_table, fit$data)
  } else {
    .Call(c_read_table, fit$file, graph, options)
  }
  on.exit(.Call(c_release, table))
  with_progress(progress, function(report) .Call(c_new_fit, graph, table, options, report))
}

# Addresses do not survive saveRDS() or the trip to a worker, so the fit is then made again.
live_handle <- function(fit, progress) {
  if (!inherits(fit, "acebound_fit")) {
    fail("argument", "`fit` must come from ace_fit(), but it is of class ", class(fit)[1], ".")
  }
  if (!.Call(c_is_live, fit$cache$handle)) {
    if (!is.null(fit$file)) {
      fit$file <- tempfile(fileext = ".csv")
      on.exit(unlink(fit$file))
      writeBin(fit$bytes, fit$file)
    }
    fit$cache$handle <- new_handle(fit, .Call(c_new_graph, fit$graph), progress)
  }
  fit$cache$handle
}

print.acebound_fit <- function(x, ...) {
  writeLines(c(
    paste("A fit for the effect of", role_name(x, "treatment"), "on", role_name(x, "outcome")),
    paste("Data:", x$file %||% paste(length(x$data[[1]]), "rows of", toString(names(x$data)))),
    paste("Assumes:", x$settings$assume, recycle0 = TRUE),
    paste("Seed:", format(x$settings$seed, scientific = FALSE)),
    "Ask it with ace_bounds() or ace_witness()."
  ))
  invisible(x)
}
