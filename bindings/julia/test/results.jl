displayed(x) = sprint(show, MIME"text/plain"(), x)

@testset "effects are a vector of named tuples" begin
    result = on_bow(CELLS; counts=:n, level=0.9)
    effect = only(result.effects)
    @test isconcretetype(eltype(result.effects))
    @test keys(effect)[1:5] == (:to, :lower, :upper, :ci_lower, :ci_upper)
    @test effect.ci_lower < effect.lower && effect.upper < effect.ci_upper
    @test (result.status, result.guarantee, result.level) == (:ok, :sharp, 0.9)
    @test occursin("\"status\": \"ok\"", result.json)
    @test_throws r"`efects`.*effects" result.efects
end

@testset "one fit answers each kind of query" begin
    fit = bow_fit()
    @test ends(bounds(fit; query=:mean, to=1:-1:0)) ≈ [0.3, 0.1, 0.8, 0.6]
    @test ends(bounds(fit; query=:att)) ≈ [-0.4, 0.6]
    @test ends(bounds(fit; query="ratio")) ≈ [0.5, 8]
    table = (x=[PEOPLE.x; 0; 1], y=[PEOPLE.y; 1; 1], g=[fill("a", 100); "b"; "b"])
    subgroup = acebound(table, "g -> {x y}; $BOW"; treatment=:x, outcome=:y, where="g == 'a'")
    @test ends(subgroup) ≈ MANSKI
end

@testset "ladders, sensitivity curves and baselines" begin
    fit = bow_fit()
    result = bounds(fit; ladder=["increasing(x -> y)", "selection(x, positive)"])
    @test [rung.upper for rung in result.ladder] ≈ [0.7, 0.7, 0.4]
    @test occursin(r"\+ selection\(x, positive\) +─*█", displayed(result))
    curve = bounds(fit; sensitivity="confounding(x)", over=1:2).sensitivity
    @test [curve[1].lower, curve[1].upper] ≈ [0.4, 0.4]
    @test [curve[2].lower, curve[2].upper] ≈ ends(on_bow(PEOPLE; assume="confounding(x, 2)"))
    @test first(bounds(fit; baselines=true).baselines).estimate ≈ 0.4
end

@testset "a witness matches the data and attains its bound" begin
    units = witness(searched_fit(), :upper; rows=20_000)
    @test sum(units.x .* units.y) / 20_000 ≈ 0.3 atol = 0.02
    @test sum(units.var"y(to)" - units.var"y(from)") / 20_000 ≈ 0.7 atol = 0.03
end

@testset "a falsified model warns, and has no bounds" begin
    table = (z=[0, 1, 0, 1], x=[0, 0, 1, 1], y=[0, 1, 0, 1], n=[50, 50, 1, 1])
    result = @test_logs (:warn, r"contradict") acebound(
        table, "z -> $BOW"; treatment=:x, outcome=:y, counts=:n
    )
    @test result.status == :falsified && isempty(result.effects)
    @test occursin("contradict", displayed(result))
end

@testset "show draws the bounds" begin
    result = on_bow(PEOPLE)
    @test repr(result) == "Result(x → y: ok, [-0.3, 0.7])"
    @test occursin(r"x = 1 +─+█+─+\n +└─+┴─+┘", displayed(result))
    unlimited = on_bow((x=1:50, y=sin.(1:50)); from=1, to=2, assume="linear(y)")
    @test occursin(r"◀█+▶", displayed(unlimited))
    @test repr(bow_fit()) == "Fit(x → y; data: x, y, n; seed: 1)"
end

@testset "the seed is given, or drawn from an rng" begin
    unseeded(; keywords...) = acebound(PEOPLE, BOW; treatment=:x, outcome=:y, keywords...)
    @test unseeded(; rng=Xoshiro(1)) == unseeded(; rng=Xoshiro(1))
    @test unseeded(; rng=Xoshiro(1)).seed != unseeded(; rng=Xoshiro(2)).seed
    @test (Random.seed!(3); unseeded()) == (Random.seed!(3); unseeded())
    @test on_bow(PEOPLE; seed=7).seed == 7
end

@testset "fits and results survive serialization, whatever became of their inputs" begin
    round_trip(x) = (io = IOBuffer(); serialize(io, x); deserialize(seekstart(io)))
    table, path = map(float, PEOPLE), tempname()
    write(path, "x;y\n", join(("$x;$y,0" for (x, y) in zip(PEOPLE...)), "\n"))
    fits = [Fit(data, BOW; treatment=:x, outcome=:y) for data in (table, path)]
    table.y .= 0
    rm(path)
    for fit in fits
        expected = bounds(fit)
        @test ends(expected) ≈ MANSKI
        @test round_trip(expected) == expected
        @test bounds(round_trip(fit)) == expected
    end
    copied = deepcopy(bow_fit())
    GC.gc()
    @test ends(bounds(copied)) ≈ MANSKI
end

@testset "errors are typed, and name their cause" begin
    for (name, value) in (
        :query => :acee, :level => 95, :missing => :omit, :types => (x=:real,), :seed => -1,
        :threads => 10^10, :threads => "two", :to => [], :over => 1:3, :asume => "linear",
        :device => :gpu, :network_size => "big",
    )
        @test_throws ACEBound.InvalidArgument on_bow(PEOPLE; name => value)
        @test_throws string(name) on_bow(PEOPLE; name => value)
    end
    @test_throws "network size" on_bow(PEOPLE; network_size=9)
    @test ends(on_bow(PEOPLE; network_size=2, device=:cpu)) ≈ MANSKI
    withenv("CUDA_VISIBLE_DEVICES" => "") do
        @test_throws ACEBound.UnsupportedError on_bow(PEOPLE; device=:cuda)
    end
    @test_throws ACEBound.GraphError acebound(PEOPLE, "x -> y -> x")
    @test_throws ACEBound.AssumptionError on_bow(PEOPLE; assume="rnage(y, 0, 1)")
    @test_throws ACEBound.FileError on_bow(tempname())
end

@testset "every public name has a docstring" begin
    @test isempty(Docs.undocumented_names(ACEBound))
end
