#pragma once

#include <string>

#include "support/error.h"
#include "support/text.h"

namespace acebound::exact {

/// Joint values of a c-component and its parents, in one stratum.
inline constexpr double max_cells = 4000;
/// Those and their partial settings, over all strata.
inline constexpr double max_stratum_cells = 1e7;
/// Numbers that one search for the best response type may touch.
inline constexpr double max_pricing_work = 4e6;
/// Branches of all the expectations that one query needs.
inline constexpr double max_paths = 4e6;
/// Response types on one side of an independence, and pairs of them.
inline constexpr double max_side_types = 64;
inline constexpr double max_type_pairs = 400;
/// Pairs of them on which the search may branch.
inline constexpr double max_branching_pairs = 128;
/// Cells that the search for models matches in one stratum, and types of one variable that it
/// lists.
inline constexpr double max_model_cells = 1000;
inline constexpr double max_corners = 1000;
/// Means that assumptions about the population put in order.
inline constexpr double max_ordered_means = 400;

inline void check_size(double count, double limit, const std::string& what) {
  if (count > limit) {
    throw Error(ErrorKind::limit, "the exact program is too large: it needs more than " +
                                      format_number(limit) + " " + what +
                                      "; merge levels or leave out variables");
  }
}

/// Runs `action`; false if it found a program too large or an assumption beyond it.
template <typename Action>
[[nodiscard]] bool is_possible(const Action& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::limit && error.kind() != ErrorKind::unsupported) {
      throw;
    }
    return false;
  }
}

}  // namespace acebound::exact
