"""
Bounds on causal effects under hidden confounding.

[`acebound`](@ref) goes from a table and a graph to a [`Result`](@ref) in one call. A [`Fit`](@ref)
serves many calls of [`bounds`](@ref) and [`witness`](@ref), and [`batch`](@ref) solves many
problems on `Distributed` workers. Errors are subtypes of [`ACEBoundError`](@ref).
"""
module ACEBound

import Dates, Distributed, Libdl, Printf, Random

export acebound, batch, bounds, witness, ACEBoundError
public Fit, Graph, Result, nodes
public InvalidArgument, GraphError, DataError, AssumptionError, FileError, UnsupportedError
public LimitError, CancelledError, AllocationError, InternalError, LibraryError

include("errors.jl")
include("library.jl")
include("handles.jl")
include("progress.jl")
include("frames.jl")
include("graph.jl")
include("table.jl")
include("options.jl")
include("fit.jl")
include("result.jl")
include("query.jl")
include("show.jl")
include("batch.jl")

# The steps that are the same for every table, compiled ahead so that the first call is quick.
for signature in (
    (Graph, String), (Handle, Graph), (Handle, Options),
    (checked_options, Dict{Symbol,Any}, UInt64), (needed_names, Handle{:graph}, Handle{:options}),
    (needed_columns, Any, Vector{String}, Columns),
    (Column, Vector{Int}), (Column, Vector{Float64}), (Column, Vector{String}), (Column, BitVector),
    (new_fit, Columns, Handle{:graph}, Handle{:options}, Bool), (watch, Float64, Watcher),
    (answer, Fit, Handle{:query}, Bool), (text_column, Opaque, Int, Int),
    (number_column, Type{Float64}, Opaque, Int, Int), (number_column, Type{Bool}, Opaque, Int, Int),
)
    precompile(first(signature), Base.tail(signature))
end

end
