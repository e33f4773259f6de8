#pragma once

#include <cstdint>
#include <vector>

namespace acebound {

enum class Side : std::uint8_t { lower, upper };

/// Units drawn from the model that attains one bound.
struct Witness {
  /// One column for each variable of the diagram, coded as in `Variable::values`.
  std::vector<std::vector<double>> columns;
  std::vector<double> outcome_from;  ///< empty for a `mean` query
  std::vector<double> outcome_to;
};

}  // namespace acebound
