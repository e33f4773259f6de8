\name{ace_batch}
\alias{ace_batch}
\alias{print.acebound_batch}
\alias{as.data.frame.acebound_batch}
\title{Solve Many Problems}
\description{
Calls \code{\link{acebound}} for many outcomes, subgroups, graphs or data sets, on the backend that
\code{future::plan()} has set: local processes, a cluster or a job scheduler. Without one, the
problems run here in turn. The results are the same either way, and a problem that fails, or a
worker that dies, does not lose the others.
}
\usage{
ace_batch(problems, ...)

\method{as.data.frame}{acebound_batch}(x, ...)
}
\arguments{
\item{problems}{A list that holds a named list of \code{\link{acebound}}'s arguments for each
  problem, or a data frame with a row for each problem and a column for each argument.}
\item{\dots}{Named arguments that the problems share. A problem's own take precedence.}
\item{x}{A batch.}
}
\details{
Unless \code{seed} is given, each problem gets its own from R's generator before the work starts.
On several workers, \code{threads} defaults to 1. Each worker needs this package installed. If a
worker dies and its cluster cannot replace it, a temporary worker on this machine takes the problems
that are left. One
warning counts the problems that did not end with the status \code{"ok"}.
}
\value{
A list of class \code{"acebound_batch"}, with each problem's result or the error that stopped it. As
a data frame it has the columns \code{problem}, \code{status} (which may be \code{"error"}),
\code{to}, \code{lower}, \code{upper}, \code{ci_lower}, \code{ci_upper} and \code{message}.
}
\examples{
set.seed(1)
# future::plan("multisession") would spread these over the processors
groups <- list(younger = list(where = "age < 60"), older = list(where = "age >= 60"))
ace_batch(groups, data = ace_simulate(), graph = fitness ~ exercises + age | age,
  assume = "confounding(exercises, 2)")
}
