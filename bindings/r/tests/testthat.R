library(testthat)
library(acebound)

test_check("acebound")
