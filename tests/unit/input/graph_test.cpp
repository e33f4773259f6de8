#include "graph/graph.h"

#include <algorithm>
#include <random>
#include <tuple>

#include "failure.h"
#include "support/limits.h"

namespace acebound {
namespace {

using testing::repeated;

/// The projection as text: each edge, then each hidden cause in brackets.
std::string describe(const Diagram& diagram) {
  std::string text;
  for (const int child : diagram.variables()) {
    for (const int parent : diagram.parents[child]) {
      text += diagram.names[parent] + ">" + diagram.names[child] + " ";
    }
  }
  for (const VariableSet& cause : diagram.hidden_causes) {
    text += "(" + diagram.list(cause) + ")";
  }
  return text;
}

std::string read(const std::string& text) { return describe(parse_graph(text).diagram()); }

auto refuses(const std::string& text, std::initializer_list<std::string> parts,
             ErrorKind kind = ErrorKind::graph) {
  return testing::fails([&] { std::ignore = parse_graph(text); }, kind, parts);
}

TEST(GraphText, every_spelling_of_the_bow_is_the_same_graph) {
  for (const char* text : {
           "x -> y; x <-> y",
           "y <- x\r\ny <-> x",
           "x->y x<->y",
           "x -> y\n\xEF\xBB\xBFx <-> y",
           "x -> y, x <-> y",
           "\xEF\xBB\xBFx → y; x ↔ y",
           "“x” -> 'y'; `x`\xC2\xA0<-> \"y\"",
           R"(dag { bb="0,0,1,1" U [latent,pos="0.5,-0.1"] x [exposure] y [outcome]
              U -> x U -> y x -> y [pos="0.2,0.3"] })",
           R"(digraph { U [observed="no"]; U -> x; U -> y; x -> y; })",
           R"(strict DiGraph G { node [shape=box]; edge [penwidth=1.5]; graph [rankdir=LR];
              subgraph cluster_0 { rank=same; U [Latent; label=<<b>U</b>>] } U -> {x, y}; x -> y })",
           "x -> y; x -> y [dir=both style=dashed]",
           "y -> x [dir=back]; x <-> y",
           "U [u] U -> {x -> y} # hidden\n// more\n/* and\nmore */",
           "{U V} [unobserved]; V -> U -> {x y}; x [latent=false, adjusted]; x -> y",
           "{x y} <-> {x y}; x -> y",
       }) {
    EXPECT_EQ(read(text), "x>y (x and y)") << text;
  }
}

TEST(GraphText, chains_mix_and_groups_join_every_pair) {
  EXPECT_EQ(read("a -> b c -> d"), "a>b c>d ");
  EXPECT_EQ(read("a -> b <- c <-> d"), "a>b c>b (c and d)");
  EXPECT_EQ(read("{a {b}} -> {c d}"), "a>c b>c a>d b>d ");
}

TEST(GraphText, names_keep_their_case_and_letters) {
  EXPECT_EQ(parse_graph(R"(größe -> 'heart rate' -> "side-effect" -> "a\"b"; A -> a; dag -> node)")
                .observed_names(),
            (std::vector<std::string>{"größe", "heart rate", "side-effect", "a\"b", "A", "a", "dag",
                                      "node"}));
}

TEST(GraphText, roles_have_short_names) {
  const Graph graph = parse_graph("a [e] b [source] c [o] d [Target] f [exposure=false]");
  EXPECT_EQ(graph.names_with(NodeRole::exposure), (std::vector<std::string>{"a", "b"}));
  EXPECT_EQ(graph.names_with(NodeRole::outcome), (std::vector<std::string>{"c", "d"}));
}

TEST(GraphText, errors_give_the_place_and_the_cause) {
  EXPECT_TRUE(refuses("a -> b\ndöse -> side-effect", {"line 2, column 9", "\"side-effect\""}));
  EXPECT_TRUE(refuses("z -> a -> b -> c -> a; c -> d", {"cycle a -> b -> c -> a"}));
  EXPECT_TRUE(refuses("a -> a", {"cycle a -> a"}));
  EXPECT_TRUE(refuses("u [l] a -> u -> a", {"cycle"}));
  EXPECT_TRUE(refuses("a <-> a", {"itself"}));
  EXPECT_TRUE(refuses("dag { a -> b", {"\"}\"", "the end"}));
  EXPECT_TRUE(refuses("dag { a -> b } c", {"column 16"}));
  EXPECT_TRUE(refuses("a ->", {"expected a name"}));
  EXPECT_TRUE(refuses("a -> \"b", {"never closed"}));
  EXPECT_TRUE(refuses(" ", {"no nodes"}));
  EXPECT_TRUE(refuses("\"\" -> a", {"empty"}));
  EXPECT_TRUE(refuses("gr\xF6\xDF -> a", {"UTF-8"}));
}

TEST(GraphText, nothing_that_changes_the_meaning_is_ignored) {
  EXPECT_TRUE(refuses("a -- b", {"--", "not supported"}));
  EXPECT_TRUE(refuses("a @-> b", {"@->", "not supported"}));
  EXPECT_TRUE(refuses("pdag { a -> b }", {"pdag"}));
  EXPECT_TRUE(refuses("a [selected]", {"selected"}));
  EXPECT_TRUE(refuses("a -> b [dir=none]", {"undirected"}));
  EXPECT_TRUE(refuses("u [latnet]", {"latnet"}));
  EXPECT_TRUE(refuses("u [latent=maybe]", {"maybe"}));
  EXPECT_TRUE(refuses("a -> u [latent]", {"not to an edge"}));
  EXPECT_TRUE(refuses("digraph { edge [dir=both] a -> b }", {"default"}));
  EXPECT_TRUE(refuses("a, b -> c", {"ambiguous"}));
  EXPECT_TRUE(refuses("a -> b, c", {"ambiguous"}));
  EXPECT_TRUE(refuses("y ~ x + z", {"formulas"}));
  EXPECT_TRUE(refuses("graph [directed 1 node [id 0]]", {"GML"}));
}

TEST(Projection, paths_through_latents_become_edges_and_causes) {
  EXPECT_EQ(read("u [l] a -> u -> {b c}"), "a>b a>c (b and c)");
  EXPECT_EQ(read("{u v} [l] a <- u -> v -> {b c}"), "(a, b and c)");
  EXPECT_EQ(read("{u v} [l] a -> u -> v -> b"), "a>b ");
  EXPECT_EQ(read("u [l] a <-> u -> b"), "(a and b)");
  EXPECT_EQ(read("u [l] a -> u <- b"), "");
}

TEST(Projection, a_clique_is_one_cause_but_latents_stay_apart) {
  EXPECT_EQ(read("a <-> b <-> c <-> a; c <-> d"), "(a, b and c)(c and d)");
  EXPECT_EQ(read("{u v w} [l] u -> {a b} v -> {b c} w -> {a c}"), "(a and b)(a and c)(b and c)");
}

std::string name(int node) { return {static_cast<char>('a' + (node * 5 % 8))}; }

std::vector<std::string> random_statements(std::mt19937& random) {
  std::vector<std::string> statements;
  for (int child = 0; child < 8; ++child) {
    statements.push_back(name(child));
    for (int parent = 0; parent < child; ++parent) {
      if (const auto draw = random() % 6; draw < 3) {
        statements.push_back(name(parent) + (draw == 0 ? " <-> " : " -> ") + name(child));
      }
    }
  }
  return statements;
}

/// The graph that has a latent node for each hidden cause.
Graph as_graph(const Diagram& diagram) {
  Graph graph;
  for (const int child : diagram.variables()) {
    for (const int parent : diagram.parents[child]) {
      graph.add_edge(diagram.names[parent], diagram.names[child]);
    }
  }
  for (const VariableSet& cause : diagram.hidden_causes) {
    graph.set_latent(diagram.list(cause));
    for (const int child : cause) {
      graph.add_edge(diagram.list(cause), diagram.names[child]);
    }
  }
  return graph;
}

TEST(Projection, agrees_with_hiding_nodes_one_at_a_time_in_any_order_of_text) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::string> statements = random_statements(random);
    const auto text = [&] {
      std::ranges::shuffle(statements, random);
      std::string all;
      for (const std::string& statement : statements) {
        all += statement + ";";
      }
      return all;
    };
    Diagram stepwise = parse_graph(text()).diagram();
    for (const int index : stepwise.variables()) {
      if (random() % 3 == 0) {
        stepwise = stepwise.projected_out(index);
        statements.push_back(stepwise.names[index] + " [latent]");
      }
    }
    ASSERT_EQ(read(text()), describe(as_graph(stepwise).diagram())) << text();
  }
}

std::string group(int first, int count) {
  std::string text = "{";
  for (int node = first; node < first + count; ++node) {
    text += " n" + std::to_string(node);
  }
  return text + "}";
}

TEST(GraphLimits, the_largest_graphs_pass_and_larger_ones_are_refused) {
  const auto limit = ErrorKind::limit;
  EXPECT_EQ(parse_graph(group(0, 200) + "->" + group(200, 800)).diagram().parents[999].size(), 200);
  EXPECT_EQ(parse_graph(group(0, 400) + "<->" + group(0, 400)).diagram().hidden_causes.size(), 1);
  EXPECT_EQ(read(repeated("{", 64) + "a -> b" + repeated("}", 64)), "a>b ");
  EXPECT_TRUE(refuses(repeated("{", 100'000), {"nested", "64"}, limit));
  EXPECT_TRUE(refuses(group(0, 1001), {"nodes", "1000"}, limit));
  EXPECT_TRUE(refuses(group(0, 500) + "->" + group(500, 500), {"edges"}, limit));
  EXPECT_TRUE(refuses(repeated("a", 1001), {"name"}, limit));
  EXPECT_TRUE(refuses(repeated(" ", limits::text_bytes + 1), {"bytes"}, limit));
}

TEST(GraphLimits, exponentially_many_cliques_are_refused) {
  std::string text;
  for (int part = 1; part < 30; ++part) {
    text += group(0, 3 * part) + "<->" + group(3 * part, 3);
  }
  EXPECT_TRUE(refuses(text, {"cliques"}, ErrorKind::limit));
}

}  // namespace
}  // namespace acebound
