"""
    ACEBoundError <: Exception

Any error of this package. The field `message` names the cause.
"""
abstract type ACEBoundError <: Exception end

for (name, meaning) in (
    :InvalidArgument => "An option or a query is out of range.",
    :GraphError => "The graph's text or structure is wrong.",
    :DataError => "The table's contents do not fit the problem.",
    :AssumptionError => "An assumption is malformed or does not fit the problem.",
    :FileError => "A file cannot be read.",
    :UnsupportedError => "The request is valid, but no route can honour it.",
    :LimitError => "The input is past a documented limit of size.",
    :CancelledError => "The call was stopped.",
    :AllocationError => "The library ran out of memory.",
    :InternalError => "A fault in acebound; please report it.",
    :LibraryError => "libacebound is missing, or is not the version that this package needs.",
)
    @eval @doc $("    $name <: ACEBoundError\n\n$meaning") struct $name <: ACEBoundError
        message::String
    end
end

# In the order of the library's statuses, from 1.
const STATUS_ERRORS = (
    InvalidArgument, GraphError, DataError, AssumptionError, FileError, UnsupportedError,
    LimitError, CancelledError, AllocationError, InternalError,
)

function Base.showerror(io::IO, error::ACEBoundError)::Nothing
    return print(io, nameof(typeof(error)), ": ", error.message)
end

"The code, from 0, of the choice that `value` names."
function choice(name::Symbol, value::Union{Symbol,AbstractString}, choices::Tuple)::Int32
    position = findfirst(==(Symbol(value)), choices)
    if isnothing(position)
        listed = join(repr.(choices), ", ")
        throw(InvalidArgument("`$name` must be one of $listed, not $(repr(value))."))
    end
    return position - 1
end

function whole(name::Symbol, value::Integer, ::Type{T})::T where {T<:Integer}
    0 <= value <= typemax(T) || throw(InvalidArgument("`$name` is out of range: $value."))
    return value
end
