const SEARCH = """
    search() = acebound(
        $CELLS, "$BOW"; treatment=:x, outcome=:y, counts=:n, method=:adversarial, seed=1
    )
    """

@testset "progress rises, and may throw to stop" begin
    fit, shares = searched_fit(), Float64[]
    expected = bounds(fit; progress=share -> push!(shares, share))
    @test !isempty(shares) && issorted([0; shares; 1])
    @test_throws "enough" bounds(fit; progress=_ -> error("enough"))
    @test bounds(fit; progress=_ -> yield()) == expected
end

@testset "Ctrl-C stops a call, and leaves Julia usable" begin
    @test in_new_julia("""
        using ACEBound
        Base.exit_on_sigint(false)
        fit = ACEBound.Fit($CELLS, "$BOW"; treatment=:x, outcome=:y, counts=:n, method=:adversarial)
        expected = bounds(fit)
        function press_ctrl_c(share)
            @ccall kill(getpid()::Cint, 2::Cint)::Cint
            foreach(_ -> (Libc.systemsleep(0.01); GC.safepoint()), 1:500)
        end
        try bounds(fit; progress=press_ctrl_c) catch error print(error) end
        print(" ", bounds(fit) == expected)
        """) == (true, "InterruptException() true")
end

@testset "threads get equal results, amid garbage collection, and the process exits cleanly" begin
    @test in_new_julia("""
        using ACEBound
        $SEARCH
        fit = ACEBound.Fit($CELLS, "$BOW"; treatment=:x, outcome=:y, counts=:n)
        expected, agreed = (search(), bounds(fit)), fill(false, 8)
        Threads.@threads for i in eachindex(agreed)
            cause = try bounds(fit; to=10 + i) catch error error.message end
            agreed[i] = (search(), bounds(fit)) == expected && occursin(string(10 + i), cause)
            GC.gc(false)
        end
        print(all(agreed))
        """; flags=`--threads=4`) == (true, "true")
end

@testset "a threaded matrix product works before and after the library is loaded" begin
    product = "BLAS.set_num_threads(2); @assert all(==(1200), ones(600, 600) * fill(2.0, 600, 600))"
    search = "using ACEBound; $SEARCH; print(search().status)"
    @test in_new_julia("using LinearAlgebra; $product; $search; $product") == (true, "ok")
    @test in_new_julia("$search; using LinearAlgebra; $product") == (true, "ok")
end

@testset "a locale with decimal commas changes neither parsing nor JSON" begin
    folder = mktempdir()
    made = !isnothing(Sys.which("localedef")) &&
        success(`localedef -i de_DE -f ISO-8859-1 $(joinpath(folder, "de_DE"))`)
    table = (x=["0.5", "1.5", "0.5", "1.5"], y=[0.25, 0.5, 0.75, 0.5])
    json() = on_bow(table; to="1.5", assume="range(y, 0.125, 1.5)", seed=1).json
    set_numeric(name) = @ccall setlocale(1::Cint, name::Cstring)::Cstring
    expected = json()
    found = withenv("LOCPATH" => folder) do
        try
            set_numeric("de_DE") == C_NULL ? nothing : json()
        finally
            set_numeric("C")
        end
    end
    @test found == expected skip = !made
end

@testset "the library is found by one setting or by pkg-config" begin
    withenv("ACEBOUND_LIBRARY" => "/some/libacebound.so") do
        @test ACEBound.library_path() == "/some/libacebound.so"
    end
    folder = mktempdir()
    write(joinpath(folder, "acebound.pc"), "libdir=/other\nName: a\nDescription: a\nVersion: 1\n")
    withenv("ACEBOUND_LIBRARY" => nothing, "PKG_CONFIG_PATH" => folder) do
        @test dirname(ACEBound.library_path()) == "/other" skip = isnothing(Sys.which("pkg-config"))
    end
end

@testset "an absent or unsuitable library is explained" begin
    @test_throws r"LibraryError.*nowhere.*ACEBOUND_LIBRARY"s ACEBound.open_library("/nowhere.so")
    @test_throws "version 0.0.1" ACEBound.check_version("lib", v"0.0.1", ACEBound.ABI_VERSION)
    @test_throws "ABI 99" ACEBound.check_version("lib", v"9.0.0", 99)
end
