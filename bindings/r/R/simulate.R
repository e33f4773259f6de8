ace_simulate <- function(rows = 2000) {
  age <- round(stats::runif(rows, 40, 75))
  sex <- factor(sample(c("female", "male"), rows, replace = TRUE), c("female", "male"))
  offer <- stats::rbinom(rows, 1, 0.5)
  # The hidden cause: the more determined take larger doses, and would do better without them too.
  drive <- stats::runif(rows, -1, 1)
  dose <- 3 + 3 * offer + 1.5 * drive + 0.02 * (age - 57) + stats::runif(rows, -1, 1)
  untreated <- 10 - 0.05 * (age - 57) + 0.5 * (sex == "male") + drive + stats::runif(rows, -1, 1)
  exercises <- stats::rbinom(rows, 1, stats::plogis(0.6 * drive - 0.03 * (age - 57)))
  data.frame(
    age, sex, offer, dose,
    strength = untreated + 0.5 * dose,
    exercises,
    fitness = untreated + 0.5 * exercises
  )
}
