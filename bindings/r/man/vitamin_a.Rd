\name{vitamin_a}
\alias{vitamin_a}
\docType{data}
\title{The Vitamin A Trial in Northern Sumatra}
\description{
Villages were randomly assigned to receive vitamin A supplements for their children. A fifth of the
assigned children did not take them, and none of the others could.
}
\usage{vitamin_a}
\format{
A contingency table of 23,682 children by \code{assigned}, \code{treated} and \code{survived}. It
does not record the villages, so intervals from it treat the children as independent.
}
\source{
Sommer and Zeger (1991), as in Table 1 of Balke and Pearl (1997), \emph{Journal of the American
Statistical Association} 92, 1171.
}
\examples{
ftable(vitamin_a)
}
