#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "exact/block.h"

namespace acebound::exact {

/// Events in runs of equal length, each of which splits the types without overlap.
struct Partitions {
  std::vector<Event> events;
  std::size_t length = 1;
  /// For outcomes: the variables that each sets or reads, and their values in each.
  VariableSet variables{};
  std::vector<Values> values{};

  [[nodiscard]] bool ends_at(std::size_t index) const { return (index + 1) % length == 0; }
};

/// The ways in which some members of a block can behave.
struct Side {
  Side(const CodedSample& data, const Layout& layout, const Block& block,
       const VariableSet& members);

  /// Their types, merged where they act alike under every setting of their outside parents and of
  /// what the query sets; nothing if there are too many.
  std::optional<Partitions> types;
  /// Their values under each setting of their outside parents.
  Partitions outcomes;
  /// The same for those who depend on no other side. The data usually fix the masses of these.
  Partitions observable;

  [[nodiscard]] bool is_observed() const;
};

}  // namespace acebound::exact
