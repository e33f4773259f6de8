"Has its columns as properties, as a DataFrame does."
struct Frame
    columns::Dict{Symbol,AbstractVector}
end
Base.propertynames(frame::Frame) = collect(keys(getfield(frame, :columns)))
Base.getproperty(frame::Frame, name::Symbol) = getfield(frame, :columns)[name]

"The part of CategoricalArrays' interface that the package uses."
module Categories
struct Value
    label::String
end
struct Column <: AbstractVector{Value}
    labels::Vector{String}
    levels::Vector{String}
    ordered::Bool
end
Base.size(column::Column) = size(column.labels)
Base.getindex(column::Column, row::Int) = Value(column.labels[row])
Base.print(io::IO, value::Value) = print(io, value.label)
levels(column::Column) = Value.(column.levels)
isordered(column::Column) = column.ordered
end

@enum Arm placebo drug

@testset "every kind of table gives one result" begin
    expected = on_bow(PEOPLE)
    @test ends(expected) ≈ MANSKI
    same(result) = all(collect(only(result.effects))[1:5] .≈ collect(only(expected.effects))[1:5])
    @test same(on_bow(CELLS; counts=:n))
    @test same(on_bow(CELLS[(:x, :y)]; counts=CELLS.n))
    @test same(on_bow(Dict(pairs(PEOPLE))))
    @test same(on_bow(Dict("x" => PEOPLE.x, "y" => PEOPLE.y, "unused" => nothing)))
    @test same(on_bow(Frame(Dict(pairs(PEOPLE)))))
end

@testset "every spelling of a binary column gives one result" begin
    for spell in (
        v -> Float32.(v), v -> v .== 1, v -> string.(v), v -> ["no", "yes"][v .+ 1],
        v -> [:no, :yes][v .+ 1], v -> Arm.(v), v -> Vector{Any}(v), v -> view(v, :),
        v -> Vector{Union{Int,Missing}}(v), v -> Date(2020) .+ Day.(v),
        v -> Any[isodd(row) ? float(v[row]) : v[row] for row in eachindex(v)],
        v -> Categories.Column(["placebo", "drug"][v .+ 1], ["placebo", "drug"], false),
    )
        @test ends(on_bow(map(spell, PEOPLE))) ≈ MANSKI
    end
end

@testset "levels are given as the column holds them" begin
    flipped = -reverse(MANSKI)
    @test ends(on_bow((; PEOPLE.y, x=PEOPLE.x .== 1); from=true, to=false)) ≈ flipped
    @test ends(on_bow((; PEOPLE.y, x=Arm.(PEOPLE.x)); from=drug, to=placebo)) ≈ flipped
    days = Date(2020) .+ Day.(PEOPLE.x)
    @test ends(on_bow((; PEOPLE.y, x=days); from=last(days), to=first(days))) ≈ flipped
    @test ends(on_bow(PEOPLE; from=true, to=false)) ≈ flipped
    @test ends(on_bow(PEOPLE; outcome_level=0)) ≈ flipped
end

@testset "a text column may have many levels" begin
    group = repeat(1:10, 10)
    result(g) = acebound((; PEOPLE..., g), "g -> {x y}; x -> y"; treatment=:x, outcome=:y, seed=1)
    @test ends(result(string.("g", group))) ≈ ends(result(group))
    @test [v.levels for v in result(string.("g", group)).variables if v.name == "g"] == [10]
end

@testset "only an ordered outcome is scored" begin
    levels, scores = ["low", "middle", "high"], repeat([0, 1, 2, 2], 25)
    table(ordered) = (; PEOPLE.x, y=Categories.Column(levels[scores .+ 1], levels, ordered))
    @test ends(on_bow(table(true))) ≈ ends(on_bow((; PEOPLE.x, y=scores)))
    @test_throws "which level" on_bow(table(false))
end

@testset "missing outcomes widen the bounds, and other gaps stop the call" begin
    gaps(column, gap=missing) = [fill(gap, 5); column[6:end]]
    for y in (
        gaps(PEOPLE.y), gaps(PEOPLE.y, nothing), gaps(PEOPLE.y, NaN), gaps(PEOPLE.y .== 1),
        gaps(string.(PEOPLE.y)), gaps(Arm.(PEOPLE.y)),
    )
        @test ends(on_bow((; PEOPLE.x, y))) ≈ [-0.35, 0.7]
    end
    table = (x=gaps(PEOPLE.x), PEOPLE.y)
    @test_throws ACEBound.DataError on_bow(table)
    @test ends(on_bow(table; missing=:drop)) ≈ ends(on_bow(map(v -> v[6:end], PEOPLE)))
end

@testset "weights and clusters go by name or as vectors" begin
    w, family = 1 .+ PEOPLE.x .* PEOPLE.y, repeat(1:25; inner=4)
    by_name = on_bow((; PEOPLE..., w, family); weights=:w, cluster="family")
    @test isequal(on_bow(PEOPLE; weights=w, cluster=family).effects, by_name.effects)
    @test ends(by_name) ≈ [-30, 100] / 130
end

@testset "names may be in any script" begin
    table = Dict("größe" => PEOPLE.x, "心 rate" => PEOPLE.y)
    graph = Graph(edges=[:größe => "心 rate"], bidirected=[(:größe, "心 rate")])
    result = acebound(table, graph; treatment=:größe, outcome="心 rate")
    @test ends(result) ≈ MANSKI
    @test result.outcome == "心 rate"
end

@testset "a graph may be text, a file or edges" begin
    text = "dag { u [latent] x [exposure] y [outcome] u -> {x y} x -> y }"
    path = tempname()
    write(path, text)
    built = Graph("x [exposure] y [outcome]"; edges=[:x => :y, :u => :x, :u => :y], latent=:u)
    for graph in (text, path, built)
        @test ends(acebound(PEOPLE, graph)) ≈ MANSKI
    end
    nodes = ACEBound.nodes(Graph(text; nodes=[:c]))
    @test [node.name for node in nodes if !node.latent] == ["x", "y", "c"]
end

@testset "unusable tables get an error that names the cause" begin
    for (table, cause) in (
        (X=[0, 1], y=[0, 1]) => r"\"x\".*\"X\"",
        (x=Int[], y=Int[]) => "rows",
        [1 2; 3 4] => "Matrix",
        (x=[0, 1], y=1) => "\"y\"",
        (x=[0, 1], y=[0, 1, 1]) => "\"y\"",
        (x=[0, 1], y=[0, Inf]) => "row 2",
        (x=[0, 1], y=[missing, missing]) => "\"y\"",
        (x=[0, 1], y=["a", "b\0c"]) => "\"y\"",
        (x=repeat(0:1, 10), y=[1:19; "oops"]) => "oops",
    )
        @test_throws ACEBound.DataError on_bow(table)
        @test_throws cause on_bow(table)
    end
end
