const ABI_VERSION = 0
const LIBRARY_ADVICE = """
    Install acebound's C library from its repository:
        cmake -B build && cmake --build build && cmake --install build --prefix PREFIX
    Then, before `using ACEBound`, either add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH, or set \
    ACEBOUND_LIBRARY to the path of libacebound.$(Libdl.dlext)."""

global libacebound::String = ""

function library_path()::String
    path = get(ENV, "ACEBOUND_LIBRARY", "")
    isempty(path) || return path
    folder = if isnothing(Sys.which("pkg-config"))
        ""
    else
        readchomp(pipeline(ignorestatus(`pkg-config --variable=libdir acebound`); stderr=devnull))
    end
    # With no folder, the system's loader searches its own.
    return joinpath(folder, "libacebound.$(Libdl.dlext)")
end

function check_version(path::String, found::VersionNumber, abi::Integer)::Nothing
    wanted = pkgversion(ACEBound)
    abi == ABI_VERSION && found >= wanted && return nothing
    throw(LibraryError(
        "$path is version $found (ABI $abi), but this package needs $wanted or later with ABI " *
        "$ABI_VERSION.\n$LIBRARY_ADVICE",
    ))
end

function open_library(path::String)::String
    version, abi = try
        library = Libdl.dlopen(path)
        Libdl.dlsym(library, :acebound_version), Libdl.dlsym(library, :acebound_abi_version)
    catch error
        throw(LibraryError("$(sprint(showerror, error))\n$LIBRARY_ADVICE"))
    end
    found = VersionNumber(unsafe_string(@ccall $version()::Cstring))
    check_version(path, found, @ccall $abi()::Int32)
    return path
end

function __init__()::Nothing
    # A package that depends on this one must precompile even where the library is absent.
    if ccall(:jl_generating_output, Cint, ()) == 0
        global libacebound = open_library(library_path())
    end
    return nothing
end

# The message belongs to the thread, so nothing may yield between a call and its check.
function check(status::Int32)::Nothing
    status == 0 && return nothing
    message = unsafe_string(@ccall libacebound.acebound_last_error()::Cstring)
    throw(get(STATUS_ERRORS, status, InternalError)(message))
end

"""
Calls `acebound_NAME` and throws on failure: `@checked NAME(argument::Type, ...)`. Other threads may
collect garbage meanwhile.
"""
macro checked(call::Expr)
    name = Symbol(:acebound_, call.args[1])
    return esc(:(check(@ccall gc_safe = true libacebound.$name($(call.args[2:end]...))::Int32)))
end
