test_that("fits under mclapply end, and equal the serial ones", {
  fit <- searched_fit(threads = 2)
  expected <- ace_bounds(fit)
  forked <- parallel::mclapply(list(fit, NULL), function(inherited) {
    ace_bounds(if (is.null(inherited)) searched_fit() else inherited)
  }, mc.cores = 2)
  expect_identical(forked, list(expected, expected))
})

test_that("a cluster's worker defaults to one thread", {
  before <- options(mc.cores = NULL)
  cluster <- parallel::makeCluster(1)
  on.exit({
    parallel::stopCluster(cluster)
    options(before)
  })
  expect_null(host_threads())
  expect_identical(parallel::clusterCall(cluster, host_threads), list(1))
  options(mc.cores = 1)
  expect_identical(host_threads(), 1)
})

test_that("a threaded matrix product works before and after the library is loaded", {
  product <- quote(stopifnot(all(matrix(1, 600, 600) %*% matrix(2, 600, 600) == 1200)))
  search <- quote({
    library(acebound)
    cat(acebound(vitamin_a, survived ~ treated | 1, method = "adversarial")$status)
  })
  env <- c("OMP_NUM_THREADS=2", "OPENBLAS_NUM_THREADS=2", "MKL_NUM_THREADS=2")
  expect_identical(in_new_r(call("{", product, search, product), env), "ok")
  expect_identical(in_new_r(call("{", search, product), env), "ok")
})

test_that("a locale with decimal commas changes neither parsing nor JSON", {
  folder <- tempfile()
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  skip_if(Sys.which("localedef") == "", "localedef is not installed")
  made <- system2("localedef", c("-i de_DE -f ISO-8859-1", shQuote(file.path(folder, "de_DE"))))
  skip_if(made != 0, "the sources of the locales are not installed")
  output <- in_new_r(env = paste0("LOCPATH=", shQuote(folder)), quote({
    json <- function() {
      data <- data.frame(x = c("0.5", "1.5"), y = c(0.25, 0.5, 0.75, 0.5))
      assume <- "range(y, 0.125, 1.5)"
      acebound::acebound(data, y ~ x | 1, from = "0.5", to = 1.5, assume = assume, seed = 1)$json
    }
    expected <- json()
    suppressWarnings(Sys.setlocale("LC_NUMERIC", "de_DE"))
    options(OutDec = ",")
    cat(Sys.localeconv()[["decimal_point"]], identical(json(), expected))
  }))
  expect_identical(output, ", TRUE")
})

test_that("progress rises within its range", {
  shares <- numeric()
  ace_bounds(searched_fit(), progress = function(share) shares <<- c(shares, share))
  expect_gt(length(shares), 0)
  expect_false(is.unsorted(c(0, shares, 1)))
})

test_that("an interrupt or an error stops a call, and leaves the fit usable", {
  fit <- searched_fit()
  expected <- ace_bounds(fit)
  press_ctrl_c <- function(share) {
    tools::pskill(Sys.getpid(), tools::SIGINT)
    Sys.sleep(5)
  }
  caught <- tryCatch(ace_bounds(fit, progress = press_ctrl_c), interrupt = class)
  expect_identical(caught[1], "interrupt")
  expect_error(ace_bounds(fit, progress = function(share) stop("enough")), "enough")
  expect_identical(ace_bounds(fit), expected)
})

test_that("the glue protects all that it makes", {
  # A new process has little to collect, which keeps gctorture() quick.
  expect_identical(in_new_r(call("source", normalizePath(test_path("torture.R")))), "survived")
})
