\name{tidy.acebound}
\alias{tidy.acebound}
\alias{glance.acebound}
\alias{confint.acebound}
\alias{as.data.frame.acebound}
\alias{summary.acebound}
\alias{print.acebound}
\alias{print.summary.acebound}
\alias{tidy}
\alias{glance}
\title{Tables from a Result}
\description{
The usual methods for a result of \code{\link{acebound}}. The generics \code{tidy} and \code{glance}
are those of the packages \pkg{generics} and \pkg{broom}.
}
\usage{
\method{as.data.frame}{acebound}(x, ...)
\method{tidy}{acebound}(x, ...)
\method{glance}{acebound}(x, ...)
\method{confint}{acebound}(object, parm, level = object$level, ...)
\method{summary}{acebound}(object, ...)
}
\arguments{
\item{x, object}{A result.}
\item{parm}{The rows to give, by position or by name; by default all.}
\item{level}{Must be the level that the result was computed at.}
\item{\dots}{Unused.}
}
\value{
\code{as.data.frame()} gives \code{to}, \code{lower}, \code{upper}, \code{ci_lower} and
\code{ci_upper} for each treatment value, and no rows if the model is falsified. \code{tidy()} adds
\code{term} and \code{from}, and calls the interval \code{conf.low} and \code{conf.high}.
\code{glance()} gives one row on the route and the test of the model. \code{confint()} gives a
matrix of intervals, each of which covers the true effect wherever in the bounds it lies.
\code{summary()} prints all that the result holds.
}
\examples{
result <- acebound(vitamin_a, survived ~ treated | assigned)
tidy(result)
glance(result)
confint(result)
summary(result)
}
