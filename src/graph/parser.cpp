// The graph languages of dagitty and Graphviz, which are close enough to share a grammar:
//
//   graph     = statement* | ["strict"] ("dag" | "digraph") [name] "{" statement* "}"
//   statement = name "=" value | ("graph" | "node" | "edge") attributes
//             | operand (arrow operand)* [attributes]
//   operand   = name | ["subgraph" [name]] "{" statement* "}"

#include <cstdint>
#include <set>
#include <tuple>
#include <utility>

#include "graph/attributes.h"
#include "graph/graph.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

using Group = std::set<int>;

/// What a statement holds, which decides whether a comma beside it is ambiguous.
enum class Statement : std::uint8_t { bare_nodes, edges, other };

class Parser {
 public:
  explicit Parser(std::string_view text) : scanner_(text, ErrorKind::graph, "graph") {}

  Graph parse() && {
    Group everything;
    const bool wrapped = take_wrapper();
    read_statements(everything);
    if (wrapped) {
      scanner_.expect("}");
      scanner_.take(";");
    }
    if (!scanner_.at_end()) {
      scanner_.fail_expecting("the end of the graph");
    }
    if (everything.empty()) {
      scanner_.fail("the graph has no nodes; write edges such as X -> Y; X <-> Y");
    }
    return std::move(graph_);
  }

 private:
  bool take_wrapper() {
    Scanner ahead = scanner_;
    ahead.take_keyword("strict");
    const std::string type = ahead.keyword();
    if (!std::set<std::string>{"dag", "digraph", "graph", "pdag", "mag", "pag"}.contains(type)) {
      return false;
    }
    ahead.skip(type.size());
    if (type == "graph" && ahead.take("[") && ahead.keyword() == "directed") {
      scanner_.fail("GML is not supported; write the graph as digraph { X -> Y }");
    }
    ahead.take_name();
    if (!ahead.take("{")) {
      return false;
    }
    if (type != "dag" && type != "digraph") {
      scanner_.fail("the graph type " + in_quotes(type) +
                    " is not supported; give a dag or a digraph, with every edge oriented");
    }
    is_dot_ = type == "digraph";
    scanner_ = ahead;
    return true;
  }

  // NOLINTBEGIN(misc-no-recursion): groups nest, to a depth that `read_operand` limits.
  void read_statements(Group& named) {
    Statement previous = Statement::other;
    std::optional<Scanner> comma;
    while (!scanner_.at_end() && !scanner_.sees("}")) {
      if (scanner_.take(";")) {
        previous = Statement::other;
      } else if (scanner_.sees(",")) {
        comma = scanner_;
        scanner_.skip(1);
      } else {
        const Statement current = read_statement(named);
        if (comma && is_ambiguous(previous, current)) {
          comma->fail("this comma is ambiguous: write {a b} -> c for a group, or ; between edges");
        }
        comma.reset();
        previous = current;
      }
    }
  }

  Statement read_statement(Group& named) {
    if (take_drawing_statement()) {
      return Statement::other;
    }
    std::vector<Group> operands{read_operand(named)};
    std::vector<Arrow> arrows;
    while (const std::optional<Arrow> arrow = take_arrow()) {
      arrows.push_back(*arrow);
      operands.push_back(read_operand(named));
      edges_ += operands.back().size() * operands[arrows.size() - 1].size();
      check_limit(edges_, limits::edges, "edges in the graph");
    }
    const Scanner place = scanner_;
    const Attributes attributes = read_attributes(scanner_);
    if (arrows.empty()) {
      describe(operands.front(), attributes);
      return place.sees("[") ? Statement::other : Statement::bare_nodes;
    }
    if (attributes.describes_node()) {
      place.fail("a role belongs to a node, not to an edge; give it apart, as in U [latent]");
    }
    for (std::size_t link = 0; link < arrows.size(); ++link) {
      connect(operands[link], redirected(arrows[link], attributes), operands[link + 1]);
    }
    return Statement::edges;
  }

  Group read_operand(Group& named) {
    if (scanner_.take_keyword("subgraph")) {
      scanner_.take_name();
      if (!scanner_.sees("{")) {
        scanner_.fail_expecting("\"{\"");
      }
    }
    Group group;
    if (scanner_.take("{")) {
      check_limit(++depth_, limits::nesting, "nested groups in the graph");
      read_statements(group);
      scanner_.expect("}");
      --depth_;
    } else {
      group.insert(graph_.add_node(scanner_.expect_name(
          "a name (in quotes, unless it holds only letters, digits, _ and .)")));
    }
    named.insert(group.begin(), group.end());
    return group;
  }
  // NOLINTEND(misc-no-recursion)

  /// Graphviz reads `a, b -> c` as two edges, while others would read one.
  [[nodiscard]] bool is_ambiguous(Statement before, Statement after) const {
    if (before == Statement::other || after == Statement::other) {
      return false;
    }
    return before != after || (is_dot_ && before == Statement::edges);
  }

  bool take_drawing_statement() {
    Scanner ahead = scanner_;
    const std::string word = ahead.keyword();
    if (!ahead.take_name()) {
      return false;
    }
    if (ahead.take("=")) {
      read_attribute_value(ahead);
    } else if ((word == "graph" || word == "node" || word == "edge") && ahead.sees("[")) {
      const Attributes defaults = read_attributes(ahead);
      if (defaults.describes_node() ||
          defaults.direction.value_or(Arrow::forward) != Arrow::forward) {
        scanner_.fail("a default role or dir is not supported; give it for each node or edge");
      }
    } else {
      return false;
    }
    scanner_ = ahead;
    return true;
  }

  std::optional<Arrow> take_arrow() {
    for (const std::string_view mark : {"-->", "<--", "@->", "<-@", "@-@", "@--", "--@", "--"}) {
      if (scanner_.sees(mark)) {
        scanner_.fail("the edge " + std::string(mark) + " is not supported; use ->, <- or <->");
      }
    }
    if (scanner_.sees("~")) {
      scanner_.fail("formulas are not supported; write x -> y for y ~ x, and x <-> y for x ~~ y");
    }
    if (scanner_.take_any({"<->", "↔"})) {
      return Arrow::both;
    }
    if (scanner_.take_any({"->", "→"})) {
      return Arrow::forward;
    }
    return scanner_.take_any({"<-", "←"}) ? std::optional(Arrow::backward) : std::nullopt;
  }

  static Arrow redirected(Arrow arrow, const Attributes& attributes) {
    if (arrow == Arrow::both || attributes.direction == Arrow::both) {
      return Arrow::both;
    }
    const bool reversed = attributes.direction == Arrow::backward;
    return (arrow == Arrow::backward) == reversed ? Arrow::forward : Arrow::backward;
  }

  [[nodiscard]] const std::string& name(int node) const { return graph_.nodes()[node].name; }

  void describe(const Group& group, const Attributes& attributes) {
    for (const int node : group) {
      if (attributes.latent) {
        graph_.set_latent(name(node), *attributes.latent);
      }
      if (attributes.role) {
        graph_.set_role(name(node), *attributes.role);
      }
    }
  }

  void connect(const Group& left, Arrow arrow, const Group& right) {
    for (const int one : left) {
      for (const int other : right) {
        if (arrow == Arrow::forward) {
          graph_.add_edge(name(one), name(other));
        } else if (arrow == Arrow::backward) {
          graph_.add_edge(name(other), name(one));
        } else if (one != other || left.size() * right.size() == 1) {
          graph_.add_bidirected(name(one), name(other));
        }
      }
    }
  }

  Scanner scanner_;
  Graph graph_;
  bool is_dot_ = false;
  std::size_t depth_ = 0;
  std::size_t edges_ = 0;
};

}  // namespace

Graph parse_graph(std::string_view text) {
  Graph graph = Parser(text).parse();
  std::ignore = graph.diagram();
  return graph;
}

}  // namespace acebound
