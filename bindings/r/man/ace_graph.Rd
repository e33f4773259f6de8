\name{ace_graph}
\alias{ace_graph}
\alias{print.acebound_graph}
\alias{as.data.frame.acebound_graph}
\title{Describe a Causal Graph}
\description{
Checks a graph and adds latent nodes to it. Wherever a graph is expected, any of the forms below
will do without this function.
}
\usage{
ace_graph(..., latent = NULL)

\method{as.data.frame}{acebound_graph}(x, ...)
}
\arguments{
\item{\dots}{One graph in any of the forms below, or several formulas.}
\item{latent}{The names of nodes that are hidden causes, and have no column.}
\item{x}{A graph.}
}
\details{
\describe{
\item{Text, or a file of it}{In dagitty's or DOT's syntax: \code{"z -> x -> y; x <-> y"}, where
  \code{<->} is a hidden cause of both ends. Nodes may be marked \code{[latent]}, \code{[exposure]}
  or \code{[outcome]}.}
\item{A dagitty or ggdag object}{With its latent nodes, exposure and outcome.}
\item{A list of formulas}{\code{y ~ x + c} names the parents of \code{y}, and \code{x ~~ y} a hidden
  cause of both. The graph has these edges and no others.}
\item{\code{y ~ x + c | z + c}}{The instrument \code{z} for the treatment \code{x}, which shares a
  hidden cause with the outcome \code{y}. The covariates, named on both sides of the bar, may cause
  all three. There may be several instruments, or none: \code{y ~ x + c | c}, \code{y ~ x | 1}.}
\item{\code{y ~ x + c} alone}{No hidden cause, as in a regression. The treatment is the first term
  unless \code{treatment} names another, and the other terms may cause both it and the outcome.}
}
Formulas only add names; use backticks for a name with spaces.
}
\value{
An object of class \code{"acebound_graph"}. As a data frame it has each node's \code{name}, whether
it is \code{latent}, its \code{role} and its \code{component}, a number that the variables joined by
hidden causes share.
}
\examples{
ace_graph(x ~ z + u, y ~ x + u, latent = "u")
ace_graph(wage ~ school + age | near + age)
}
