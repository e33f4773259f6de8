"""
    Fit(table, graph; treatment, outcome, assume, counts, ...)

A checked problem, which serves any number of [`bounds`](@ref) and [`witness`](@ref) calls, from
any number of threads. It keeps a copy of its inputs and its seed, so it can be serialized or sent
to a worker, where it is made again on first use.

`table` is a NamedTuple or Dict of vectors, anything with columns as properties (a DataFrame), or
the path of a CSV file. `graph` is text such as `"z -> x -> y; x <-> y"`, or a [`Graph`](@ref).

# Keywords
- `treatment`, `outcome`: names; by default the graph's `[exposure]` and `[outcome]`.
- `assume`: one or more assumptions, such as `["range(y, 0, 1)", "increasing(z -> x)"]`.
- `counts`, `weights`, `cluster`: a column's name, or a vector, of frequencies, sampling weights and
  cluster identifiers.
- `missing`: `:bound` takes missing outcomes at their worst; `:drop` drops incomplete rows.
- `types`: such as `(dose=:continuous,)`; also `:categorical` and `:ordinal`.
- `outcome_level`: the level of the outcome to count as 1.
- `method`: `:auto`, or `:adversarial` to force the search.
- `noise`: `:cause` keeps hidden causes independent; `:component` lets them depend on each other.
- `seed`, `rng`: the seed, by default drawn from `rng`, which by default is the task's own.
- `threads`, `max_steps`, `time_limit`: limits on the threads, on the steps of one search, and on
  the seconds that one exact answer takes.
- `network_size`: multiplies the size that the search's networks, grids and critics may have.
- `device`: where those networks run: `:cpu`, or `:cuda`, which has never been run on a GPU.
- `progress`: `true` for a bar, `false`, or a function of the share done, which may throw to stop.
"""
mutable struct Fit
    const graph::Graph
    const options::Options
    const data::Union{Columns,CSVFile}
    # Serialization clears the pointer. Threads that race to refit each make an equal fit.
    @atomic handle::Handle{:fit}
end

function Fit(table::Any, graph::Union{Graph,AbstractString}; keywords...)::Fit
    fit = borrowing_fit(table, Graph(graph); keywords...)
    return Fit(fit.graph, deepcopy(fit.options), snapshot(fit.data), @atomic fit.handle)
end

"A fit that shares the caller's arrays, which is enough for a single query."
function borrowing_fit(
    table::Any, graph::Graph;
    rng::Random.AbstractRNG=Random.default_rng(), seed::Integer=draw_seed(rng),
    progress::Progress=default_progress(), keywords...,
)::Fit
    @nospecialize table keywords
    settings, extra = Dict{Symbol,Any}(keywords), Columns()
    for role in (:counts, :weights, :cluster)
        if get(settings, role, nothing) isa AbstractVector
            table isa AbstractString &&
                throw(InvalidArgument("With a CSV file, `$role` must name one of its columns."))
            push!(extra, "($role)" => Column(settings[role]))
            settings[role] = "($role)"
        end
    end
    options = checked_options(settings, whole(:seed, seed, UInt64))
    handles = Handle(graph), Handle(options)
    data = if table isa AbstractString
        CSVFile(table, nothing)
    else
        needed_columns(table, needed_names(handles...), extra)
    end
    return Fit(graph, options, data, new_fit(data, handles..., progress))
end

# Small enough for R and JSON to hold exactly, so that any interface can repeat the result.
draw_seed(rng::Random.AbstractRNG)::Int = rand(rng, 1:typemax(Int32))

function checked_options(settings::Dict{Symbol,Any}, seed::UInt64)::Options
    for (name, value) in settings
        hasfield(Options, name) || throw(InvalidArgument("There is no keyword `$name`."))
        value isa fieldtype(Options, name) ||
            throw(InvalidArgument("`$name` cannot be a $(typeof(value))."))
    end
    settings[:seed] = seed
    return Options(Any[get(settings, name, nothing) for name in fieldnames(Options)]...)
end

function new_fit(
    data::Union{Columns,CSVFile}, graph::Handle{:graph}, options::Handle{:options},
    progress::Progress,
)::Handle{:fit}
    fit = Handle{:fit}()
    consume(new_table(data, graph, options)) do table
        watched(progress) do callback, watcher
            @checked fit_new(
                fit::Output, graph::Opaque, table::Opaque, options::Opaque, callback::Opaque,
                watcher::Ref{Watcher},
            )
        end
    end
    return fit
end

function live_handle(fit::Fit, progress::Progress)::Handle{:fit}
    handle = @atomic fit.handle
    if handle.pointer == C_NULL
        handle = new_fit(fit.data, Handle(fit.graph), Handle(fit.options), progress)
        @atomic fit.handle = handle
    end
    return handle
end
