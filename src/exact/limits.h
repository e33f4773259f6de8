#pragma once

#include <string>

#include "support/error.h"
#include "support/text.h"

namespace acebound::exact {

/// Joint values of a c-component and its parents, in one stratum.
inline constexpr double max_cells = 4000;
/// Numbers that one search for the best response type may touch.
inline constexpr double max_pricing_work = 4e6;
/// Branches of all the expectations that one query needs.
inline constexpr double max_paths = 4e6;
/// Response types on one side of an independence, and pairs of them.
inline constexpr double max_side_types = 64;
inline constexpr double max_type_pairs = 400;
/// Pairs of them on which the search may branch.
inline constexpr double max_branching_pairs = 128;
/// Means that assumptions about the population put in order.
inline constexpr double max_ordered_means = 400;
/// Estimated solver work over all strata; a unit takes about a microsecond.
inline constexpr double max_work = 2e7;

inline void check_size(double count, double limit, const std::string& what) {
  if (count > limit) {
    throw Error(ErrorKind::limit, "the exact program is too large: it needs more than " +
                                      format_number(limit) + " " + what +
                                      "; merge levels or leave out variables");
  }
}

}  // namespace acebound::exact
