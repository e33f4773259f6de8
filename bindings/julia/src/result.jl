"""
    Result

The answer to one query, as plain data. Each table in it is a vector of named tuples, which
Tables.jl reads as it is.

- `status`: `:ok`; `:falsified`, when the data contradict the graph and the assumptions, and there
  are no bounds; or `:unconverged`, when the bounds are valid but wide.
- `effects`: `to`, `lower`, `upper`, `ci_lower` and `ci_upper` for each treatment value.
- `conclusion`, `explanation`: what the bounds say, and how they were reached.
- `method`, `guarantee`: the route, and whether the bounds are `:sharp`, `:valid` or `:estimated`.
- `assumptions`, `notes`, `variables`, `searches`; and on request `baselines`, `sensitivity` and
  `ladder`.
- `seed`, `report` (the text that `display` shows) and `json`.

`propertynames(result)` lists the rest.
"""
struct Result
    parts::Dict{Symbol,Any}
end

function Base.getproperty(result::Result, name::Symbol)
    return get(getfield(result, :parts), name) do
        known = join(propertynames(result), ", ")
        throw(InvalidArgument("A result has no `$name`; it has $known."))
    end
end

function Base.propertynames(result::Result, ::Bool=false)::Vector{Symbol}
    return sort!(collect(keys(getfield(result, :parts))))
end

Base.:(==)(one::Result, other::Result)::Bool = isequal(getfield(one, 1), getfield(other, 1))
Base.hash(result::Result, salt::UInt)::UInt = hash(getfield(result, :parts), salt)
Base.broadcastable(result::Result)::Ref = Ref(result)

const SYMBOLIC = (:status, :method, :method_requested, :guarantee, :query)

function Result(result::Handle{:result}, seed::UInt64)::Result
    parts = Dict{Symbol,Any}(:seed => seed)
    text, frame = Ref{Cstring}(), Ref{Opaque}()
    GC.@preserve result begin
        for index in Iterators.countfrom(0)
            @checked result_get_frame_name(text::Ref{Cstring}, result::Opaque, index::Csize_t)
            text[] == C_NULL && break
            name = unsafe_string(text[])
            @checked result_get_frame(frame::Ref{Opaque}, result::Opaque, name::Cstring)
            if name == "summary"
                add_summary!(parts, frame[])
            else
                parts[Symbol(name)] = as_rows(frame[])
            end
        end
        @checked result_get_report(text::Ref{Cstring}, result::Opaque)
        parts[:report] = unsafe_string(text[])
        @checked result_get_json(text::Ref{Cstring}, result::Opaque)
        parts[:json] = unsafe_string(text[])
    end
    return Result(parts)
end

function add_summary!(parts::Dict{Symbol,Any}, frame::Opaque)::Nothing
    for (name, column) in zip(read_frame(frame)...)
        value = only(column)
        parts[name] = name in SYMBOLIC && value isa String ? Symbol(value) : value
    end
end
