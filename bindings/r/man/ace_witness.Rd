\name{ace_witness}
\alias{ace_witness}
\alias{plot.acebound_witness}
\title{Draw Units from a Model That Attains a Bound}
\description{
A witness lets anyone check a bound: its rows match the data, and its effect is the bound. The plot
shows the treatment and the outcome in the data and in the witness, and then each unit's effect.
}
\usage{
ace_witness(fit, side, from = NULL, to = NULL, query = NULL, where = NULL,
  rows = 1000, progress = interactive())

\method{plot}{acebound_witness}(x, data = NULL, ...)
}
\arguments{
\item{fit}{A fit from \code{\link{ace_fit}}.}
\item{side}{\code{"lower"} or \code{"upper"}.}
\item{from, to, query, where, progress}{As in \code{\link{ace_bounds}}, with a single \code{to}.}
\item{rows}{How many units to draw.}
\item{x}{A witness.}
\item{data}{The rows to compare with; needed only where the fit read a CSV file.}
\item{\dots}{Graphical parameters for the first two panels.}
}
\value{
A data frame with a column for each observed variable, and then each unit's outcome under both
treatment values: for the outcome \code{y}, \code{y(from)} (left out for a mean) and \code{y(to)}.
For the plot, an attribute keeps the data's treatment and outcome.
}
\examples{
fit <- ace_fit(vitamin_a, survived ~ treated | assigned, threads = 2)
witness <- ace_witness(fit, "lower", rows = 5000)
mean(witness$`survived(to)` - witness$`survived(from)`)
plot(witness)
}
