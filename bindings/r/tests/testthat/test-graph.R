edges <- function(graph, kind = "directed") {
  sort(apply(matrix(graph[[kind]], 2), 2, paste, collapse = " "), method = "radix")
}

test_that("every form of a graph gives one result", {
  text <- "dag {\nu [latent]\nx [exposure]\ny [outcome]\nu -> x\nu -> y\nx -> y\n}\n"
  dagitty <- structure(text, class = "dagitty")
  ggdag <- structure(list(data = data.frame(), dag = dagitty), class = "tidy_dagitty")
  path <- tempfile(fileext = ".dag")
  on.exit(unlink(path))
  writeLines(text, path)
  for (graph in list(text, dagitty, ggdag, path, readLines(path), y ~ x | 1)) {
    expect_equal(ends(acebound(people, graph)), manski)
  }
  with_latent <- ace_graph(y ~ x, x + y ~ u, latent = "u")
  for (graph in list(list(y ~ x, x ~ ~y), c(y ~ x, y ~ ~x), with_latent)) {
    expect_equal(ends(acebound(people, graph, "x", "y")), manski)
  }
})

test_that("the short form lets covariates cause the instruments, treatment and outcome", {
  graph <- ace_graph(y ~ c + x | z + w + c)
  expect_identical(edges(graph), c("c w", "c x", "c y", "c z", "w x", "x y", "z w", "z x"))
  expect_identical(edges(graph, "bidirected"), "x y")
  expect_identical(c(graph$treatment, graph$outcome), c("x", "y"))
})

test_that("a lone formula adjusts for its other terms", {
  expect_identical(edges(ace_graph(y ~ x + c)), c("c x", "c y", "x y"))
  expect_identical(edges(ace_fit(study, fitness ~ age + exercises, "exercises")$graph), c(
    "age exercises", "age fitness", "exercises fitness"
  ))
  expect_equal(ends(acebound(people, y ~ x)), c(0.4, 0.4))
})

test_that("a list of formulas has only the edges that it names", {
  graph <- ace_graph(y ~ x + (`a b` + c), x ~ ~ y + c, alone ~ 1)
  expect_identical(edges(graph), c("a b y", "c y", "x y"))
  expect_identical(edges(graph, "bidirected"), c("x c", "x y"))
  nodes <- as.data.frame(graph)
  expect_setequal(nodes$name, c("y", "x", "a b", "c", "alone"))
  expect_length(unique(nodes$component), 3)
  expect_output(print(graph), "x <-> y")
})

test_that("a formula that is not a graph is refused by name", {
  refused <- function(graph, pattern) {
    expect_error(ace_graph(graph), pattern, class = "acebound_graph_error")
  }
  refused(log(y) ~ x, "log\\(y\\)")
  refused(y ~ x * c, "x \\* c")
  refused(y ~ ., "`\\.`")
  refused(~x, "left")
  refused(y ~ x + c | z, "one treatment")
  refused(y ~ x | x, "one treatment")
  refused(list(y ~ x, x ~ y), "cycle")
  refused("dose -> side-effect", "quot")
  refused(NA_character_, "must be text")
  refused(3, "must be text")
})
