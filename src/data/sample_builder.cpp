#include "data/sample_builder.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "data/coded_column.h"
#include "data/typing.h"
#include "support/error.h"
#include "support/interval.h"
#include "support/text.h"

namespace acebound {
namespace {

constexpr double most_observations = 0x1p53;
/// Counts that were computed, as shares times a total, may miss a whole number by rounding.
constexpr double count_rounding = 1e-6;

/// Sorts `rows[first, last)` by one column and marks where its value changes.
void sort_run(const CodedColumn& column, std::size_t first, std::size_t last, Rows& rows,
              std::vector<bool>& starts, std::vector<std::pair<double, std::uint32_t>>& keys) {
  keys.clear();
  for (std::size_t at = first; at < last; ++at) {
    const double value = column[rows[at]];
    keys.emplace_back(std::isnan(value) ? infinity : value, rows[at]);
  }
  std::ranges::sort(keys, {}, [](const auto& key) { return key.first; });
  for (std::size_t at = 0; at < keys.size(); ++at) {
    rows[first + at] = keys[at].second;
    if (at > 0 && keys[at].first != keys[at - 1].first) {
      starts[first + at] = true;
    }
  }
}

/// Sorts `rows` by each column in turn, and returns where each run of equal rows starts.
std::vector<bool> sort_rows(const std::vector<const CodedColumn*>& columns, Rows& rows) {
  std::vector<bool> starts(rows.size());
  starts.front() = true;
  std::vector<std::pair<double, std::uint32_t>> keys;
  keys.reserve(rows.size());
  for (const CodedColumn* column : columns) {
    for (std::size_t first = 0, last = 1; first < rows.size(); first = last++) {
      while (last < rows.size() && !starts[last]) {
        ++last;
      }
      if (last - first > 1) {
        sort_run(*column, first, last, rows, starts, keys);
      }
    }
  }
  return starts;
}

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
    std::iota(rows_.begin(), rows_.end(), 0);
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
    weigh_rows();
    if (cluster_) {
      number_clusters(*cluster_);
    }
    const double observations = built_.sample.observations();
    for (const CodedColumn& column : variables_) {
      const bool is_outcome = built_.sample.variables.size() == request_.outcome;
      built_.sample.variables.push_back(typed_variable(column, rows_, observations, is_outcome));
      built_.is_labelled.push_back(!column.labels().empty() ||
                                   column.type() == VariableType::categorical);
    }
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

  /// The variables, then whichever of the cluster and the weights are given.
  [[nodiscard]] std::vector<const CodedColumn*> distinguishing_columns() const {
    std::vector<const CodedColumn*> columns;
    columns.reserve(variables_.size());
    for (const CodedColumn& column : variables_) {
      columns.push_back(&column);
    }
    for (const std::optional<CodedColumn>* extra : {&cluster_, &weights_}) {
      if (*extra) {
        columns.push_back(&**extra);
      }
    }
    return columns;
  }

  void handle_gaps() {
    std::vector<const CodedColumn*> columns = distinguishing_columns();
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
    const std::vector<bool> starts = sort_rows(distinguishing_columns(), rows_);
    std::vector<double>& counts = built_.sample.counts;
    counts.reserve(std::count(starts.begin(), starts.end(), true));
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      if (starts[at]) {
        rows_[counts.size()] = rows_[at];
        counts.push_back(0);
      }
      counts.back() += counts_ ? std::round((*counts_)[rows_[at]]) : 1;
    }
    rows_.resize(counts.size());
    if (built_.sample.observations() > most_observations) {
      throw Error(ErrorKind::limit, "the counts add up to more than the limit of 2^53");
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

  void number_clusters(const CodedColumn& cluster) {
    std::vector<double> names(rows_.size());
    std::ranges::transform(rows_, names.begin(), [&](std::uint32_t row) { return cluster[row]; });
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    if (names.size() == 1) {
      throw Error(ErrorKind::data, "column " + in_quotes(cluster.name()) +
                                       " puts every row in one cluster; at least two are needed");
    }
    built_.sample.clusters.reserve(rows_.size());
    for (const std::uint32_t row : rows_) {
      built_.sample.clusters.push_back(
          static_cast<int>(std::ranges::lower_bound(names, cluster[row]) - names.begin()));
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
