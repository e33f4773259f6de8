# Draws into an uncompressed PDF, and gives the text on the page.
drawn_text <- function(x, ...) {
  path <- tempfile(fileext = ".pdf")
  on.exit(unlink(path))
  grDevices::pdf(path, compress = FALSE, useKerning = FALSE)
  before <- graphics::par("mai", "mfrow", "cex")
  tryCatch(
    {
      testthat::expect_silent(plot(x, ...))
      testthat::expect_equal(graphics::par("mai", "mfrow", "cex"), before)
    },
    finally = grDevices::dev.off()
  )
  lines <- grep("Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\\\", "", paste(sub("^[^(]*[(](.*)[)] Tj$", "\\1", lines), collapse = "|"))
}

test_that("the interval shows its numbers, its baselines and the user's title", {
  text <- drawn_text(acebound(people, bow, "x", "y", baselines = TRUE), main = "A title")
  for (part in c("-0.3 to 0.7", "regression", "95% interval", "A title")) {
    expect_match(text, part, fixed = TRUE)
  }
})

test_that("an infinite end is drawn", {
  result <- acebound(study, strength ~ dose | 1, from = 3, to = 4, assume = "linear(strength)")
  expect_match(drawn_text(result), "to Inf")
})

test_that("several doses make a curve with its baselines", {
  result <- acebound(
    study, strength ~ dose | offer,
    from = 4, to = c(6, 2, 3), assume = "linear(strength)", baselines = TRUE
  )
  expect_match(drawn_text(result), "against dose = 4.*Effect on strength")
  expect_match(drawn_text(result), "instrument")
  expect_no_match(drawn_text(result, "interval", to = 6), "dose = 2")
})

test_that("a ladder names each rung, and those that the data contradict", {
  steps <- c("increasing(x -> y)", "decreasing(z -> x)")
  data <- transform(people, z = replace(x, 1:10, 1))
  text <- drawn_text(acebound(data, y ~ x | z, ladder = steps))
  expect_match(text, "+ increasing(x -> y)", fixed = TRUE)
  expect_match(text, "contradicted by the data")
})

test_that("a sensitivity curve shows where the sign is lost, and the covariates", {
  text <- drawn_text(acebound(study, no_instrument, sensitivity = "confounding(exercises)"))
  expect_match(text, "sign lost at")
  expect_match(text, "|age|", fixed = TRUE)
})

test_that("a search shows its progress, and a witness its data", {
  fit <- searched_fit()
  expect_match(drawn_text(ace_bounds(fit), "progress"), "Misfit")
  expect_match(drawn_text(ace_witness(fit, "lower")), "40.0%.*Witness .lower")
})

test_that("a plot that the result cannot give says why", {
  result <- acebound(people, bow, "x", "y")
  refused <- function(pattern, ...) {
    expect_error(plot(result, ...), pattern, class = "acebound_argument_error")
  }
  refused("ladder =", "ladder")
  refused("no search", "progress")
  refused("two numbers", "curve")
  refused("one of", "pie")
  refused("among 1", to = 5)
})
