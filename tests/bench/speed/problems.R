# What is timed. `draw` takes the numbers of rows and of variables. The other fields go to each
# interface as they are, and an empty one is left out.
problem <- function(draw, variables = 5, values = 1, assume = "", method = "auto", cluster = "",
                    sensitivity = "", source = "memory", cells = "numbers", witness = FALSE,
                    ordinal = FALSE, threads = 1) {
  as.list(environment())
}

varied <- function(draw, ...) function(rows, variables) draw(rows, variables, ...)
after <- function(draw, change) function(rows, variables) change(draw(rows, variables))

problems <- list(
  read_file = problem(after(adjusted, unrelated), source = "file"),
  read_words = problem(after(discrete, unrelated), source = "file", cells = "words"),
  take_numbers = problem(after(adjusted, unrelated)),
  take_words = problem(after(discrete, unrelated), cells = "words"),
  planning = problem(tangle, variables = 50),
  adjustment = problem(adjusted),
  front_door = problem(front_door),
  dose_door = problem(varied(front_door, dose = TRUE)),
  manski = problem(confounded),
  linear = problem(varied(instrumented, dose = TRUE), assume = "linear"),
  exact = problem(discrete),
  exact_binary = problem(discrete, variables = 3),
  search = problem(instrumented, method = "adversarial"),
  search_five = problem(five_variables, method = "adversarial"),
  clustered_adjustment = problem(after(adjusted, in_families), cluster = "family"),
  clustered_exact = problem(after(discrete, in_families), cluster = "family"),
  dose_curve = problem(varied(adjusted, dose = TRUE), values = 50),
  exact_curve = problem(varied(discrete, levels = 21), 3, values = 20, ordinal = TRUE),
  search_curve = problem(varied(instrumented, dose = TRUE), 3, values = 20, method = "adversarial"),
  sensitivity = problem(confounded, sensitivity = "confounding(x)"),
  witness = problem(instrumented, variables = 3, witness = TRUE)
)
