result <- acebound(cells, bow, "x", "y", counts = "n", level = 0.9)

test_that("the methods agree with each other", {
  rows <- as.data.frame(result)
  expect_named(rows, c("to", "lower", "upper", "ci_lower", "ci_upper"))
  expect_true(rows$ci_lower < rows$lower && rows$upper < rows$ci_upper)
  expect_identical(unname(confint(result)), cbind(rows$ci_lower, rows$ci_upper))
  expect_identical(confint(result, "1"), confint(result))
  expect_identical(tidy(result), data.frame(
    term = "x", from = 0, rows[1:3], conf.low = rows$ci_lower, conf.high = rows$ci_upper
  ))
  expect_identical(
    glance(result)[c("status", "guarantee", "level", "nobs")],
    data.frame(status = "ok", guarantee = "sharp", level = 0.9, nobs = 100)
  )
  expect_output(print(result), "-0.3")
  expect_output(print(summary(result)), "Seed")
  expect_match(result$json, "\"status\": \"ok\"")
})

test_that("confint never passes one level off as another", {
  expect_error(confint(result, level = 0.95), "90%", class = "acebound_argument_error")
})

test_that("a falsified model warns, and has no bounds", {
  data <- data.frame(z = 0:1, x = c(0, 0, 1, 1), y = c(0, 1, 0, 1), n = c(50, 50, 1, 1))
  expect_warning(
    refuted <- acebound(data, y ~ x | z, counts = "n"),
    "contradict", class = "acebound_falsified"
  )
  expect_identical(refuted$status, "falsified")
  expect_equal(c(nrow(tidy(refuted)), nrow(confint(refuted)), nrow(glance(refuted))), c(0, 0, 1))
  expect_error(plot(refuted), "contradict", class = "acebound_argument_error")
})

test_that("one fit answers each kind of query", {
  fit <- ace_fit(cells, bow, "x", "y", counts = "n")
  expect_output(print(fit), "effect of x on y")
  expect_equal(ends(ace_bounds(fit, query = "mean", to = 1:0)), c(0.3, 0.1, 0.8, 0.6))
  expect_equal(ends(ace_bounds(fit, query = "att")), c(-0.4, 0.6))
  expect_equal(ends(ace_bounds(fit, query = "ratio")), c(0.5, 8))
  late <- acebound(vitamin_a, survived ~ treated | assigned, query = "late")
  wald <- (12048 / 12094 - 11514 / 11588) / (9675 / 12094)
  expect_equal(ends(late), c(wald, wald), tolerance = 1e-6)
})

test_that("a subgroup's bounds are those of its own rows", {
  data <- rbind(cbind(people, g = "a"), data.frame(x = 0:1, y = 1, g = "b"))
  expect_equal(ends(acebound(data, y ~ x + g | g, where = "g == 'a'")), manski)
})

test_that("a ladder's rungs are the bounds under its assumptions so far", {
  steps <- c("increasing(x -> y)", "selection(x, positive)")
  rungs <- acebound(people, bow, "x", "y", ladder = steps)$ladder
  expect_equal(rungs$lower, c(-0.3, 0, 0))
  expect_equal(rungs$upper, c(0.7, 0.7, 0.4))
})

test_that("a sensitivity curve starts at the adjusted estimate", {
  curve <- acebound(people, bow, "x", "y", sensitivity = "confounding(x)", over = 1:2)$sensitivity
  expect_equal(c(curve$lower[1], curve$upper[1]), c(0.4, 0.4))
  expect_equal(c(curve$lower[2], curve$upper[2]), bow_ends(people, assume = "confounding(x, 2)"))
})

test_that("the regression baseline is R's own", {
  result <- acebound(study, no_instrument, baselines = TRUE)
  expected <- coef(lm(fitness ~ exercises + age + sex, study))[["exercises"]]
  expect_equal(result$baselines$estimate[result$baselines$method == "regression"], expected)
})

test_that("a witness matches the data and attains its bound", {
  witness <- ace_witness(searched_fit(), "upper", rows = 20000)
  expect_named(witness, c("x", "y", "y(from)", "y(to)"))
  expect_lt(max(abs(proportions(table(witness[1:2])) - proportions(table(people)))), 0.02)
  expect_lt(abs(mean(witness$`y(to)` - witness$`y(from)`) - 0.7), 0.03)
})

test_that("set.seed() governs the default seed, and a given seed leaves R's alone", {
  seed_after <- function(seed) {
    set.seed(seed)
    acebound(people, bow, "x", "y")$seed
  }
  expect_identical(seed_after(1), seed_after(1))
  expect_false(seed_after(1) == seed_after(2))
  before <- .Random.seed
  expect_identical(acebound(people, bow, "x", "y", seed = 2^40)$seed, 2^40)
  expect_identical(.Random.seed, before)
})

test_that("results and fits survive saveRDS, even once their file is gone", {
  path <- tempfile()
  utils::write.csv(study, path)
  for (fit in list(ace_fit(study, no_instrument), ace_fit(path, no_instrument))) {
    expected <- ace_bounds(fit)
    saveRDS(list(fit, expected), path)
    restored <- readRDS(path)
    unlink(path)
    expect_identical(restored[[2]], expected)
    expect_identical(ace_bounds(restored[[1]]), expected)
  }
})

test_that("the search's size and device reach the library", {
  expect_equal(bow_ends(people, network_size = 2, device = "cpu"), manski)
  expect_error(bow_ends(people, network_size = 9), "network size")
  skip_if(file.exists("/dev/nvidiactl"), "there may be a GPU")
  expect_error(bow_ends(people, device = "cuda"), "CUDA", class = "acebound_unsupported_error")
})

test_that("a bad argument is named in a classed error", {
  bad <- list(
    from = NA, from = 1:2, to = numeric(), to = list(1), query = "acee", where = 1, level = 95,
    level = "high", assume = 1, missing = "omit", types = "ordinal", types = c(x = "real"),
    method = NA, seed = -1, seed = 0.5, threads = 1e10, time_limit = NA, progress = "yes",
    baselines = NA, ladder = 1, sensitivity = 2, over = 1:3, device = "gpu", network_size = "big"
  )
  for (i in seq_along(bad)) {
    expect_error(
      do.call(bow_ends, c(list(people), bad[i])), names(bad)[i], class = "acebound_argument_error"
    )
  }
  expect_error(bow_ends(people, assume = "rnage(y, 0, 1)"), class = "acebound_assumption_error")
  expect_error(ace_bounds(result), "ace_fit", class = "acebound_argument_error")
  expect_error(ace_witness(searched_fit(), "top"), "side", class = "acebound_error")
})
