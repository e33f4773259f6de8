# Each design draws a table, with the treatment x and the outcome y, and gives its graph.

# Lines of the graph that make each of `causes` a parent of both x and y.
common_causes <- function(causes) {
  if (length(causes) > 0) paste0("{", paste(names(causes), collapse = " "), "} -> {x y}")
}

draw_covariates <- function(rows, count, draw = rnorm) {
  stats::setNames(lapply(seq_len(count), function(i) draw(rows)), sprintf("c%d", seq_len(count)))
}

# A sum of variance about 1, in which later covariates count for less.
blend <- function(covariates) {
  weights <- 1 / seq_along(covariates)
  Reduce(`+`, Map(`*`, covariates, weights / sqrt(sum(weights^2))), 0)
}

coin <- function(chance, rows = length(chance)) as.double(runif(rows) < chance)

design <- function(data, ...) list(data = data, graph = paste(c(...), collapse = "; "))

# A binary treatment, or a dose, with only observed confounders.
adjusted <- function(rows, variables, dose = FALSE) {
  covariates <- draw_covariates(rows, variables - 2)
  risk <- blend(covariates)
  x <- if (dose) 0.5 + 0.3 * risk + rnorm(rows) else coin(plogis(0.6 * risk))
  y <- sin(x) + risk + 0.3 * x * covariates$c1 + rnorm(rows)
  design(c(covariates, list(x = x, y = y)), common_causes(covariates), "x -> y")
}

instrumented <- function(rows, variables, dose = FALSE) {
  covariates <- draw_covariates(rows, variables - 3)
  risk <- tanh(blend(covariates))
  z <- coin(0.5, rows)
  hidden <- runif(rows, -1, 1)
  pull <- 3 * z - 1.5 + hidden + 0.5 * risk
  x <- if (dose) 0.5 + 0.3 * pull + runif(rows, -0.5, 0.5) else coin(plogis(pull))
  y <- 0.5 * x + hidden + 0.5 * risk + runif(rows, -1, 1)
  data <- c(covariates, list(z = z, x = x, y = y))
  design(data, common_causes(covariates), "z -> x -> y; x <-> y")
}

# Every variable is discrete; the treatment takes `levels` values from 0 to 1.
discrete <- function(rows, variables, levels = 2) {
  covariates <- draw_covariates(rows, variables - 3, function(rows) coin(0.4, rows))
  risk <- tanh(blend(covariates) - 1)
  z <- coin(0.5, rows)
  hidden <- runif(rows, -1, 1)
  pull <- plogis(2 * z - 1 + hidden + 0.5 * risk + rlogis(rows))
  x <- floor(levels * pull) / (levels - 1)
  data <- c(covariates, list(z = z, x = x, y = coin(plogis(x + hidden + 0.5 * risk))))
  design(data, common_causes(covariates), "z -> x -> y; x <-> y")
}

front_door <- function(rows, variables, dose = FALSE) {
  covariates <- draw_covariates(rows, variables - 3)
  risk <- blend(covariates)
  hidden <- rnorm(rows)
  x <- if (dose) hidden + 0.5 * risk + rnorm(rows) else coin(plogis(hidden + 0.5 * risk))
  m <- if (dose) 0.3 * x + rnorm(rows) else coin(0.2 + 0.6 * x)
  data <- c(covariates, list(x = x, m = m, y = m + hidden + risk + rnorm(rows)))
  design(data, common_causes(covariates), "x -> m -> y; x <-> y")
}

# `drawn` with one more line in its graph.
extended <- function(drawn, line) design(drawn$data, drawn$graph, line)

confounded <- function(rows, variables) extended(adjusted(rows, variables), "x <-> y")

# The treatment is no cause of the outcome, so the answer is at hand once the table is read.
unrelated <- function(drawn) {
  others <- drawn$data[!names(drawn$data) %in% c("x", "y")]
  design(drawn$data, common_causes(others), "x <-> y")
}

# The nonlinear simulation of Hu et al. (2021).
five_variables <- function(rows, variables) {
  noise <- function() rnorm(rows, sd = 0.1)
  first <- noise()
  second <- noise()
  z <- runif(rows, -3, 3) + noise()
  x <- -0.5 + 0.8 * z + 2 * first + noise()
  w <- 0.7 * x^2 + 0.3 * second + noise()
  v <- 0.2 * first + 0.4 * second + noise()
  data <- list(z = z, x = x, w = w, v = v, y = 0.6 * w + 0.7 * v + noise())
  design(data, "z -> x -> w -> y; v -> y; x <-> v; w <-> v")
}

# A random graph of binary variables: each has two earlier parents, and every third shares a hidden
# cause with the one before it.
tangle <- function(rows, variables) {
  names <- c(sprintf("c%d", seq_len(variables - 2)), "x", "y")
  data <- list()
  lines <- "x -> y"
  for (i in seq_along(names)) {
    parents <- names[sample.int(i - 1, min(i - 1, 2))]
    lines <- c(lines, sprintf("%s -> %s", parents, names[i]))
    if (i %% 3 == 0 && names[i] != "y") {
      lines <- c(lines, paste(names[i - 1], "<->", names[i]))
    }
    data[[names[i]]] <- coin(plogis(blend(data[parents]) - 0.5), rows)
  }
  design(data, lines)
}

in_families <- function(drawn) {
  drawn$data$family <- ceiling(seq_along(drawn$data$x) / 5)
  drawn
}
