const PROBLEMS = [(;), (; where="height > 2"), (; query=:att), (; method=:adversarial)]

function run_batch(problems; keywords...)
    return batch(
        problems; table=PEOPLE, graph=BOW, treatment=:x, outcome=:y, rng=Xoshiro(1), keywords...
    )
end

serial = run_batch(PROBLEMS)

@testset "a failed problem does not lose the others" begin
    @test serial[2] isa ACEBoundError
    @test ends(serial[1]) ≈ MANSKI
    @test serial[3] == on_bow(PEOPLE; query=:att, serial[3].seed)
    @test only(batch([(; graph=BOW)])) isa ACEBound.InvalidArgument
    @test isempty(batch([]))
end

pool = addprocs(2; exeflags=`--project=$(Base.active_project())`)
try
    @testset "workers give the serial results" begin
        found = run_batch(PROBLEMS)
        @test found[[1, 3, 4]] == serial[[1, 3, 4]]
        @test found[2].message == serial[2].message
        fit = bow_fit()
        @test remotecall_fetch(bounds, first(pool), fit) == bounds(fit)
        @test remotecall_fetch(ACEBound.thread_limit, first(pool), nothing) == 1
        @test ACEBound.thread_limit(nothing) == 0
    end

    @testset "a worker that dies loses only its own problem" begin
        @info "Two workers are now ended on purpose, which Distributed reports below."
        fatal = (; method=:adversarial, progress=_ -> @ccall _exit(1::Cint)::Cvoid)
        found = run_batch([(;), fatal, (; query=:att)])
        @test found[2] isa ProcessExitedException
        @test found[[1, 3]] == serial[[1, 3]]
        # With the last worker gone, a temporary one finishes the batch.
        found = run_batch([(;), fatal, (; query=:att)])
        @test found[2] isa ProcessExitedException
        @test found[[1, 3]] == serial[[1, 3]]
        @test nprocs() == 1
    end
finally
    rmprocs(intersect(pool, workers()))
end
