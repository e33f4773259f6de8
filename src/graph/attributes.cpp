#include "graph/attributes.h"

#include <algorithm>
#include <initializer_list>

#include "support/text.h"

namespace acebound {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

/// One `key` or `key=value`, in lower case.
struct Item {
  Scanner place;
  std::string key;
  std::optional<std::string> value;

  [[nodiscard]] bool is_set() const {
    if (!value || is_one_of(*value, {"true", "t", "yes", "1"})) {
      return true;
    }
    if (!is_one_of(*value, {"false", "f", "no", "0"})) {
      place.fail(in_quotes(key) + " must be true or false, not " + in_quotes(*value));
    }
    return false;
  }

  [[nodiscard]] Arrow direction() const {
    if (value == "both") {
      return Arrow::both;
    }
    if (value != "forward" && value != "back") {
      place.fail("dir must be forward, back or both; undirected edges are not supported");
    }
    return value == "back" ? Arrow::backward : Arrow::forward;
  }
};

void apply_role(const Item& item, NodeRole role, Attributes& attributes) {
  if (!item.is_set()) {
    return;
  }
  if (attributes.role.value_or(role) != role) {
    item.place.fail("a node cannot be both the exposure and the outcome");
  }
  attributes.role = role;
}

void apply(const Item& item, Attributes& attributes) {
  if (is_one_of(item.key, {"latent", "l", "u", "unobserved", "hidden"})) {
    attributes.latent = item.is_set();
  } else if (item.key == "observed") {
    attributes.latent = !item.is_set();
  } else if (is_one_of(item.key, {"exposure", "e", "source", "treatment"})) {
    apply_role(item, NodeRole::exposure, attributes);
  } else if (is_one_of(item.key, {"outcome", "o", "target"})) {
    apply_role(item, NodeRole::outcome, attributes);
  } else if (is_one_of(item.key, {"selected", "s"})) {
    if (item.is_set()) {
      item.place.fail("[selected] is not supported: the rows must be a sample of the population");
    }
  } else if (item.key == "dir") {
    attributes.direction = item.direction();
  } else if (!item.value && !is_one_of(item.key, {"adjusted", "a"})) {
    // A misspelt [latent] that passed for a drawing hint would narrow the bounds.
    item.place.fail("unknown role " + in_quotes(item.key) +
                    "; the roles are exposure, outcome, latent and adjusted");
  }
}

/// DOT's HTML labels are enclosed in balanced angle brackets.
void skip_html(Scanner& scanner) {
  std::size_t length = 0;
  int depth = 0;
  for (const char letter : scanner.rest()) {
    ++length;
    depth += static_cast<int>(letter == '<') - static_cast<int>(letter == '>');
    if (depth == 0) {
      scanner.skip(length);
      return;
    }
  }
  scanner.fail("this < is never closed");
}

}  // namespace

std::string read_attribute_value(Scanner& scanner) {
  if (scanner.sees("<")) {
    skip_html(scanner);
    return {};
  }
  const std::optional<double> number = scanner.take_number();
  return number ? format_number(*number) : lower_case(scanner.expect_name("a value"));
}

Attributes read_attributes(Scanner& scanner) {
  Attributes attributes;
  while (scanner.take("[")) {
    while (!scanner.take("]")) {
      if (scanner.take_any({",", ";"})) {
        continue;
      }
      Item item{.place = scanner, .key = {}, .value = {}};
      item.key = lower_case(scanner.expect_name("an attribute or \"]\""));
      if (scanner.take("=")) {
        item.value = read_attribute_value(scanner);
      }
      apply(item, attributes);
    }
  }
  return attributes;
}

}  // namespace acebound
