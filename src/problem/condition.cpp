// Conditions on covariates, in the spellings of R, Python, Stata and SQL:
//
//   either = both (("or" | "|") both)*
//   both   = test (("and" | "&") test)*
//   test   = ("not" | "!") test | "(" either ")" | name | name "in" list
//          | name sign value | number sign name [sign value]

#include "problem/condition.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "data/coded_column.h"
#include "problem/binding.h"
#include "support/limits.h"
#include "support/scanner.h"
#include "support/text.h"

namespace acebound {
namespace {

using Flags = std::vector<bool>;

/// Which outcomes of comparing the left side with the right make a comparison true.
struct Sign {
  std::string_view symbol;
  bool less;
  bool equal;
  bool greater;

  [[nodiscard]] bool holds(double left, double right) const {
    return left == right ? equal : (left < right && less) || (left > right && greater);
  }
  [[nodiscard]] Sign mirrored() const {
    return {.symbol = symbol, .less = greater, .equal = equal, .greater = less};
  }
};

constexpr Sign equals{.symbol = "=", .less = false, .equal = true, .greater = false};
constexpr auto signs = std::to_array<Sign>({
    {"<=", true, true, false},
    {"≤", true, true, false},
    {">=", false, true, true},
    {"≥", false, true, true},
    {"!=", true, false, true},
    {"<>", true, false, true},
    {"≠", true, false, true},
    {"==", false, true, false},
    equals,
    {"<", true, false, false},
    {">", false, false, true},
});

template <typename Operation>
void combine(Flags& flags, const Flags& other, Operation operation) {
  std::transform(flags.begin(), flags.end(), other.begin(), flags.begin(), operation);
}

class Parser {
 public:
  Parser(const Problem& problem, const std::string& text)
      : problem_(problem),
        scanner_(text, ErrorKind::argument, "condition"),
        changed_(unite(problem.diagram.descendants({problem.treatment}), {problem.outcome})) {
    subgroup_.text = trimmed(text);
  }

  std::optional<Subgroup> parse() && {
    if (scanner_.at_end()) {
      return std::nullopt;
    }
    subgroup_.has_row = read_either();
    if (!scanner_.at_end()) {
      scanner_.fail_expecting("and, or, or the end");
    }
    if (std::ranges::none_of(subgroup_.has_row, std::identity())) {
      throw Error(ErrorKind::argument, "no row meets the condition " + in_quotes(subgroup_.text));
    }
    subgroup_.text = valid_utf8(subgroup_.text);
    return std::move(subgroup_);
  }

 private:
  // NOLINTBEGIN(misc-no-recursion): conditions nest, to a depth that `read_test` limits.
  Flags read_either() {
    Flags flags = read_both();
    while (scanner_.take_any({"||", "|"}) || scanner_.take_keyword("or")) {
      combine(flags, read_both(), std::logical_or());
    }
    return flags;
  }

  Flags read_both() {
    Flags flags = read_test();
    while (scanner_.take_any({"&&", "&"}) || scanner_.take_keyword("and")) {
      combine(flags, read_test(), std::logical_and());
    }
    return flags;
  }

  Flags read_test() {
    check_limit(depth_++, limits::nesting, "nested brackets in the condition");
    Flags flags;
    if (scanner_.take("!") || scanner_.take_keyword("not")) {
      flags = read_test();
      flags.flip();
    } else if (scanner_.take("(")) {
      flags = read_either();
      scanner_.expect(")");
    } else {
      flags = read_comparison();
    }
    --depth_;
    return flags;
  }
  // NOLINTEND(misc-no-recursion)

  Flags read_comparison() {
    if (const std::optional<double> number = scanner_.take_number()) {
      const std::optional<Sign> first = take_sign();
      if (!first) {
        scanner_.fail_expecting("a comparison such as <=");
      }
      const Variable& variable = read_variable();
      Flags flags = compare(variable, first->mirrored(), format_number(*number));
      if (const std::optional<Sign> second = take_sign()) {
        combine(flags, compare(variable, *second, read_value()), std::logical_and());
      }
      return flags;
    }
    const Variable& variable = read_variable();
    if (const std::optional<Sign> sign = take_sign()) {
      return compare(variable, *sign, read_value());
    }
    if (scanner_.take("%in%") || scanner_.take_keyword("in")) {
      return read_list(variable);
    }
    if (variable.levels != std::vector<double>{0, 1} ||
        !(truth_value(variable.labels[1]) == true || variable.labels[1] == "1")) {
      scanner_.fail_expecting("a comparison such as >= or ==");
    }
    return compare(variable, equals, variable.labels[1]);
  }

  Flags read_list(const Variable& variable) {
    scanner_.take_keyword("c");
    const bool is_square = scanner_.take("[");
    if (!is_square) {
      scanner_.expect("(");
    }
    Flags flags = compare(variable, equals, read_value());
    while (scanner_.take(",")) {
      combine(flags, compare(variable, equals, read_value()), std::logical_or());
    }
    scanner_.expect(is_square ? "]" : ")");
    return flags;
  }

  const Variable& read_variable() {
    const Scanner place = scanner_;
    const std::string name = scanner_.expect_name("a variable");
    const int index = find_variable(problem_.diagram, name, ErrorKind::argument, "condition");
    if (contains(changed_, index)) {
      place.fail(in_quotes(name) +
                 " is not a pre-treatment covariate: it is the outcome, the treatment or an effect "
                 "of the treatment");
    }
    subgroup_.variables = unite(subgroup_.variables, {index});
    return problem_.variable(index);
  }

  std::optional<Sign> take_sign() {
    for (const Sign& sign : signs) {
      if (scanner_.take(sign.symbol)) {
        return sign;
      }
    }
    return std::nullopt;
  }

  std::string read_value() {
    const std::optional<double> number = scanner_.take_number();
    return number ? format_number(*number) : scanner_.expect_name("a number or a label");
  }

  Flags compare(const Variable& variable, const Sign& sign, const std::string& value) {
    check_limit(++comparisons_, limits::comparisons, "comparisons in the condition");
    const bool needs_order = sign.less != sign.greater;
    if (needs_order && variable.type == VariableType::categorical) {
      scanner_.fail(in_quotes(variable.name) + " is categorical, so compare it with ==, != or in");
    }
    std::optional<double> coded = find_level(variable, value);
    if (!coded && (!variable.is_discrete() || (needs_order && parse_number(variable.labels[0])))) {
      coded = parse_number(value);
    }
    if (!coded) {
      scanner_.fail(in_quotes(value) + " is not a value of " + in_quotes(variable.name) +
                    (variable.is_discrete() ? ", which has " + join_quoted(variable.labels) : ""));
    }
    Flags flags(variable.values.size());
    std::transform(variable.values.begin(), variable.values.end(), flags.begin(),
                   [&](double own) { return sign.holds(own, *coded); });
    return flags;
  }

  const Problem& problem_;
  Scanner scanner_;
  VariableSet changed_;
  Subgroup subgroup_;
  std::size_t depth_ = 0;
  std::size_t comparisons_ = 0;
};

}  // namespace

std::optional<Subgroup> select_subgroup(const Problem& problem, const std::string& condition) {
  return Parser(problem, condition).parse();
}

std::optional<double> find_level(const Variable& variable, const std::string& typed) {
  if (const std::optional<std::size_t> position = find_label(variable.labels, typed)) {
    return variable.levels[*position];
  }
  const std::optional<double> number = parse_number(typed);
  const bool has_two_words = variable.levels == std::vector<double>{0, 1} &&
                             std::ranges::none_of(variable.labels, [](const std::string& label) {
                               return parse_number(label).has_value();
                             });
  return has_two_words && (number == 0.0 || number == 1.0) ? number : std::nullopt;
}

}  // namespace acebound
