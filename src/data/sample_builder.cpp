#include "data/sample_builder.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

#include "data/coded_column.h"
#include "data/row_order.h"
#include "data/row_picker.h"
#include "data/typing.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound {
namespace {

constexpr double most_observations = 0x1p53;
/// Counts that were computed, as shares times a total, may miss a whole number by rounding.
constexpr double count_rounding = 1e-6;

class Builder {
 public:
  Builder(const Table& table, const SampleRequest& request)
      : request_(request), rows_(table.rows()) {
    for (const std::string& name : request.variables) {
      variables_.emplace_back(table, name);
    }
    const auto column = [&](const std::string& name) {
      return name.empty() ? std::nullopt : std::optional(CodedColumn(table, name));
    };
    counts_ = column(request.counts);
    weights_ = column(request.weights);
    cluster_ = column(request.cluster);
    std::ranges::iota(rows_, 0);
  }

  BuiltSample build() && {
    require_rows("the table has no rows");
    if (counts_) {
      keep_positive(*counts_, "count");
      check_whole(*counts_);
    }
    if (weights_) {
      keep_positive(*weights_, "weight");
    }
    handle_gaps();
    interpret();
    built_.rows_used = rows_.size();
    merge_rows();
    if (cluster_) {
      number_clusters(*cluster_);
    }
    type_variables();
    weigh_rows();
    return std::move(built_);
  }

 private:
  void require_rows(const std::string& message) const {
    if (rows_.empty()) {
      throw Error(ErrorKind::data, message);
    }
  }

  void keep_positive(CodedColumn& column, const std::string& noun) {
    column.interpret(rows_, VariableType::continuous);
    for (const std::uint32_t row : rows_) {
      if (column[row] < 0) {
        column.fail(row, "the " + noun + " " + format_number(column[row]) + " is negative");
      }
    }
    std::erase_if(rows_, [&](std::uint32_t row) { return column[row] == 0; });
    require_rows("every " + noun + " in column " + in_quotes(column.name()) + " is 0");
  }

  void check_whole(const CodedColumn& counts) const {
    for (const std::uint32_t row : rows_) {
      const double count = counts[row];
      if (count < 0.5 || std::abs(count - std::round(count)) > count_rounding) {
        counts.fail(row, "the count " + format_number(count) +
                             " is not a whole number; give sampling weights as weights");
      }
    }
  }

  [[nodiscard]] RowColumns row_columns() const {
    const auto pointer = [](const auto& column) { return column ? &*column : nullptr; };
    RowColumns columns{.variables = std::vector<const CodedColumn*>(variables_.size()),
                       .weights = pointer(weights_),
                       .cluster = pointer(cluster_),
                       .counts = pointer(counts_)};
    std::ranges::iota(columns.variables, variables_.data());
    return columns;
  }

  void handle_gaps() {
    std::vector<const CodedColumn*> columns = row_columns().distinguishing();
    if (counts_) {
      columns.push_back(&*counts_);
    }
    std::vector<std::string> gaps;
    bool can_bound = true;
    for (const CodedColumn* column : columns) {
      const auto is_gap = [&](std::uint32_t row) { return std::isnan((*column)[row]); };
      const auto count = static_cast<std::size_t>(std::ranges::count_if(rows_, is_gap));
      if (count == rows_.size()) {
        throw Error(ErrorKind::data, "column " + in_quotes(column->name()) + " has no values");
      }
      if (count > 0) {
        gaps.push_back(in_quotes(column->name()) + " in " + counted(count, "row") + " from " +
                       column->locate(*std::ranges::find_if(rows_, is_gap)));
        can_bound = can_bound && column == &variables_[request_.outcome];
      }
    }
    if (request_.drop_incomplete && !gaps.empty()) {
      built_.rows_incomplete = std::erase_if(rows_, [&](std::uint32_t row) {
        return std::ranges::any_of(columns,
                                   [&](auto* column) { return std::isnan((*column)[row]); });
      });
      require_rows("no row is complete, as values are missing: " + join(gaps));
    } else if (!can_bound) {
      throw Error(ErrorKind::data,
                  "values are missing: " + join(gaps) +
                      "; only a missing outcome can be bounded, so fill them in, or set missing "
                      "to drop, which assumes that they are missing completely at random");
    }
  }

  void interpret() {
    for (CodedColumn& column : variables_) {
      const auto stated = request_.types.find(column.name());
      column.interpret(
          rows_, stated == request_.types.end() ? std::nullopt : std::optional(stated->second));
    }
    if (!request_.outcome_level.empty()) {
      variables_[request_.outcome].indicate(rows_, request_.outcome_level);
    }
    if (cluster_) {
      cluster_->interpret_as_identifiers(rows_);
    }
  }

  /// Leaves one row of each kind in `rows_`, and its count in the sample.
  void merge_rows() {
    built_.sample.counts = sort_and_merge(row_columns(), rows_);
    if (built_.sample.observations() > most_observations) {
      throw Error(ErrorKind::limit, "the counts add up to more than the limit of 2^53");
    }
  }

  void type_variables() {
    const double observations = built_.sample.observations();
    RowPicker pick(rows_);
    for (const CodedColumn& column : variables_) {
      const bool is_outcome = built_.sample.variables.size() == request_.outcome;
      built_.sample.variables.push_back(
          typed_variable(column, pick(column), observations, is_outcome));
      built_.is_labelled.push_back(!column.labels().empty() ||
                                   column.type() == VariableType::categorical);
    }
  }

  void weigh_rows() {
    std::vector<double>& weights = built_.sample.weights;
    weights = built_.sample.counts;
    if (weights_) {
      for (std::size_t at = 0; at < rows_.size(); ++at) {
        weights[at] *= (*weights_)[rows_[at]];
      }
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) {
      weight /= total;
    }
  }

  /// In the order of their first rows, so that their names do not matter.
  void number_clusters(const CodedColumn& cluster) {
    std::unordered_map<double, int> numbers;
    built_.sample.clusters.reserve(rows_.size());
    for (const std::uint32_t row : rows_) {
      built_.sample.clusters.push_back(
          numbers.try_emplace(cluster[row], static_cast<int>(numbers.size())).first->second);
    }
    if (numbers.size() == 1) {
      throw Error(ErrorKind::data, "column " + in_quotes(cluster.name()) +
                                       " puts every row in one cluster; at least two are needed");
    }
  }

  const SampleRequest& request_;
  Rows rows_;
  std::vector<CodedColumn> variables_;
  std::optional<CodedColumn> counts_;
  std::optional<CodedColumn> weights_;
  std::optional<CodedColumn> cluster_;
  BuiltSample built_;
};

}  // namespace

BuiltSample build_sample(const Table& table, const SampleRequest& request) {
  return Builder(table, request).build();
}

}  // namespace acebound
