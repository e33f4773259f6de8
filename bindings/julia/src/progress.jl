const Progress = Union{Bool,Function}

"Tasks on other threads would scribble over one another's bars."
default_progress()::Bool = isinteractive() && current_task() === Base.roottask

mutable struct Watcher
    const report::Union{Function,Nothing}
    thrown::Union{Some,Nothing}
end

# No exception may pass through the library: it is held, and the library is told to cancel.
function watch(share::Float64, watcher::Watcher)::Int32
    try
        reenable_sigint(() -> isnothing(watcher.report) || watcher.report(share))
    catch error
        watcher.thrown = Some(error)
    end
    return !isnothing(watcher.thrown)
end

"Draws itself on `io` once a call has lasted half a second."
mutable struct Bar <: Function
    const io::IO
    const due::Float64
    shown::Bool
end

function (bar::Bar)(share::Float64)::Nothing
    time() < bar.due && return nothing
    bar.shown = true
    filled = round(Int, 40share)
    return print(bar.io, "\r[", "█"^filled, " "^(40 - filled), "] ", round(Int, 100share), "%")
end

reporter(report::Function)::Function = report
reporter(wanted::Bool)::Union{Bar,Nothing} = wanted ? Bar(stderr, time() + 0.5, false) : nothing

"Runs `call(callback, watcher)`, a long library call, so that it can report and be stopped."
function watched(call::Function, progress::Progress)::Nothing
    report = reporter(progress)
    watcher = Watcher(report, nothing)
    callback = @cfunction(watch, Int32, (Float64, Ref{Watcher}))
    task = current_task()
    was_sticky = task.sticky
    # A progress function may yield, and the library's frames must then resume on the same thread.
    task.sticky = true
    try
        disable_sigint(() -> call(callback, watcher))
    catch
        isnothing(watcher.thrown) && rethrow()
    finally
        task.sticky = was_sticky
        report isa Bar && report.shown && print(report.io, "\r", " "^47, "\r")
    end
    isnothing(watcher.thrown) || throw(something(watcher.thrown))
    return nothing
end
