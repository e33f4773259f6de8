#pragma once

#include <cstdint>
#include <optional>

#include "graph/graph.h"
#include "support/scanner.h"

namespace acebound {

enum class Arrow : std::uint8_t { forward, backward, both };

/// What the `[...]` lists after a node or a chain of edges mean, leaving out how it is drawn.
struct Attributes {
  std::optional<bool> latent;
  std::optional<NodeRole> role;
  std::optional<Arrow> direction;

  [[nodiscard]] bool describes_node() const { return latent || role; }
};

/// Reads any number of `[...]` lists.
[[nodiscard]] Attributes read_attributes(Scanner& scanner);

/// Reads the value after an `=`.
std::string read_attribute_value(Scanner& scanner);

}  // namespace acebound
