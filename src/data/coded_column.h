#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/cell.h"
#include "data/table.h"
#include "support/error.h"

namespace acebound {

/// Rows of a table, by position.
using Rows = std::vector<std::uint32_t>;

/// A view of a table's column as one number a row, NaN where it is missing.
class CodedColumn {
 public:
  /// Until `interpret` is called, only the gaps have a meaning.
  CodedColumn(const Table& table, const std::string& name);

  /// Decides from `rows` whether the column holds numbers or labels, and orders the labels. `type`
  /// overrides the column's own. Throws a `data` error for a word among numbers.
  void interpret(const Rows& rows, std::optional<VariableType> type);
  /// The same for a column that only tells groups apart, and may have any number of labels.
  void interpret_as_identifiers(const Rows& rows);

  /// From now on the column is 1 where it held `level`, and 0 elsewhere.
  void indicate(const Rows& rows, const std::string& level);

  [[nodiscard]] double operator[](std::size_t row) const {
    double value = missing_value;
    if (!column_->codes.empty() && column_->codes[row] >= 0) {
      value = label_values_[column_->codes[row]];
    } else if (!column_->numbers.empty()) {
      value = column_->numbers[row] + 0.0;  // turns -0 into 0
    }
    return indicated_ && !std::isnan(value) ? static_cast<double>(value == *indicated_) : value;
  }

  /// Starts to fetch a row that will soon be read, and which may lie past the end.
  void prefetch(std::size_t row) const {
    if (row < column_->numbers.size()) {
      __builtin_prefetch(&column_->numbers[row]);
    }
  }

  [[nodiscard]] const std::string& name() const { return column_->name; }
  /// Empty where the number of distinct values decides.
  [[nodiscard]] std::optional<VariableType> type() const { return type_; }
  /// What the values 0, 1, ... stand for; empty if the values are the user's own numbers.
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] std::string label_of(double value) const;

  [[nodiscard]] std::string locate(std::size_t row) const { return table_->locate(row); }
  /// Throws a `data` error that gives this column and the row.
  [[noreturn]] void fail(std::size_t row, const std::string& message) const;

 private:
  struct Census;
  [[nodiscard]] Census take_census(const Rows& rows) const;
  [[nodiscard]] bool holds_labels(const Census& census, const Rows& rows) const;
  void mark_gaps();
  void code_numbers(const Rows& rows);
  void turn_numbers_into_labels();
  void code_labels(const Census& census);

  const Table* table_;
  const Column* column_;
  std::shared_ptr<const Column> own_column_;  ///< where numbers had to become labels
  std::vector<double> label_values_;
  std::vector<std::string> labels_;
  std::optional<VariableType> type_;
  std::optional<double> indicated_;
  bool holds_identifiers_ = false;
};

/// Throws the error for a variable with more levels than it may have, which `excess` describes.
[[noreturn]] void fail_on_levels(ErrorKind kind, const std::string& name,
                                 const std::string& excess);
/// Throws a `limit` error if a variable has too many levels.
void check_level_limit(const std::string& name, std::size_t levels);

/// The position of the label that the user means by `typed`: the same text, the only one in another
/// letter case, or the same number or truth value.
[[nodiscard]] std::optional<std::size_t> find_label(const std::vector<std::string>& labels,
                                                    const std::string& typed);

}  // namespace acebound
