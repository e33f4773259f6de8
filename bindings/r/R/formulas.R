is_formula <- function(x) inherits(x, "formula")

is_call_to <- function(x, operator) is.call(x) && identical(x[[1]], as.name(operator))

# The variables in one side of a formula, which may only add them.
term_names <- function(side) {
  names <- character()
  # A loop down the left of the sum, since recursion would overflow on thousands of terms.
  while (is_call_to(side, "+") && length(side) == 3) {
    names <- c(term_names(side[[3]]), names)
    side <- side[[2]]
  }
  first <- if (is_call_to(side, "(")) {
    term_names(side[[2]])
  } else if (is.name(side) && !identical(side, quote(.))) {
    as.character(side)
  } else if (!identical(side, 1)) {
    fail(
      "graph", "A graph's formula may only add the names of columns, so it cannot hold `",
      deparse1(side), "`. Name each variable, and put any transformed one in a column of its own."
    )
  }
  unique(c(first, names))
}

left_names <- function(formula) {
  if (length(formula) != 3) {
    fail("graph", "The formula `", deparse1(formula), "` needs a variable on its left.")
  }
  term_names(formula[[2]])
}

# Both ends of each edge in turn, for an edge from each of `from` to each of `to`.
all_edges <- function(from, to) {
  c(rbind(rep(from, each = length(to)), rep(to, times = length(from))))
}

# `y ~ x + c` names the parents of y, and `x ~~ y` a hidden cause of both.
equation_parts <- function(formulas) {
  parts <- list()
  for (formula in formulas) {
    left <- left_names(formula)
    right <- formula[[3]]
    parts$nodes <- c(parts$nodes, left)
    if (is_call_to(right, "~")) {
      parts$bidirected <- c(parts$bidirected, all_edges(left, term_names(right[[2]])))
    } else {
      parts$directed <- c(parts$directed, all_edges(term_names(right), left))
    }
  }
  parts
}

# A lone formula reads as in lm() and ivreg(): covariates may cause everything else, and after a
# bar come the variables that no hidden cause of the outcome touches.
model_parts <- function(formula, treatment) {
  outcome <- left_names(formula)
  right <- formula[[3]]
  if (is_call_to(right, "~")) {
    return(equation_parts(list(formula)))
  }
  confounded <- is_call_to(right, "|")
  causes <- term_names(if (confounded) right[[2]] else right)
  exogenous <- if (confounded) term_names(right[[3]])
  if (confounded) {
    treatment <- setdiff(causes, exogenous)
  } else if (!isTRUE(treatment %in% causes)) {
    treatment <- utils::head(causes, 1)
  }
  if (length(outcome) != 1 || length(treatment) != 1) {
    fail(
      "graph", "`", deparse1(formula), "` must have one outcome and one treatment. In ",
      "`y ~ x + c | z + c`, only the treatment x is not repeated after the bar."
    )
  }
  instruments <- setdiff(exogenous, causes)
  # Edges among the instruments let them depend on each other.
  among <- if (length(instruments) > 1) c(utils::combn(instruments, 2))
  list(
    directed = c(
      all_edges(setdiff(causes, treatment), c(instruments, treatment, outcome)),
      among, all_edges(instruments, treatment), treatment, outcome
    ),
    bidirected = if (confounded) c(treatment, outcome),
    treatment = treatment,
    outcome = outcome
  )
}
