vitamin_a <- as.table(array(
  c(74L, 34L, 0L, 12L, 11514L, 2385L, 0L, 9663L),
  dim = c(2, 2, 2),
  dimnames = list(assigned = c("no", "yes"), treated = c("no", "yes"), survived = c("no", "yes"))
))
