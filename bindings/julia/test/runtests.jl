using ACEBound, Dates, Distributed, Random, Serialization, Test
using ACEBound: Fit, Graph, Result

const BOW = "x -> y; x <-> y"
const CELLS = (x=[0, 0, 1, 1], y=[0, 1, 0, 1], n=[40, 10, 20, 30])
const PEOPLE = map(column -> reduce(vcat, fill.(column, CELLS.n)), CELLS[(:x, :y)])
const MANSKI = [-0.3, 0.7]

ends(result) = [[e.lower for e in result.effects]; [e.upper for e in result.effects]]
on_bow(table; keywords...) = acebound(table, BOW; treatment=:x, outcome=:y, seed=1, keywords...)
bow_fit(; keywords...) = Fit(CELLS, BOW; treatment=:x, outcome=:y, counts=:n, seed=1, keywords...)
searched_fit(; keywords...) = bow_fit(; method=:adversarial, keywords...)

"Runs `code` in a new Julia process, and gives whether it succeeded and what it printed."
function in_new_julia(code; flags=``, env=())
    output = IOBuffer()
    command = `$(Base.julia_cmd()) --project=$(Base.active_project()) $flags -e $code`
    worked = success(pipeline(addenv(command, env...); stdout=output, stderr=output))
    return worked, String(take!(output))
end

@testset "ACEBound" begin
    @testset "$topic" for topic in ("tables", "results", "host", "batch")
        include("$topic.jl")
    end
end
