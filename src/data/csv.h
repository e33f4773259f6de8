#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table.h"

namespace acebound {

/// Reads the columns called `names` from delimited text, and skips the others. The header is the
/// line that holds the names, and the separator is the one that parts them. `columns_used` in
/// problem/build.h lists the names that a problem needs.
[[nodiscard]] Table read_csv(std::string_view text, const std::vector<std::string>& names);

/// The same for a file or a pipe, read once and in blocks.
[[nodiscard]] Table read_csv_file(const std::string& path, const std::vector<std::string>& names);

}  // namespace acebound
