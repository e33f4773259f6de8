problems <- list(
  younger = list(where = "age < 60"),
  broken = list(where = "height > 2"),
  older = list(where = "age >= 60", level = 0.9),
  other = list(data = people, graph = y ~ x | 1, assume = NULL)
)

shared <- list(data = study, graph = no_instrument, assume = "confounding(exercises, 2)")

run_batch <- function(problems) {
  set.seed(2)
  do.call(ace_batch, c(list(problems), shared))
}

on_plan <- function(strategy, code) {
  before <- future::plan(strategy, workers = 2)
  on.exit(future::plan(before))
  code
}

test_that("a failed problem does not lose the others", {
  expect_warning(batch <- run_batch(problems), "1 of 4", class = "acebound_batch_warning")
  expect_s3_class(batch$broken, "acebound_error")
  expect_identical(batch$older, acebound(
    study, no_instrument,
    assume = "confounding(exercises, 2)", where = "age >= 60", level = 0.9, seed = batch$older$seed
  ))
  rows <- as.data.frame(batch)
  expect_identical(rows$problem, names(problems))
  expect_identical(rows$status, c("ok", "error", "ok", "ok"))
  expect_equal(c(rows$lower[4], rows$upper[4]), manski)
  expect_output(print(batch), "broken: .*height")
})

test_that("problems may be the rows of a data frame", {
  batch <- ace_batch(expand.grid(query = c("ace", "att")), data = people, graph = y ~ x | 1)
  expect_equal(as.data.frame(batch)$lower, c(-0.3, -0.4))
  expect_length(ace_batch(list()), 0)
  expect_error(ace_batch(list(people)), class = "acebound_argument_error")
  expect_error(ace_batch(list(list()), people), class = "acebound_argument_error")
})

test_that("workers give the serial results, and leave R's generator in the same state", {
  skip_if_not_installed("future")
  many <- rep(problems, 3)
  outcome <- function() list(suppressWarnings(run_batch(many)), runif(1))
  expected <- outcome()
  expect_identical(on_plan("multisession", outcome()), expected)
  expect_identical(on_plan("multicore", outcome()), expected)
})

test_that("a plan's only worker is used", {
  skip_if_not_installed("future")
  cluster <- parallel::makeCluster(1)
  before <- future::plan("cluster", workers = cluster)
  on.exit({
    future::plan(before)
    parallel::stopCluster(cluster)
  })
  name_process <- function(share) stop(Sys.getpid())
  environment(name_process) <- baseenv()
  batch <- suppressWarnings(run_batch(list(list(progress = name_process))))
  expect_true(as.integer(conditionMessage(batch[[1]])) != Sys.getpid())
})

test_that("a fit makes the trip to a worker", {
  skip_if_not_installed("future")
  fit <- ace_fit(study, no_instrument)
  found <- on_plan("multisession", future::value(future::future(acebound::ace_bounds(fit))))
  expect_identical(found, ace_bounds(fit))
})

die <- function(share) tools::pskill(Sys.getpid(), tools::SIGKILL)
environment(die) <- baseenv()
with_fatal <- rep(problems["other"], 12)
with_fatal[[3]]$progress <- die

expect_only_fatal_lost <- function(batch) {
  rows <- as.data.frame(batch)
  testthat::expect_identical(rows$status, replace(rep("ok", 12), 3, "error"))
  testthat::expect_equal(rows$lower[-3], rep(-0.3, 11))
}

test_that("a worker that dies loses only its own problem", {
  skip_if_not_installed("future", "1.40.0") # the first to replace a dead worker
  for (strategy in c("multicore", "multisession")) {
    expect_only_fatal_lost(suppressWarnings(on_plan(strategy, run_batch(with_fatal))))
  }
})

test_that("a batch is finished although its cluster cannot replace a dead worker", {
  skip_if_not_installed("future", "1.40.0")
  cluster <- parallel::makeCluster(2)
  before <- future::plan("cluster", workers = cluster)
  on.exit({
    future::plan(before)
    for (node in cluster) try(close(node$con), silent = TRUE)
  })
  expect_only_fatal_lost(suppressWarnings(run_batch(with_fatal)))
})
