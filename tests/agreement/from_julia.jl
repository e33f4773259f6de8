# Prints the bounds and the interval of each case: from_julia.jl DATA CASES
using ACEBound, Printf

cell(text) = text == "NA" ? missing : something(tryparse(Float64, text), text)

header, rows... = split.(readlines(ARGS[1]), ',')
table = Dict(name => [cell(row[column]) for row in rows] for (column, name) in enumerate(header))
for case in split.(readlines(ARGS[2])[2:end], '\t')
    graph, treatment, outcome, from, to, assume, method = case
    result = acebound(
        table, graph; treatment, outcome, from=cell(from), to=cell(to), assume, method, seed=7
    )
    (; lower, upper, ci_lower, ci_upper) = only(result.effects)
    @printf("%a %a %a %a\n", lower, upper, ci_lower, ci_upper)
end
