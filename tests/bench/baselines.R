# Compares the baselines and the linear route with R's own fits, through the command.
set.seed(1)
n <- 2000
d <- data.frame(a = rnorm(n), g = sample(c("p", "q", "r"), n, TRUE), u = rnorm(n))
d$w <- runif(n, 1, 3)
d$z <- 0.5 * d$a + rnorm(n)
d$x <- 0.3 * d$z + d$a + (d$g == "q") + d$u + rnorm(n)
d$t <- as.numeric(d$x > 0.5)
d$y <- 2 * d$x + d$a^2 + (d$g == "r") + 2 * d$u + rnorm(n)
path <- tempfile(fileext = ".csv")
write.csv(d, path, row.names = FALSE)

ask <- function(treatment, ...) {
  graph <- sprintf("{a g} -> {z %1$s y}; z -> %1$s -> y; %1$s <-> y", treatment)
  arguments <- c(
    path, "--graph", graph, "--treatment", treatment, "--outcome", "y", "--from=0", "--to=1",
    "--assume", "linear(y)", "--baselines", "--json", ...
  )
  jsonlite::fromJSON(system2("acebound", shQuote(arguments), stdout = TRUE))
}

compare <- function(label, ours, theirs) {
  cat(sprintf("%-42s %12.8f %12.8f\n", label, ours, theirs))
  stopifnot(abs(ours - theirs) < 1e-6)
}

# The heteroskedasticity-robust t statistic (HC1) of the second coefficient.
robust_t <- function(fit) {
  bread <- solve(crossprod(model.matrix(fit)))
  meat <- crossprod(model.matrix(fit) * resid(fit)) * n / fit$df.residual
  coef(fit)[[2]] / sqrt((bread %*% meat %*% bread)[2, 2])
}

check <- function(treatment, weights, ...) {
  d$dose <- d[[treatment]]
  d$weight <- weights
  found <- ask(treatment, ...)$baselines
  compare_to <- function(method, value) {
    compare(paste(treatment, method, ...), found$estimate[found$method == method], value)
  }
  compare_to("regression", coef(lm(y ~ dose + a + g, d, weights = d$weight))[["dose"]])
  d$explained <- fitted(lm(dose ~ z + a + g, d, weights = d$weight))
  compare_to("instrument", coef(lm(y ~ explained + a + g, d, weights = d$weight))[["explained"]])
  if (treatment == "t") {
    chance <- fitted(glm(dose ~ a + g, quasibinomial, d, weights = d$weight, epsilon = 1e-12))
    inverse <- weights / ifelse(d$dose == 1, chance, 1 - chance)
    return(compare_to("propensity", coef(lm(y ~ dose, d, weights = inverse))[["dose"]]))
  }
  first <- lm(dose ~ a + g, d, weights = d$weight)
  spread <- sqrt(weighted.mean(resid(first)^2, weights))
  at <- function(dose) data.frame(y = d$y, dose, score = dnorm(dose, fitted(first), spread))
  second <- lm(y ~ dose * score + I(dose^2) + I(score^2), at(d$dose), weights = weights)
  compare_to("propensity", weighted.mean(predict(second, at(1)) - predict(second, at(0)), weights))
}

for (treatment in c("x", "t")) {
  check(treatment, rep(1, n))
  check(treatment, d$w, "--weights", "w")
}

result <- ask("x")
stopifnot(result$status == "ok")
plain <- lm(y ~ x + a + g, d)
# Each row's part in the slope's error, with its residual divided by one less its leverage.
own <- resid(lm(x ~ a + g, d))
parts <- own / sum(own^2) * resid(plain) / (1 - 1 / n - own^2 / sum(own^2))
parts <- (parts - mean(parts)) * sqrt(n / plain$df.residual)
error <- sqrt(sum(parts^2))
degrees <- min(2 * error^4 / sum(parts^4) - 2, n - 1)
lean <- max(sum(parts^3) / error^3, 0) * (2 * qnorm(0.975)^2 + 1) / 6
compare(
  "regression, upper limit", result$baselines$ci_upper[1],
  coef(plain)[[2]] + error * (qt(0.975, degrees) + lean)
)
# At an end of the Anderson-Rubin interval, the instrument is just significant for the residual.
for (end in c(result$effects$ci_lower, result$effects$ci_upper)) {
  statistic <- abs(robust_t(lm(I(y - end * x) ~ z + a + g, d)))
  cat(sprintf("%-42s %12.8f %12.8f\n", "Anderson-Rubin t at an end", statistic, qt(0.975, n - 1)))
  stopifnot(abs(statistic - qt(0.975, n - 1)) < 0.02)
}
