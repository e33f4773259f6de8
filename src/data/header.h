#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace acebound {

/// The line of delimited text that names its columns.
struct Header {
  char separator = ',';
  std::size_t width = 0;               ///< cells up to the last name
  std::size_t cells = 0;               ///< cells, unnamed ones at the end included
  std::vector<std::size_t> positions;  ///< of each wanted name
  std::size_t end = 0;                 ///< the bytes before the first row
  std::size_t lines = 0;               ///< the lines before the first row
};

/// Finds the line and the separator that yield all of `names`, which are distinct. Throws an error
/// that names a column which the best line lacks.
[[nodiscard]] Header find_header(std::string_view text, const std::vector<std::string>& names);

}  // namespace acebound
