const Optional{T} = Union{T,Nothing}

"What to fit and how. `nothing` keeps the library's default."
struct Options
    treatment::Optional{Name}
    outcome::Optional{Name}
    outcome_level::Any
    assume::Union{AbstractString,AbstractVector,Tuple,Nothing}
    types::Union{NamedTuple,AbstractDict,AbstractVector{<:Pair},Nothing}
    counts::Optional{Name}
    weights::Optional{Name}
    cluster::Optional{Name}
    missing::Optional{Name}
    method::Optional{Name}
    noise::Optional{Name}
    seed::UInt64
    threads::Optional{Integer}
    max_steps::Optional{Integer}
    time_limit::Optional{Real}
    network_size::Optional{Real}
    device::Optional{Name}
end

"A level as the library spells it."
label(level::Bool)::String = level ? "TRUE" : "FALSE"
label(level::Union{Dates.TimeType,Dates.Period})::String = string(Dates.value(level))
label(level::Any)::String = string(level)

"A worker has siblings on the other processors. 0 leaves the choice to the library."
thread_limit(::Nothing)::Int32 = Distributed.myid() == 1 ? 0 : 1
thread_limit(threads::Integer)::Int32 = whole(:threads, threads, Int32)

macro set(name::Symbol, type::Symbol, value::Any)
    setter = Symbol(:options_set_, name)
    return esc(:(let $name = options.$name
        isnothing($name) || @checked $setter(handle::Opaque, $value::$type)
    end))
end

function Handle(options::Options)::Handle{:options}
    handle = Handle{:options}()
    @checked options_new(handle::Output)
    @set treatment Cstring string(treatment)
    @set outcome Cstring string(outcome)
    @set outcome_level Cstring label(outcome_level)
    @set counts Cstring string(counts)
    @set weights Cstring string(weights)
    @set cluster Cstring string(cluster)
    @set missing Int32 choice(:missing, missing, (:bound, :drop))
    @set method Int32 choice(:method, method, (:auto, :adversarial))
    @set noise Int32 choice(:noise, noise, (:cause, :component))
    @set seed UInt64 seed
    @checked options_set_threads(handle::Opaque, thread_limit(options.threads)::Int32)
    @set max_steps Int32 whole(:max_steps, max_steps, Int32)
    @set time_limit Float64 time_limit
    @set network_size Float64 network_size
    @set device Int32 choice(:device, device, (:cpu, :cuda))
    for text in strings(something(options.assume, ()))
        @checked options_add_assumption(handle::Opaque, text::Cstring)
    end
    types = something(options.types, ())
    for (name, type) in (types isa NamedTuple ? pairs(types) : types)
        code = choice(:types, type, (:auto, :categorical, :ordinal, :continuous))
        @checked options_set_type(handle::Opaque, string(name)::Cstring, code::Int32)
    end
    return handle
end
