#pragma once

#include <cstdint>
#include <vector>

#include "data/coded_column.h"

namespace acebound {

/// Reads the same scattered rows of several columns. Each column is read one block at a time, so
/// that a row costs as little in a table that outgrows the processor's cache as in one that fits.
class RowPicker {
 public:
  /// `rows` is not empty, and must outlive it.
  explicit RowPicker(const Rows& rows);

  /// The column's value at each of the rows.
  [[nodiscard]] std::vector<double> operator()(const CodedColumn& column);

 private:
  const Rows& rows_;
  std::vector<std::uint32_t> starts_;   ///< of each block's rows in the next two, and their end
  std::vector<std::uint16_t> offsets_;  ///< within the block
  std::vector<double> staged_;
};

}  // namespace acebound
