\name{acebound}
\alias{acebound}
\alias{acebound-package}
\alias{ace_bounds}
\title{Bound a Causal Effect}
\description{
Finds the smallest and the largest causal effect among all the models that have this graph, obey
these assumptions and explain the data. \code{acebound()} does everything in one call;
\code{ace_bounds()} asks a question of a fit from \code{\link{ace_fit}}.
}
\usage{
acebound(data, graph, treatment = NULL, outcome = NULL, from = NULL,
  to = NULL, assume = NULL, counts = NULL, ..., query = NULL, where = NULL,
  level = NULL, baselines = FALSE, ladder = NULL, sensitivity = NULL,
  over = NULL, progress = interactive())

ace_bounds(fit, from = NULL, to = NULL, query = NULL, where = NULL,
  level = NULL, baselines = FALSE, ladder = NULL, sensitivity = NULL,
  over = NULL, progress = interactive())
}
\arguments{
\item{data}{A data frame, a contingency table or the path of a CSV file; see
  \code{\link{ace_fit}}.}
\item{graph}{Text such as \code{"z -> x -> y; x <-> y"}, a formula such as
  \code{y ~ x + c | z + c}, or another form that \code{\link{ace_graph}} lists.}
\item{treatment, outcome}{Names of columns. By default, those that the graph marks.}
\item{from, to}{The treatment value to compare against, and one or more to bound the effect at:
  numbers or levels. A treatment with two levels needs neither.}
\item{assume}{Assumptions, as text; see below.}
\item{counts}{Frequencies: a column's name, or a vector.}
\item{\dots}{Further arguments of \code{\link{ace_fit}}, such as \code{weights}, \code{cluster},
  \code{missing} and \code{seed}.}
\item{query}{\code{"ace"} (the default) for the average effect of \code{to} against \code{from};
  \code{"mean"} for the mean outcome under \code{to}; \code{"att"} for the effect among those who
  took \code{to}; \code{"ratio"} for the ratio of the two means; \code{"late"} for the effect among
  an instrument's compliers.}
\item{where}{A subgroup of pre-treatment covariates, such as \code{"age >= 50"}.}
\item{level}{The confidence level; by default 0.95.}
\item{baselines}{Whether to add the regression, instrumental-variable and propensity estimates,
  each with the extra assumption that it needs.}
\item{ladder}{Assumptions to add one after another, giving the bounds at each step.}
\item{sensitivity}{An assumption without its number, \code{"confounding(x)"} or
  \code{"slope(x -> y)"}, to give the bounds as that number varies.}
\item{over}{The numbers to try in \code{sensitivity}, in place of a default grid.}
\item{progress}{\code{TRUE} for a progress bar on long calls, \code{FALSE}, or a function of the
  share done. An interrupt, or an error in that function, stops the call.}
\item{fit}{A fit from \code{\link{ace_fit}}.}
}
\value{
A list of class \code{"acebound"} that holds plain data only. Its main parts:
\item{status}{\code{"ok"}; \code{"falsified"}, when the data contradict the graph and the
  assumptions, and there are no bounds; or \code{"unconverged"}, when the bounds are valid but wide.}
\item{conclusion}{What the bounds say, in a sentence.}
\item{effects}{A data frame with \code{to}, \code{lower}, \code{upper}, \code{ci_lower} and
  \code{ci_upper}. An end may be infinite.}
\item{method, guarantee}{The route taken, and whether the bounds are proved \code{"sharp"}, proved
  \code{"valid"} or \code{"estimated"} by search.}
\item{assumptions, variables, notes}{Data frames of all that the result rests on, defaults included.}
\item{baselines, ladder, sensitivity}{Data frames, where asked for.}
\item{seed, report, json}{The seed, and the result as text for people and as JSON.}
}
\section{Assumptions}{
For every unit:
\describe{
\item{\code{range(y, 0, 1)}}{\code{y} stays in this range under any intervention.}
\item{\code{slope(x -> y, 1.5)}}{\code{y} changes by at most 1.5 per unit of \code{x}.}
\item{\code{increasing(z -> x)}, \code{decreasing(z -> x)}}{\code{x} never falls (rises) with
  \code{z}.}
\item{\code{polynomial(x -> y, 2)}}{\code{y} is a polynomial in \code{x} with the unit's own
  coefficients.}
\item{\code{additive(y)}, \code{linear(y)}}{\code{y} is one shared (linear) function of its parents,
  plus noise.}
}
For the population:
\describe{
\item{\code{confounding(x, 2)}}{Hidden causes change the odds of a binary \code{x} by a factor of at
  most 2.}
\item{\code{selection(x, positive)}, \code{selection(x, negative)}}{Units that took more \code{x}
  have no lower (higher) mean outcome under each treatment value.}
\item{\code{monotone_instrument(z)}}{Mean outcomes under each treatment value do not fall with
  \code{z}.}
}
By default a continuous variable stays in its observed range, and slopes between continuous
variables are limited. Each result lists the defaults that it used.
}
\section{Conditions}{
Errors have the class \code{"acebound_error"}, and also \code{"acebound_KIND_error"} for a
\code{KIND} among \code{argument}, \code{graph}, \code{data}, \code{assumption}, \code{file},
\code{unsupported}, \code{limit}, \code{memory} and \code{internal}. A status other than
\code{"ok"} gives a warning of class \code{"acebound_falsified"} or \code{"acebound_unconverged"}.
}
\seealso{\code{\link{plot.acebound}}, \code{\link{tidy.acebound}}, \code{\link{ace_batch}} and
\code{vignette("acebound")}.}
\examples{
# A trial with non-compliance, from its published counts
acebound(vitamin_a, survived ~ treated | assigned)

# What each assumption buys where there is no instrument
set.seed(1)
study <- ace_simulate()
result <- acebound(study, fitness ~ exercises + age + sex | age + sex,
  ladder = c("selection(exercises, positive)", "confounding(exercises, 2)"))
plot(result)
}
