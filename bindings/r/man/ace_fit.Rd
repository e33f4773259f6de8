\name{ace_fit}
\alias{ace_fit}
\alias{print.acebound_fit}
\title{Fit Once, Query Often}
\description{
Checks a problem and plans how to answer it. The fit then serves any number of calls of
\code{\link{ace_bounds}} and \code{\link{ace_witness}}. It keeps the columns in use and its seed, so
after \code{\link{readRDS}} or on a worker it is made again on first use and gives the same results.
}
\usage{
ace_fit(data, graph, treatment = NULL, outcome = NULL, assume = NULL,
  counts = NULL, weights = NULL, cluster = NULL, missing = NULL,
  types = NULL, outcome_level = NULL, method = NULL, noise = NULL,
  seed = NULL, threads = NULL, max_steps = NULL, time_limit = NULL,
  network_size = NULL, device = NULL, progress = interactive())
}
\arguments{
\item{data}{A data frame, a named list of columns, a matrix with column names, a contingency table
  with named dimensions, or the path of a CSV file. Only the columns in use are read.}
\item{graph}{The causal graph, in any form that \code{\link{ace_graph}} lists.}
\item{treatment, outcome}{Names of columns. By default, those that the graph marks.}
\item{assume}{Assumptions, as text; see \code{\link{acebound}}.}
\item{counts, weights, cluster}{Frequencies, sampling weights and cluster identifiers: each a
  column's name, or a vector with one value for each row.}
\item{missing}{\code{"bound"} (the default) takes missing outcomes at their worst and refuses other
  gaps; \code{"drop"} drops incomplete rows, as missing completely at random.}
\item{types}{Overrides of variables' types, such as \code{c(dose = "continuous")}; the others are
  \code{"categorical"} and \code{"ordinal"}.}
\item{outcome_level}{The level of the outcome to count as 1; all others count as 0.}
\item{method}{\code{"auto"} (the default) takes the best route; \code{"adversarial"} forces the
  search.}
\item{noise}{\code{"cause"} (the default) keeps hidden causes independent; \code{"component"} lets
  those that share a variable depend on each other.}
\item{seed}{A whole number. By default it is drawn from R's generator, so \code{\link{set.seed}}
  governs it.}
\item{threads}{A limit on the threads; results do not depend on it. By default, as many as the
  process may use, and one in a worker of \pkg{parallel} or \pkg{future} or where the option
  \code{mc.cores} is 1.}
\item{max_steps}{A limit on the steps of one search. Raise it after an unconverged result.}
\item{time_limit}{About the most seconds that one exact answer takes. Raise it to close a gap to the
  best model found.}
\item{network_size}{Multiplies the size that the search's networks, grids and critics may have, from
  0.001 to 8. Double it to check that the bounds do not rest on the size.}
\item{device}{Where the search's networks run: \code{"cpu"} (the default), or \code{"cuda"}, which
  needs a LibTorch that was built with it and has never been run on a GPU.}
\item{progress}{As in \code{\link{acebound}}.}
}
\details{
Factors, text and logicals are categorical, and ordered factors ordinal. A numeric column with at
most 10 distinct values is ordinal, and any other continuous. Dates and times count as numbers.

A labelled column from Stata, SPSS or SAS is a factor if each of its values has a label, unless
\code{types} makes it ordinal or continuous; otherwise it is numeric. Its declared missing values
are missing, and \code{from}, \code{to} and \code{outcome_level} take its values or its labels.

A contingency table's dimension whose labels are all numbers is numeric.
}
\value{An object of class \code{"acebound_fit"}.}
\examples{
fit <- ace_fit(vitamin_a, survived ~ treated | assigned)
fit
as.data.frame(ace_bounds(fit))
as.data.frame(ace_bounds(fit, query = "mean", to = c("no", "yes")))
}
