#include "problem/statement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "support/limits.h"
#include "support/scanner.h"
#include "support/text.h"

namespace acebound {
namespace {

enum class Argument : std::uint8_t { none, ends, number, sign };

struct Syntax {
  AssumptionKind kind;
  std::string_view word;
  bool on_edge;
  Argument argument;
  std::string_view example;
};

constexpr auto language = std::to_array<Syntax>({
    {AssumptionKind::range, "range", false, Argument::ends, "range(Y, 0, 1)"},
    {AssumptionKind::slope, "slope", true, Argument::number, "slope(X -> Y, 1.5)"},
    {AssumptionKind::increasing, "increasing", true, Argument::none, "increasing(Z -> X)"},
    {AssumptionKind::decreasing, "decreasing", true, Argument::none, "decreasing(Z -> X)"},
    {AssumptionKind::polynomial, "polynomial", true, Argument::number, "polynomial(X -> Y, 2)"},
    {AssumptionKind::additive, "additive", false, Argument::none, "additive(Y)"},
    {AssumptionKind::linear, "linear", false, Argument::none, "linear(Y)"},
    {AssumptionKind::confounding, "confounding", false, Argument::number, "confounding(X, 2)"},
    {AssumptionKind::selection, "selection", false, Argument::sign, "selection(X, positive)"},
    {AssumptionKind::monotone_instrument, "monotone_instrument", false, Argument::none,
     "monotone_instrument(Z)"},
});

const Syntax& read_word(Scanner& scanner) {
  std::vector<std::string> words;
  for (const Syntax& syntax : language) {
    if (scanner.take_keyword(syntax.word)) {
      return syntax;
    }
    words.emplace_back(syntax.word);
  }
  scanner.fail_expecting("one of " + join(words));
}

/// What is wrong with the statement's numbers; empty if nothing is.
std::string fault_in_numbers(const Statement& statement) {
  const double number = statement.number;
  if (statement.kind == AssumptionKind::range && statement.range.low >= statement.range.high) {
    return "a range's lower end must lie below its upper end";
  }
  if (statement.kind == AssumptionKind::slope && number < 0) {
    return "a slope limit holds in both directions and cannot be negative; add decreasing(X -> Y) "
           "for a sign";
  }
  if (statement.kind == AssumptionKind::polynomial &&
      (number < 1 || number > limits::polynomial_degree || number != std::round(number))) {
    return "a degree is a whole number from 1 to " + std::to_string(limits::polynomial_degree);
  }
  if (statement.kind == AssumptionKind::confounding && (number < 1 || std::isinf(number))) {
    return "the odds factor must be finite and at least 1, which means no confounding";
  }
  for (const double value : {number, statement.range.low, statement.range.high}) {
    if (std::isfinite(value) && std::abs(value) > limits::magnitude) {
      return "a number is beyond " + format_number(limits::magnitude) + "; write inf for no limit";
    }
  }
  return {};
}

Statement read_statement(Scanner& scanner) {
  const Scanner start = scanner;
  const Syntax& syntax = read_word(scanner);
  const std::string hint = ", as in " + std::string(syntax.example);
  const auto expect = [&](std::string_view symbol) {
    if (!scanner.take(symbol)) {
      scanner.fail_expecting(in_quotes(symbol) + hint);
    }
  };
  const auto next_number = [&] {
    expect(",");
    return scanner.expect_number("a number" + hint);
  };
  Statement statement;
  statement.kind = syntax.kind;
  if (syntax.kind == AssumptionKind::linear && !scanner.sees("(")) {
    return statement;
  }
  expect("(");
  statement.variable = scanner.expect_name("a variable" + hint);
  if (syntax.on_edge && scanner.take_any({"<-", "←"})) {
    statement.parent = scanner.expect_name("a variable" + hint);
  } else if (syntax.on_edge) {
    expect(scanner.sees("→") ? "→" : "->");
    statement.parent = statement.variable;
    statement.variable = scanner.expect_name("a variable" + hint);
  }
  if (syntax.argument == Argument::ends) {
    statement.range.low = next_number();
    statement.range.high = next_number();
  } else if (syntax.argument == Argument::number) {
    statement.number = next_number();
  } else if (syntax.argument == Argument::sign) {
    expect(",");
    statement.number = scanner.take_keyword("positive") ? 1 : -1;
    if (statement.number < 0 && !scanner.take_keyword("negative")) {
      scanner.fail_expecting("positive or negative");
    }
  }
  expect(")");
  if (const std::string fault = fault_in_numbers(statement); !fault.empty()) {
    start.fail(fault);
  }
  return statement;
}

}  // namespace

std::string Statement::text() const {
  const Syntax& syntax = *std::ranges::find(language, kind, &Syntax::kind);
  std::string text(syntax.word);
  if (!variable) {
    return text;
  }
  text += '(' + (parent ? typed_name(*parent) + " -> " : "") + typed_name(*variable);
  if (syntax.argument == Argument::ends) {
    text += ", " + format_number(range.low) + ", " + format_number(range.high);
  } else if (syntax.argument == Argument::number) {
    text += ", " + format_number(number);
  } else if (syntax.argument == Argument::sign) {
    text += number > 0 ? ", positive" : ", negative";
  }
  return text + ')';
}

std::vector<Statement> parse_statements(std::string_view text) {
  Scanner scanner(text, ErrorKind::assumption, "assumption");
  std::vector<Statement> statements;
  while (!scanner.at_end()) {
    if (!scanner.take_any({";", ","})) {
      statements.push_back(read_statement(scanner));
      check_limit(statements.size(), limits::assumptions, "assumptions");
    }
  }
  return statements;
}

}  // namespace acebound
