\name{plot.acebound}
\alias{plot.acebound}
\title{Plot Bounds}
\description{
Draws the bounds in blue and their confidence interval in a paler blue. An infinite end runs to
the edge of the plot.
}
\usage{
\method{plot}{acebound}(x, type = NULL, to = NULL, ...)
}
\arguments{
\item{x}{A result of \code{\link{acebound}} or \code{\link{ace_bounds}}.}
\item{type}{By default, the first of these that the result allows.
  \describe{
  \item{\code{"ladder"}}{The bounds as each assumption of \code{ladder} is added.}
  \item{\code{"sensitivity"}}{The bounds as an assumption's number varies, the number at which the
    effect's sign is lost and, on the axis, how far the observed covariates move the odds.}
  \item{\code{"curve"}}{The dose-response band over several values of \code{to}, with any baselines.}
  \item{\code{"interval"}}{A bar for each value of \code{to}, and for each baseline.}
  \item{\code{"progress"}}{The effect and the misfit at each step of the adversarial search.}
  }}
\item{to}{The treatment values to show. A ladder, a sensitivity curve and a search show one, by
  default the first.}
\item{\dots}{Arguments of \code{\link{plot.default}}, such as \code{main}, \code{xlim} and
  \code{xlab}.}
}
\value{The data frame that was drawn, invisibly.}
\examples{
plot(acebound(vitamin_a, survived ~ treated | assigned, baselines = TRUE))

set.seed(1)
study <- ace_simulate()
plot(acebound(study, fitness ~ exercises + age + sex | age + sex,
  sensitivity = "confounding(exercises)"))
}
