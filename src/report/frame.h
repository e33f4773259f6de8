#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace acebound {

/// The number in a cell that does not apply.
inline constexpr double absent = std::numeric_limits<double>::quiet_NaN();

/// Text, or nothing in a cell that does not apply.
using Text = std::optional<std::string>;

/// One value of a frame.
using Cell = std::variant<double, bool, Text>;

/// In the order of `Cell`'s alternatives.
enum class CellKind : std::uint8_t { number, flag, text };

struct FrameColumn {
  std::string name;
  CellKind kind = CellKind::number;
  std::vector<double> numbers{};  ///< unless the column holds text
  std::vector<Text> texts{};

  [[nodiscard]] std::size_t size() const { return numbers.size() + texts.size(); }
};

/// Named columns of equal length: the one shape in which results leave the library.
struct Frame {
  std::vector<FrameColumn> columns;

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
  /// Throws an `argument` error if there is no such column.
  [[nodiscard]] std::size_t find(std::string_view name) const;
  [[nodiscard]] const FrameColumn& column(std::string_view name) const {
    return columns[find(name)];
  }
  /// Takes one cell of the right kind for each column.
  void add_row(std::vector<Cell> cells);
};

/// A frame with a single text column.
[[nodiscard]] Frame text_frame(std::string name, const std::vector<std::string>& texts);

[[nodiscard]] std::string to_csv(const Frame& frame);

}  // namespace acebound
