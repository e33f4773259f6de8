const TYPE_AUTO = Int32(0)
const TYPE_ORDINAL = Int32(2)
const NO_CODE = Int32(-1)

"Each row's position among `labels` from 0, or `NO_CODE` where it is missing."
struct Coded
    codes::Vector{Int32}
    labels::Vector{String}
    kind::Symbol  # :text, whose levels the library orders; :factor; or :ordered
end

"A column as the library takes it. NaN marks a missing number."
const Column = Union{Vector{Float64},Vector{Int64},Coded}
const Columns = Vector{Pair{String,Column}}

"A CSV file, with its contents once a fit has to outlive it."
struct CSVFile
    path::String
    bytes::Union{Vector{UInt8},Nothing}
end

# Test for it with `isa`, in place. After a predicate function, Julia 1.12.5 infers that every
# `Union{Missing,Bool}` that is not missing is false.
const Gap = Union{Missing,Nothing}

function Column(values::AbstractVector)::Column
    isconcretetype(Base.nonmissingtype(eltype(values))) || (values = identity.(values))
    Kind = Base.typesplit(eltype(values), Gap)
    Kind <: Union{} && return fill(NaN, length(values))
    Kind <: Bool && return Coded(mapped(identity, NO_CODE, values), ["FALSE", "TRUE"], :factor)
    Kind <: Real && return values isa Column ? values : mapped(identity, NaN, values)
    if Kind <: Union{Dates.TimeType,Dates.Period} && isconcretetype(Kind)
        return mapped(Dates.value, NaN, values)
    end
    (Kind <: AbstractString || !isconcretetype(Kind)) && return as_text(values, Kind)
    return as_factor(values, Kind)
end

function mapped(convert::F, gap::T, values::AbstractVector)::Vector{T} where {F<:Function,T}
    out = Vector{T}(undef, length(values))
    for (row, value) in enumerate(values)
        out[row] = value isa Gap ? gap : convert(value)
    end
    return out
end

function as_text(values::AbstractVector, ::Type{Kind})::Coded where {Kind}
    levels, known = Kind[], Dict{Kind,Int32}()
    codes = mapped(NO_CODE, values) do value
        # Comparing with a few levels is quicker than hashing.
        position = length(levels) <= 4 ? findfirst(isequal(value), levels) : nothing
        isnothing(position) || return Int32(position - 1)
        return get!(() -> Int32(length(push!(levels, value)) - 1), known, value)
    end
    return Coded(codes, string.(levels), :text)
end

# CategoricalArrays is no dependency, so its `levels` and `isordered` are found through the cells.
function as_factor(values::AbstractVector, Kind::Type)::Coded
    owner = parentmodule(Kind)
    if isdefined(owner, :isordered) && applicable(owner.isordered, values)
        levels, ordered = collect(owner.levels(values)), owner.isordered(values)
    else
        levels, ordered = sort!(unique(value for value in values if !(value isa Gap))), false
    end
    positions = Dict(level => position - 1 for (position, level) in enumerate(levels))
    codes = mapped(value -> positions[value], NO_CODE, values)
    return Coded(codes, string.(levels), ordered ? :ordered : :factor)
end

column_keys(table::AbstractDict)::Vector = collect(keys(table))
column_keys(table::Any)::Vector = collect(propertynames(table))
column_at(table::AbstractDict, key::Any) = table[key]
column_at(table::Any, key::Any) = getproperty(table, key)

function needed_names(graph::Handle{:graph}, options::Handle{:options})::Vector{String}
    frame = Handle{:frame}()
    @checked table_list_needed(frame::Output, graph::Opaque, options::Opaque)
    return take(as_columns, frame).name
end

"Converts the `needed` columns of a table, and takes those in `extra` beside them."
function needed_columns(table::Any, needed::Vector{String}, extra::Columns)::Columns
    @nospecialize table
    keys = table isa AbstractArray ? [] : column_keys(table)
    isempty(keys) && throw(DataError(
        "The table must hold named columns, as a NamedTuple, a Dict or a DataFrame does, but it " *
        "is a $(typeof(table)) with none.",
    ))
    names = String[string(key) for key in keys]
    if !issubset(needed, [names; first.(extra)])
        # The library words the error, and points to a column of nearly the same name.
        return [name => [0.0] for name in unique([names; first.(extra)])]
    end
    columns = copy(extra)
    for (name, key) in zip(names, keys)
        name in needed || continue
        values = column_at(table, key)
        values isa AbstractVector && !(eltype(values) <: AbstractArray) ||
            throw(DataError("The column \"$name\" must be a vector with one value in each row."))
        push!(columns, name => Column(values))
    end
    return columns
end

function add_column!(table::Handle{:table}, name::String, values::Vector{Float64})::Nothing
    @checked table_add_numbers(
        table::Opaque, name::Cstring, values::Ptr{Float64}, length(values)::Csize_t,
        TYPE_AUTO::Int32,
    )
end

function add_column!(table::Handle{:table}, name::String, values::Vector{Int64})::Nothing
    @checked table_add_int64(
        table::Opaque, name::Cstring, values::Ptr{Int64}, length(values)::Csize_t, TYPE_AUTO::Int32
    )
end

function add_column!(table::Handle{:table}, name::String, column::Coded)::Nothing
    (; codes, labels, kind) = column
    any(contains('\0'), labels) && throw(DataError("The column \"$name\" holds a zero byte."))
    if kind == :text
        @checked table_add_coded_text(
            table::Opaque, name::Cstring, codes::Ptr{Int32}, length(codes)::Csize_t,
            labels::Ptr{Cstring}, length(labels)::Csize_t,
        )
    else
        type = kind == :ordered ? TYPE_ORDINAL : TYPE_AUTO
        @checked table_add_factor(
            table::Opaque, name::Cstring, codes::Ptr{Int32}, length(codes)::Csize_t,
            labels::Ptr{Cstring}, length(labels)::Csize_t, type::Int32,
        )
    end
end

function new_table(columns::Columns, ::Handle{:graph}, ::Handle{:options})::Handle{:table}
    table = Handle{:table}()
    @checked table_new(table::Output)
    for (name, column) in columns
        add_column!(table, name, column)
    end
    return table
end

function new_table(file::CSVFile, graph::Handle{:graph}, options::Handle{:options})::Handle{:table}
    if !isnothing(file.bytes)
        return mktemp() do path, io
            write(io, file.bytes)
            close(io)
            new_table(CSVFile(path, nothing), graph, options)
        end
    end
    table = Handle{:table}()
    @checked table_read_csv(table::Output, file.path::Cstring, graph::Opaque, options::Opaque)
    return table
end

"Data that no later change to the user's arrays or file can reach."
snapshot(columns::Columns)::Columns = [name => snapshot(column) for (name, column) in columns]
snapshot(values::Vector{<:Real})::Vector{<:Real} = copy(values)
snapshot(column::Coded)::Coded = column
snapshot(file::CSVFile)::CSVFile = CSVFile(file.path, read(file.path))
