const Name = Union{Symbol,AbstractString}

"""
    Graph(text=""; edges=[], bidirected=[], latent=[], nodes=[])

A causal graph. `text` is dagitty or DOT text such as `"z -> x -> y; x <-> y"`, or the path of a
file that holds it; wherever a `Graph` is expected, that text alone will do. The keywords add to it:
`edges` and `bidirected` (a hidden cause of both ends) hold pairs of names, `latent` the nodes that
have no column, and `nodes` those with no edge.

```julia
ACEBound.Graph(edges=[:z => :x, :x => :y], bidirected=[:x => :y])
```
"""
struct Graph
    text::String
    edges::Vector{Pair{String,String}}
    bidirected::Vector{Pair{String,String}}
    latent::Vector{String}
    nodes::Vector{String}
end

function Graph(
    text::AbstractString="";
    edges::Any=(), bidirected::Any=(), latent::Any=(), nodes::Any=(),
)::Graph
    if !occursin(r"[<>{\n]", text) && ncodeunits(text) < 256 && isfile(text)
        text = read(text, String)
    end
    named(pairs::Any) = [string(one) => string(other) for (one, other) in pairs]
    return Graph(text, named(edges), named(bidirected), strings(latent), strings(nodes))
end

Graph(graph::Graph)::Graph = graph

strings(one::Name)::Vector{String} = [string(one)]
strings(many::Any)::Vector{String} = String[string(one) for one in many]

function Handle(graph::Graph)::Handle{:graph}
    handle = Handle{:graph}()
    if isempty(graph.text)
        @checked graph_new(handle::Output)
    else
        @checked graph_parse(handle::Output, graph.text::Cstring)
    end
    for name in graph.nodes
        @checked graph_add_node(handle::Opaque, name::Cstring)
    end
    for name in graph.latent
        @checked graph_add_latent(handle::Opaque, name::Cstring)
    end
    for (from, to) in graph.edges
        @checked graph_add_edge(handle::Opaque, from::Cstring, to::Cstring)
    end
    for (one, other) in graph.bidirected
        @checked graph_add_bidirected(handle::Opaque, one::Cstring, other::Cstring)
    end
    return handle
end

"""
    nodes(graph)

Each node's `name`, whether it is `latent`, its `role`, and its `component`: the variables that
hidden causes join share a number.
"""
function nodes(graph::Union{Graph,AbstractString})::Vector{<:NamedTuple}
    frame = Handle{:frame}()
    @checked graph_list_nodes(frame::Output, Handle(Graph(graph))::Opaque)
    return take(as_rows, frame)
end
