"""
    batch(problems; workers=Distributed.workers(), rng, table, graph, keywords...)

Solves many problems, on `Distributed` workers if there are any. Each problem is a NamedTuple of
keywords for [`acebound`](@ref), `table` and `graph` among them; those given to `batch` itself are
shared by all, and travel to each worker once.

Returns, in order, each problem's [`Result`](@ref) or the exception that stopped it. Seeds are drawn
from `rng` before the work starts, so the results are the same with any workers or none. If
every worker dies, a temporary one on this machine takes the problems that are left.

```julia
using Distributed; addprocs(4)
batch([(; where="age >= \$age") for age in 40:10:70]; table, graph, treatment=:x, outcome=:y)
```
"""
function batch(
    problems::Any;
    workers::AbstractVector{<:Integer}=Distributed.workers(),
    rng::Random.AbstractRNG=Random.default_rng(), keywords...,
)::Array{Union{Result,Exception}}
    given = collect(problems)
    seeded = [(; seed=get(keywords, :seed, draw_seed(rng)), problem...) for problem in given]
    here = isempty(workers) || workers == [Distributed.myid()]
    shared = (; progress=false, keywords...)
    here && return map(problem -> solve(shared, problem), seeded)
    return solve_on(workers, shared, seeded)
end

function solve(shared::NamedTuple, problem::NamedTuple)::Union{Result,Exception}
    keywords = (; shared..., problem...)
    try
        for name in (:table, :graph)
            haskey(keywords, name) || throw(InvalidArgument("The problem has no `$name`."))
        end
        rest = Base.structdiff(keywords, NamedTuple{(:table, :graph)})
        return acebound(keywords.table, keywords.graph; rest...)
    catch error
        error isa InterruptException && rethrow()
        return error isa Exception ? error : ErrorException(string(error))
    end
end

# Each worker takes problems until none is left or it dies; `pmap` would give up on all the results
# once its last worker was gone.
function solve_on(
    workers::AbstractVector{<:Integer}, shared::NamedTuple, problems::AbstractArray
)::Array{Union{Result,Exception}}
    results = similar(problems, Union{Result,Exception})
    waiting = reverse(vec(LinearIndices(problems)))
    cause = Ref{Exception}(InvalidArgument("No worker is running."))
    function employ(worker::Integer)::Nothing
        try
            Distributed.remotecall_wait(Base.require, worker, Base.PkgId(ACEBound))
            serve!(results, waiting, worker, Base.Fix1(solve, shared), problems)
        catch error
            error isa InterruptException && (empty!(waiting); rethrow())
            cause[] = error
        end
        return nothing
    end
    try
        @sync foreach(worker -> @async(employ(worker)), workers)
        # What killed the workers could kill this process too, so a stand-in takes the rest.
        left = typemax(Int)
        while cause[] isa Distributed.ProcessExitedException && 0 < length(waiting) < left
            left = length(waiting)
            with_local_worker(employ, cause)
        end
        results[waiting] .= cause
    finally
        empty!(waiting)  # after an interrupt, the workers are given no more
    end
    return results
end

"Lends `use` a new worker on this machine. If none starts, `cause` says why."
function with_local_worker(use::Function, cause::Ref{Exception})::Nothing
    started = try
        Distributed.addprocs(1)
    catch error
        error isa InterruptException && rethrow()
        cause[] = error
        return nothing
    end
    try
        use(only(started))
    finally
        Distributed.rmprocs(intersect(started, Distributed.workers()))
    end
    return nothing
end

function serve!(
    results::Array, waiting::Vector{Int}, worker::Integer, work::Function, problems::AbstractArray
)::Nothing
    pool = Distributed.CachingPool([Int(worker)])
    while !isempty(waiting)
        index = pop!(waiting)
        try
            results[index] = Distributed.remotecall_fetch(work, pool, problems[index])
        catch error
            results[index] = error
            error isa Distributed.RemoteException || rethrow()
        end
    end
    Distributed.clear!(pool)
    return nothing
end
