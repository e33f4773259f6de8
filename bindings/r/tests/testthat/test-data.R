test_that("rows, counts and contingency tables give one result", {
  expected <- as.data.frame(acebound(people, bow, "x", "y", seed = 1))
  expect_equal(c(expected$lower, expected$upper), manski)
  same <- function(data, ...) {
    expect_equal(as.data.frame(acebound(data, bow, "x", "y", ..., seed = 1)), expected)
  }
  same(cells, counts = "n")
  same(cells[1:2], counts = cells$n)
  same(table(people))
  same(xtabs(n ~ x + y, cells))
  same(ftable(table(people)))
  same(as.matrix(people))
  same(as.list(people))
  skip_if_not_installed("tibble")
  same(tibble::as_tibble(people))
})

test_that("the vitamin A trial has Balke and Pearl's bounds", {
  result <- acebound(vitamin_a, survived ~ treated | assigned)
  expect_equal(ends(result), c(-0.194622848, 0.005393689), tolerance = 1e-6)
  expect_identical(c(result$from, result$effects$to), c("no", "yes"))
})

test_that("a table of numbers keeps their scores", {
  scored <- data.frame(x = c(0, 0, 1, 1), y = c(1, 2, 10, 2))
  expect_equal(bow_ends(table(scored)), bow_ends(scored))
})

test_that("every spelling of a binary column gives one result", {
  spellings <- list(
    as.integer, as.logical, factor, as.character, ordered, I, as.matrix,
    function(v) c("no", "yes")[v + 1],
    function(v) factor(c("placebo", "drug")[v + 1], c("placebo", "drug")),
    function(v) structure(v, label = "A question", class = "labelled"),
    function(v) as.Date("2020-01-01") + v
  )
  for (spell in spellings) {
    expect_equal(bow_ends(list(x = spell(people$x), y = spell(people$y))), manski)
  }
})

test_that("levels may be given as text, factors or logicals", {
  flipped <- -rev(manski)
  expect_equal(bow_ends(people, from = TRUE, to = FALSE), flipped)
  expect_equal(bow_ends(transform(people, x = x == 1), from = TRUE, to = FALSE), flipped)
  named <- transform(people, x = factor(x, labels = c("a", "b")))
  expect_equal(bow_ends(named, from = named$x[100], to = "a"), flipped)
  expect_equal(bow_ends(people, outcome_level = 0), flipped)
})

labelled <- function(values, labels, ...) {
  structure(values, labels = labels, ..., class = c("haven_labelled", "vctrs_vctr", "double"))
}

test_that("a labelled column's levels go by value or by label", {
  data <- list(x = labelled(people$x + 1, c(drug = 2, placebo = 1, refused = 9)), y = people$y)
  expect_identical(acebound(data, bow, "x", "y")$effects$to, "drug")
  expect_equal(bow_ends(data, from = 1, to = 2), manski)
  expect_equal(bow_ends(data, from = "placebo", to = "drug"), manski)
  expect_equal(bow_ends(data, from = "placebo", to = "drug", types = c(x = "ordinal")), manski)
})

test_that("a labelled outcome is scored only on request, or where labels are partial", {
  y <- rep(c(0, 5, 10, 10), 25)
  full <- list(x = people$x, y = labelled(y, c(low = 0, middle = 5, high = 10)))
  expected <- bow_ends(list(x = people$x, y = y))
  expect_error(bow_ends(full), "which level", class = "acebound_data_error")
  expect_equal(bow_ends(full, types = c(y = "ordinal")), expected)
  expect_equal(bow_ends(list(x = people$x, y = labelled(y, c(low = 0)))), expected)
})

test_that("declared missing values and NA levels are missing", {
  y <- replace(people$y, 1:5, NA)
  expected <- bow_ends(list(x = people$x, y = y))
  expect_equal(diff(expected), 1.05)
  coded <- replace(y, 1:5, 9)
  for (column in list(
    addNA(factor(y)), as.logical(y), as.integer(y), as.character(y),
    labelled(coded, c(no = 0, yes = 1), na_values = 9), labelled(coded, NULL, na_range = c(8, 9))
  )) {
    expect_equal(bow_ends(list(x = people$x, y = column)), expected)
  }
})

test_that("a gap in the treatment stops the call unless rows may be dropped", {
  data <- transform(people, x = replace(x, 1, NA), unused = NA)
  expect_error(bow_ends(data), '"x"', class = "acebound_data_error")
  expect_equal(bow_ends(data, missing = "drop"), bow_ends(people[-1, ]))
})

test_that("names and levels may be in any script or encoding", {
  skip_if_not(l10n_info()[["UTF-8"]])
  size <- "gr\u00f6\u00dfe"
  levels <- c("\u00e9t\u00e9", "\u00eele")
  x <- levels[people$x + 1]
  x[c(TRUE, FALSE)] <- iconv(x[c(TRUE, FALSE)], "UTF-8", "latin1")
  data <- stats::setNames(list(x, people$y), c(iconv(size, "UTF-8", "latin1"), "\u5fc3 rate"))
  formula <- stats::as.formula(paste0("`\u5fc3 rate` ~ ", size, " | 1"))
  result <- acebound(data, formula, from = levels[1], to = levels[2])
  expect_equal(ends(result), manski)
  expect_identical(c(result$treatment, result$effects$to), c(size, levels[2]))
  expect_equal(ends(acebound(table(data), formula, from = levels[1], to = levels[2])), manski)
})

test_that("a text column may hold thousands of distinct strings", {
  data <- people[rep(1:100, 60), ]
  id <- rep(1:3000, 2)
  interval <- function(id) confint(acebound(data, bow, "x", "y", cluster = id, seed = 1))
  expect_identical(interval(sprintf("p%04d", id)), interval(id))
})

test_that("weights and clusters go by name or as vectors", {
  data <- transform(people, w = 1 + x * y, family = rep(1:25, each = 4))
  by_name <- acebound(data, bow, "x", "y", weights = "w", cluster = "family", seed = 1)
  family <- letters[data$family]
  by_value <- acebound(people, bow, "x", "y", weights = data$w, cluster = family, seed = 1)
  expect_equal(by_value$effects, by_name$effects)
  expect_equal(ends(by_name), c(-30, 100) / 130)
})

test_that("a CSV file is read by the library", {
  path <- tempfile(fileext = ".csv")
  on.exit(unlink(path))
  utils::write.csv2(people, path)
  expect_equal(bow_ends(path), manski)
  expect_error(bow_ends(path, weights = 1:100), "name", class = "acebound_argument_error")
  expect_error(bow_ends(tempfile()), class = "acebound_file_error")
})

test_that("unusable data get an error that names the cause", {
  refused <- function(data, pattern, ...) {
    expect_error(bow_ends(data, ...), pattern, class = "acebound_data_error")
  }
  refused(data.frame(X = 0:1, y = 0:1), '"x".*"X"')
  refused(people[0, ], "rows")
  refused(1:3, "integer")
  refused(list(x = 0:1, y = list(0, 1)), '"y"')
  refused(list(x = 0:1, y = diag(2)), '"y"')
  refused(list(x = 0:1, y = c(0, 1, 1)), '"y"')
  refused(cbind(people, y = 1), '"y"')
  refused(transform(people, y = replace(y, 7, Inf)), "row 7")
  refused(table(people$x, people$y), "Name each dimension")
  refused(people, "weights", weights = 1:3)
  expect_error(bow_ends(table(people), counts = "n"), class = "acebound_argument_error")
})
