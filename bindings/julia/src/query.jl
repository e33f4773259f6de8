"""
    acebound(table, graph; treatment, outcome, from, to, assume, counts, ...) -> Result

Bounds the effect of `treatment` on `outcome`. It takes the arguments of [`Fit`](@ref) and the
keywords of [`bounds`](@ref).

```jldoctest
julia> trial = (x=[0, 0, 1, 1], y=[0, 1, 0, 1], n=[40, 10, 20, 30]);

julia> result = acebound(trial, "x -> y; x <-> y"; treatment=:x, outcome=:y, counts=:n);

julia> round(result.effects[1].lower; digits=3), round(result.effects[1].upper; digits=3)
(-0.3, 0.7)
```
"""
function acebound(
    table::Any, graph::Union{Graph,AbstractString};
    from::Any=nothing, to::Any=nothing, query::Optional{Name}=nothing,
    where::Optional{AbstractString}=nothing, level::Optional{Real}=nothing, baselines::Bool=false,
    ladder::Any=nothing, sensitivity::Optional{AbstractString}=nothing, over::Any=(),
    progress::Progress=default_progress(), keywords...,
)::Result
    @nospecialize
    question = new_query(from, to, query, where)
    add_extras!(question, level, baselines, ladder, sensitivity, over)
    fit = borrowing_fit(table, Graph(graph); progress, keywords...)
    return consume(_ -> answer(fit, question, progress), @atomic fit.handle)
end

"""
    bounds(fit; from, to, query, where, level, baselines, ladder, sensitivity, over, progress)

Asks a [`Fit`](@ref) one question. A result whose `status` is not `:ok` also logs a warning.

# Keywords
- `from`, `to`: the treatment value to compare against, and one or more to bound the effect at:
  numbers or levels. A treatment with two levels needs neither.
- `query`: `:ace` (the average effect), `:mean`, `:att`, `:ratio` or `:late`.
- `where`: a subgroup of pre-treatment covariates, such as `"age >= 50"`.
- `level`: the confidence level, by default 0.95.
- `baselines`: also give the usual point estimates, each with the assumption that it needs.
- `ladder`: assumptions to add one after another, giving the bounds at each step.
- `sensitivity`: an assumption without its number, `"confounding(x)"` or `"slope(x -> y)"`, to give
  the bounds as that number varies; `over` holds the numbers to try, in place of a default grid.
- `progress`: as for [`Fit`](@ref).
"""
function bounds(
    fit::Fit;
    from::Any=nothing, to::Any=nothing, query::Optional{Name}=nothing,
    where::Optional{AbstractString}=nothing, level::Optional{Real}=nothing, baselines::Bool=false,
    ladder::Any=nothing, sensitivity::Optional{AbstractString}=nothing, over::Any=(),
    progress::Progress=default_progress(),
)::Result
    @nospecialize
    question = new_query(from, to, query, where)
    add_extras!(question, level, baselines, ladder, sensitivity, over)
    return answer(fit, question, progress)
end

"""
    witness(fit, side; from, to, query, where, rows=1000, progress) -> NamedTuple of columns

Draws units from the model that attains the `:lower` or the `:upper` bound, so that anyone can check
that it matches the data and has that effect. There is a column for each observed variable, and then
each unit's outcome under both treatment values: for the outcome `y`, `var"y(from)"` (left out for a
mean) and `var"y(to)"`. The keywords are those of [`bounds`](@ref), with a single `to`.
"""
function witness(
    fit::Fit, side::Name;
    from::Any=nothing, to::Any=nothing, query::Optional{Name}=nothing,
    where::Optional{AbstractString}=nothing, rows::Integer=1000,
    progress::Progress=default_progress(),
)::NamedTuple
    code, count = choice(:side, side, (:lower, :upper)), whole(:rows, rows, Csize_t)
    question, handle = new_query(from, to, query, where), live_handle(fit, progress)
    frame = Handle{:frame}()
    watched(progress) do callback, watcher
        @checked fit_draw_witness(
            frame::Output, handle::Opaque, question::Opaque, code::Int32, count::Csize_t,
            callback::Opaque, watcher::Ref{Watcher},
        )
    end
    return take(as_columns, frame)
end

set_from!(query::Handle{:query}, level::Bool)::Nothing = set_from!(query, label(level))
add_to!(query::Handle{:query}, level::Bool)::Nothing = add_to!(query, label(level))

function set_from!(query::Handle{:query}, value::Real)::Nothing
    @checked query_set_from(query::Opaque, value::Float64)
end

function set_from!(query::Handle{:query}, level::Any)::Nothing
    @checked query_set_from_label(query::Opaque, label(level)::Cstring)
end

function add_to!(query::Handle{:query}, value::Real)::Nothing
    @checked query_add_to(query::Opaque, value::Float64)
end

function add_to!(query::Handle{:query}, level::Any)::Nothing
    @checked query_add_to_label(query::Opaque, label(level)::Cstring)
end

function add_to!(query::Handle{:query}, values::Union{AbstractArray,Tuple})::Nothing
    isempty(values) && throw(InvalidArgument("`to` is empty; give at least one treatment value."))
    return foreach(value -> add_to!(query, value), values)
end

function new_query(
    from::Any, to::Any, estimand::Optional{Name}, where::Optional{AbstractString}
)::Handle{:query}
    @nospecialize
    query = Handle{:query}()
    @checked query_new(query::Output)
    isnothing(from) || set_from!(query, from)
    isnothing(to) || add_to!(query, to)
    if !isnothing(estimand)
        code = choice(:query, estimand, (:ace, :mean, :att, :ratio, :late))
        @checked query_set_estimand(query::Opaque, code::Int32)
    end
    isnothing(where) || @checked query_set_where(query::Opaque, where::Cstring)
    return query
end

function add_extras!(
    query::Handle{:query}, level::Optional{Real}, baselines::Bool, ladder::Any,
    sensitivity::Optional{AbstractString}, over::Any,
)::Nothing
    @nospecialize
    isnothing(level) || @checked query_set_level(query::Opaque, level::Float64)
    baselines && @checked query_set_baselines(query::Opaque, 1::Int32)
    for step in strings(something(ladder, ()))
        @checked query_add_ladder_step(query::Opaque, step::Cstring)
    end
    if isnothing(sensitivity)
        isempty(over) || throw(InvalidArgument("`over` needs an assumption in `sensitivity`."))
    else
        values = Float64[value for value in over]
        @checked query_set_sensitivity(
            query::Opaque, sensitivity::Cstring, values::Ptr{Float64}, length(values)::Csize_t
        )
    end
    return nothing
end

function answer(fit::Fit, query::Handle{:query}, progress::Progress)::Result
    handle, owner = live_handle(fit, progress), Handle{:result}()
    watched(progress) do callback, watcher
        @checked result_new(
            owner::Output, handle::Opaque, query::Opaque, callback::Opaque, watcher::Ref{Watcher}
        )
    end
    result = consume(owner -> Result(owner, fit.options.seed), owner)
    result.status == :ok || @warn result.conclusion _file = nothing
    return result
end
