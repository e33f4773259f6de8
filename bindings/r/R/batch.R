ace_batch <- function(problems, ...) {
  shared <- list(...)
  problems <- as_problems(problems)
  if (!is_named_list(shared)) {
    fail("argument", "Name each argument that the problems share, as in `data = study`.")
  }
  # Seeds are drawn here, in order, so that no result depends on which worker made it.
  seeds <- draw_seeds(length(problems))
  for (i in seq_along(problems)) {
    problems[[i]]$seed <- problems[[i]][["seed"]] %||% shared[["seed"]] %||% seeds[i]
  }
  shared$progress <- shared[["progress"]] %||% FALSE
  serial <- !requireNamespace("future", quietly = TRUE) || inherits(future::plan(), "sequential")
  results <- if (serial) solve_each(problems, shared) else solve_on_workers(problems, shared)
  names(results) <- names(problems)
  failed <- vapply(results, batch_status, "") != "ok"
  if (any(failed)) {
    text <- paste(sum(failed), "of", length(failed), "problems did not end with the status ok.")
    warning(warningCondition(text, class = c("acebound_batch_warning", "acebound_warning")))
  }
  structure(results, class = "acebound_batch")
}

is_named_list <- function(x) {
  is.list(x) && !is.data.frame(x) && sum(nzchar(names(x))) == length(x)
}

as_problems <- function(problems) {
  if (is.data.frame(problems)) {
    columns <- lapply(problems, function(x) if (is.factor(x)) as.character(x) else x)
    rows <- lapply(seq_len(nrow(problems)), function(i) lapply(columns, `[[`, i))
    problems <- stats::setNames(rows, rownames(problems))
  }
  if (!is.list(problems) || !all(vapply(problems, is_named_list, NA))) {
    fail(
      "argument", "`problems` must be a list that holds a named list of arguments for each ",
      "problem, or a data frame with a column for each argument."
    )
  }
  labels <- names(problems) %||% character(length(problems))
  names(problems) <- ifelse(nzchar(labels), labels, seq_along(problems))
  problems
}

solve_each <- function(problems, shared) {
  lapply(problems, function(problem) {
    arguments <- c(problem, shared[setdiff(names(shared), names(problem))])
    tryCatch(
      suppressWarnings(do.call(acebound, arguments), classes = "acebound_warning"),
      error = function(error) {
        error$call <- NULL # it would hold a copy of the data
        error
      }
    )
  })
}

# Several chunks for each worker even out slow problems, yet the shared data travel rarely.
solve_on_workers <- function(problems, shared) {
  shared <- portable(shared)
  shared$threads <- shared[["threads"]] %||% if (future::nbrOfWorkers() > 1) 1
  problems <- lapply(problems, portable)
  size <- max(1, ceiling(length(problems) / (4 * future::nbrOfWorkers())))
  chunks <- unname(split(problems, ceiling(seq_along(problems) / size)))
  jobs <- lapply(chunks, submit, shared)
  results <- lapply(jobs, collect)
  failed <- vapply(results, inherits, NA, "error")
  # A cluster that cannot replace a dead worker refuses all further work.
  has_lost_worker <- inherits(future::plan(), "cluster") &&
    any(failed & !vapply(jobs, inherits, NA, "error"))
  stand_in <- new.env()
  on.exit(dismiss(stand_in))
  # A worker that dies takes its chunk along, so each problem of it gets a second try alone.
  for (i in which(failed)) {
    results[[i]] <- lapply(chunks[[i]], function(problem) {
      job <- submit(list(problem), shared)
      is_refused <- has_lost_worker && inherits(job, "error")
      result <- if (is_refused) solve_on_stand_in(stand_in, list(problem), shared) else collect(job)
      if (inherits(result, "error")) result else result[[1]]
    })
  }
  do.call(c, c(list(list()), results))
}

# A temporary worker on this machine: what killed the others could kill this process too.
solve_on_stand_in <- function(stand_in, chunk, shared) {
  tryCatch(
    {
      if (is.null(stand_in$cluster)) {
        stand_in$cluster <- parallel::makeCluster(1)
        parallel::clusterCall(stand_in$cluster, eval, call(".libPaths", .libPaths()))
      }
      parallel::clusterCall(stand_in$cluster, solve_each, chunk, shared)[[1]]
    },
    error = function(error) {
      dismiss(stand_in)
      simpleError(paste("The worker for this problem was lost:", conditionMessage(error)))
    }
  )
}

dismiss <- function(stand_in) {
  cluster <- stand_in$cluster
  if (!is.null(cluster)) {
    tryCatch(parallel::stopCluster(cluster), error = function(error) close(cluster[[1]]$con))
  }
  stand_in$cluster <- NULL
}

# A formula would take every variable of its environment to the worker.
portable <- function(arguments) {
  detach_formula <- function(x) if (is_formula(x)) `environment<-`(x, baseenv()) else x
  graph <- arguments[["graph"]]
  if (is_formula(graph)) {
    arguments$graph <- detach_formula(graph)
  } else if (is.list(graph) && !is.object(graph)) {
    arguments$graph <- lapply(graph, detach_formula)
  }
  arguments
}

submit <- function(chunk, shared) {
  globals <- list(solve_each = solve_each, chunk = chunk, shared = shared)
  tryCatch(future::future(solve_each(chunk, shared), globals = globals), error = identity)
}

collect <- function(job) {
  if (inherits(job, "error")) {
    return(job)
  }
  tryCatch(future::value(job), error = function(error) {
    # A killed fork keeps its place among the workers until its job is cancelled.
    try(getExportedValue("future", "cancel")(job, interrupt = FALSE), silent = TRUE)
    error
  })
}

batch_status <- function(result) if (inherits(result, "error")) "error" else result$status

as.data.frame.acebound_batch <- function(x, ...) {
  blank <- data.frame(to = NA, lower = NA_real_, upper = NA_real_, ci_lower = NA_real_)
  blank$ci_upper <- NA_real_
  rows <- Map(function(problem, result) {
    status <- batch_status(result)
    effects <- if (status %in% c("error", "falsified")) blank else as.data.frame(result)
    message <- if (status == "error") conditionMessage(result) else result$conclusion
    data.frame(problem, status, effects, message)
  }, names(x), unclass(x))
  do.call(rbind, unname(rows)) %||% data.frame()
}

print.acebound_batch <- function(x, digits = 4, ...) {
  rows <- as.data.frame(x)
  print(rows[names(rows) != "message"], digits = digits, row.names = FALSE)
  failed <- rows[rows$status != "ok", ]
  writeLines(unique(paste0(failed$problem, ": ", failed$message, recycle0 = TRUE)))
  invisible(x)
}
