using ACEBound, Printf, Random

const PLAIN = only(ARGS)
const SPELLINGS = (doubles=float, integers=identity, text=v -> ["no", "yes"][v .+ 1])

function cpu_ms(code)
    start, finish = Ref(0.0), Ref(0.0)
    @ccall PLAIN.cpu_ms(start::Ref{Float64})::Cvoid
    code()
    @ccall PLAIN.cpu_ms(finish::Ref{Float64})::Cvoid
    return finish[] - start[]
end

function plain(as_text)
    lower = Ref(0.0)
    @ccall PLAIN.analyse(lower::Ref{Float64}, as_text::Ref{Cint})::Cvoid
    return lower[]
end

function wrapped(table)
    result = acebound(table, "z -> x -> y; x <-> y"; treatment=:x, outcome=:y, seed=1)
    return only(result.effects).lower
end

Random.seed!(1)
for rows in (100, 1_000_000)
    z, hidden = rand(0:1, rows), rand(rows)
    x = Int.(rand(rows) .< 0.1 .+ 0.5z .+ 0.3hidden)
    y = Int.(rand(rows) .< 0.1 .+ 0.3x .+ 0.5hidden)
    @ccall PLAIN.set_data(float([z; x; y])::Ptr{Float64}, rows::Ref{Cint})::Cvoid
    for (kind, spell) in pairs(SPELLINGS)
        table = map(spell, (; z, x, y))
        calls = (() -> plain(kind == :text), () -> wrapped(table))
        @assert calls[1]() == calls[2]()
        times = [cpu_ms(call) for call in calls, _ in 1:(rows > 100 ? 25 : 200)]
        c, julia = minimum(reshape(times, 2, :); dims=2)
        @printf(
            "%-6s %-8s %8d %9.2f %9.2f %8.2f %6.1f%%\n",
            "Julia", kind, rows, c, julia, julia - c, 100(julia - c) / c
        )
    end
end
