# Draws the two simulations of Hu, Wu, Zhang and Wu (2021) afresh, and plots the bounds over the
# treatment's values beside the true effect and the three baselines, in build/paper_figures.png.
library(acebound)
set.seed(2021)
rows <- 10000
graph <- "Z -> X -> W -> Y; V -> Y; X <-> V; W <-> V"
noise <- function() rnorm(rows, sd = 0.1)

linear_data <- function(u1 = noise(), u2 = noise()) {
  z <- runif(rows, 1, 5) + noise()
  x <- 0.9 * z + 3 * u1 + noise()
  w <- 0.9 * x + 10 * u2 + noise()
  v <- 0.8 * u1 + 12 * u2 + noise()
  data.frame(Z = z, X = x, W = w, V = v, Y = 1.8 * w + 0.7 * v + noise())
}

nonlinear_data <- function(u1 = noise(), u2 = noise()) {
  z <- runif(rows, -3, 3) + noise()
  x <- -0.5 + 0.8 * z + 2 * u1 + noise()
  w <- 0.7 * x^2 + 0.3 * u2 + noise()
  v <- 0.2 * u1 + 0.4 * u2 + noise()
  data.frame(Z = z, X = x, W = w, V = v, Y = 0.6 * w + 0.7 * v + noise())
}

panel <- function(title, data, values, truth, assume = character()) {
  result <- acebound(data, graph, "X", "Y",
    from = 0, to = values, assume = assume, method = "adversarial", baselines = TRUE
  )
  plot(result, "curve", main = title)
  points(values, truth(values), pch = 4, lwd = 2)
  legend("top", "true effect", pch = 4, pt.lwd = 2, bty = "n")
  print(cbind(as.data.frame(result), truth = truth(values)), digits = 4)
}

dir.create("build", showWarnings = FALSE)
png("build/paper_figures.png", width = 1500, height = 700, res = 120)
par(mfrow = c(1, 2))
panel("Linear", linear_data(), seq(0.5, 4.5, by = 0.5), function(x) 1.62 * x, "linear")
panel("Nonlinear", nonlinear_data(), seq(-2.5, 2, by = 0.5), function(x) 0.42 * x^2)
invisible(dev.off())
