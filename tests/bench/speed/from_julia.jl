# Times the cases that measure.R lists, through the Julia package: from_julia.jl LISTING
using ACEBound, Logging

function load_table(case)
    case.source == "file" && return "$(case.stem).csv"
    return open("$(case.stem).bin") do binary
        Dict(map(split(case.columns, ',')) do name
            numbers = read!(binary, Vector{Float64}(undef, parse(Int, case.rows)))
            name => case.cells == "words" ? [x == 1 ? "yes" : "no" for x in numbers] : numbers
        end)
    end
end

given(text) = isempty(text) ? nothing : text

function analyse(case, table)
    settings = (;
        seed=1, threads=parse(Int, case.threads), assume=given(case.assume), case.method,
        cluster=given(case.cluster), types=case.ordinal == "TRUE" ? (x=:ordinal,) : nothing,
    )
    question = (from=0, to=parse.(Float64, split(case.to, ',')))
    if case.witness == "FALSE"
        sensitivity = given(case.sensitivity)
        return acebound(table, case.graph; settings..., question..., sensitivity)
    end
    fit = ACEBound.Fit(table, case.graph; settings...)
    result = bounds(fit; question...)
    witness(fit, :lower; question..., rows=10000)
    return result
end

peak_bytes() = 1024 * parse(Int, match(r"VmHWM:\s*(\d+)", read("/proc/self/status", String))[1])
cpu_seconds() = (@ccall clock()::Clong) / 1e6

function time_case(case)
    table = load_table(case)
    GC.gc()
    write("/proc/self/clear_refs", "5")
    resident, cpu, wall, runs, spent = peak_bytes(), Inf, Inf, 0, 0.0
    local result
    while spent < 0.1 || runs < 2 || (runs < 3 && spent < 1)
        start = cpu_seconds()
        timing = @timed result = analyse(case, table)
        took = cpu_seconds() - start
        # A run in which Julia compiled is made again.
        timing.compile_time > 0.05 * timing.time && continue
        cpu, wall, runs, spent = min(cpu, took), min(wall, timing.time), runs + 1, spent + took
    end
    println("$cpu $wall $(peak_bytes()) $resident $(result.effects[1].lower) $(result.method)")
end

disable_logging(Logging.Warn)
header, lines... = split.(readlines(only(ARGS)), '\t')
for line in lines
    time_case(NamedTuple(Symbol.(header) .=> String.(line)))
end
