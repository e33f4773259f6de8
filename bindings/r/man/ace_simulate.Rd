\name{ace_simulate}
\alias{ace_simulate}
\title{Simulate a Confounded Study}
\description{
An imaginary study of older adults with known effects. A hidden trait, their drive, makes people
take a larger dose, makes them likelier to exercise, and improves both outcomes by itself.
}
\usage{
ace_simulate(rows = 2000)
}
\arguments{
\item{rows}{The number of people.}
}
\value{
A data frame:
\item{age, sex}{Covariates.}
\item{offer}{1 for those randomly offered a free supplement, which raises their dose.}
\item{dose, strength}{A continuous treatment and its outcome. The true effect is 0.5 a unit.}
\item{exercises, fitness}{A binary treatment with no instrument, and its outcome. The true effect is
  0.5 too.}
}
\examples{
set.seed(1)
study <- ace_simulate()
coef(lm(strength ~ dose + age + sex, study))["dose"] # too high
}
