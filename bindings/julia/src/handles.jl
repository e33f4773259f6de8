"Owns one object of the library. `Kind` is its noun there: `:graph`, `:fit` and so on."
mutable struct Handle{Kind}
    pointer::Ptr{Cvoid}

    Handle{Kind}() where {Kind} = finalizer(release!, new{Kind}(C_NULL))
end

const Opaque = Ptr{Cvoid}
const Output = Ptr{Opaque}

# ccall keeps the handle itself alive, whether it reads the pointer or fills it.
Base.cconvert(::Type{Opaque}, handle::Handle)::Handle = handle
Base.cconvert(::Type{Output}, handle::Handle)::Handle = handle
Base.unsafe_convert(::Type{Opaque}, handle::Handle)::Opaque = handle.pointer
Base.unsafe_convert(::Type{Output}, handle::Handle)::Output = Output(pointer_from_objref(handle))

# A copy of the pointer would outlive its owner.
Base.deepcopy_internal(handle::Handle, ::IdDict)::Handle = handle

for kind in (:frame, :graph, :options, :table, :fit, :query, :result)
    @eval function release!(handle::Handle{$(QuoteNode(kind))})::Nothing
        @ccall libacebound.$(Symbol(:acebound_, kind, :_free))(handle::Opaque)::Cvoid
        handle.pointer = C_NULL
        return nothing
    end
end

"Runs `use(handle)` and frees the handle at once, since the collector cannot see how large it is."
function consume(use::Function, handle::Handle)
    try
        return use(handle)
    finally
        release!(handle)
    end
end
