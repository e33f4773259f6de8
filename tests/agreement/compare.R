# C and the command read the file themselves; R and Julia pass their own columns.
library(acebound)

folders <- commandArgs(trailingOnly = TRUE)
cases_file <- file.path(folders[1], "cases.tsv")
data_file <- file.path(folders[2], "study.csv")
cases <- read.delim(cases_file, colClasses = "character")

set.seed(1)
study <- ace_simulate(1500)
# Multiples of 1/256 are the same doubles under every language's reader.
measured <- c("dose", "strength", "fitness")
study[measured] <- round(study[measured] * 256) / 256
study$takes <- ifelse(study$dose > 4.5, "yes", "no")
study$better <- as.integer(study$strength > 12.5)
study$gappy <- replace(study$fitness, seq(1, nrow(study), 20), NA)
write.csv(study, data_file, quote = FALSE, row.names = FALSE)

run <- function(command, arguments) system2(command, shQuote(arguments), stdout = TRUE)
numbers <- function(line) as.numeric(strsplit(line, " ")[[1]])
ends <- function(effects) as.numeric(effects[c("lower", "upper", "ci_lower", "ci_upper")])

# Debian has no Julia.
from_julia <- if (nzchar(Sys.which("julia"))) {
  run("julia", c(file.path(folders[1], "from_julia.jl"), data_file, cases_file))
}
for (i in seq_len(nrow(cases))) {
  case <- as.list(cases[i, ])
  flags <- c(data_file, paste0("--", names(case), "=", case), "--seed=7", "--json")
  found <- rbind(
    c = numbers(run(file.path(folders[2], "from_c"), c(data_file, unlist(case)))),
    command = ends(jsonlite::fromJSON(run("acebound", flags))$effects),
    r = ends(do.call(acebound, c(list(study), type.convert(case, as.is = TRUE), seed = 7))$effects),
    julia = if (!is.null(from_julia)) numbers(from_julia[i])
  )
  if (ncol(found) != 4 || !isTRUE(all(t(found) == found["c", ]))) {
    print(found, digits = 17)
    stop("The interfaces disagree on ", toString(case))
  }
}
cat(toString(rownames(found)), "agree to the last bit on", nrow(cases), "cases.\n")
