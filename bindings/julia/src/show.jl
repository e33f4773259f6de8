function Base.show(io::IO, result::Result)::Nothing
    print(io, "Result(", result.treatment, " → ", result.outcome, ": ", result.status)
    for effect in Iterators.take(result.effects, 3)
        print(io, ", [", short(effect.lower), ", ", short(effect.upper), "]")
    end
    return print(io, length(result.effects) > 3 ? ", …)" : ")")
end

function Base.show(io::IO, ::MIME"text/plain", result::Result)::Nothing
    print(io, rstrip(result.report))
    labels, rows = plotted_rows(result)
    null = result.query == :mean ? nothing : Float64(result.query == :ratio)
    return text_plot(io, labels, rows, null, result.level)
end

function Base.show(io::IO, fit::Fit)::Nothing
    data = fit.data isa CSVFile ? repr(fit.data.path) : join(first.(fit.data), ", ")
    treatment = something(fit.options.treatment, "[exposure]")
    outcome = something(fit.options.outcome, "[outcome]")
    return print(io, "Fit($treatment → $outcome; data: $data; seed: $(fit.options.seed))")
end

short(number::Real)::String = Printf.@sprintf("%.4g", number)
short(level::AbstractString)::String = level

rung_label(rung::NamedTuple)::String = rung.step == 0 ? "at the start" : "+ $(rung.assumption)"

"The ladder if there is one, or else the sensitivity curve, or else the effects."
function plotted_rows(result::Result)::Tuple{Vector{String},Vector{<:NamedTuple}}
    at(row::NamedTuple) = "$(result.treatment) = $(short(row.to))"
    several = length(result.effects) > 1
    for (name, label) in (:ladder => rung_label, :sensitivity => row -> short(row.value))
        isempty(getproperty(result, name)) && continue
        rows = filter(row -> !ismissing(row.lower), getproperty(result, name))
        return [several ? "$(label(row)), $(at(row))" : label(row) for row in rows], rows
    end
    return String[at(row) for row in result.effects], result.effects
end

"Draws each row's bounds and confidence interval on one axis, with `null` marked."
function text_plot(
    io::IO, labels::Vector{String}, rows::Vector{<:NamedTuple}, null::Optional{Float64}, level::Real
)::Nothing
    ends = [row[name] for row in rows for name in (:ci_lower, :lower, :upper, :ci_upper)]
    finite = filter(isfinite, [ends; something(null, NaN)])
    (isempty(rows) || isempty(finite)) && return nothing
    low, high = extrema(finite)
    low == high && ((low, high) = (low - 1, high + 1))
    margin = maximum(textwidth, labels)
    width = clamp(displaysize(io)[2] - margin - 4, 24, 62)
    # The outermost cells are kept for the arrows of open ends.
    function cell(x::Real)::Int
        isinf(x) && return x < 0 ? 1 : width
        return 2 + round(Int, (x - low) / (high - low) * (width - 3))
    end
    println(io, "\n")
    for (label, row) in zip(labels, rows)
        line = fill(' ', width)
        line[cell(row.ci_lower):cell(row.ci_upper)] .= '─'
        line[cell(row.lower):cell(row.upper)] .= '█'
        row.ci_lower == -Inf && (line[begin] = '◀')
        row.ci_upper == Inf && (line[end] = '▶')
        println(io, rpad(label, margin), "  ", rstrip(String(line)))
    end
    axis = [' '; '└'; fill('─', width - 4); '┘']
    isnothing(null) || (axis[cell(null)] = '┴')
    indent = " "^(margin + 2)
    println(io, indent, String(axis))
    println(io, indent, " ", short(low), lpad(short(high), width - 2 - textwidth(short(low))))
    key = isnothing(null) ? "" : "  ┴ no effect"
    return print(io, indent, " █ bounds  ─ ", short(100level), "% interval", key)
end
