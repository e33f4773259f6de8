#include "data/coded_column.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "support/error.h"
#include "support/limits.h"
#include "support/text.h"

namespace acebound {
namespace {

std::optional<double> finite_number(std::string_view label) {
  const std::optional<double> number = parse_number(trimmed(label));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// The false and the true label, either of which may be absent, if `labels` are nothing else.
std::optional<std::vector<std::string>> as_truth_pair(const std::set<std::string>& labels) {
  std::vector<std::string> pair(2);
  for (const std::string& label : labels) {
    const std::optional<bool> truth = truth_value(label);
    if (!truth) {
      return std::nullopt;
    }
    std::string& known = pair[*truth ? 1 : 0];
    if (!known.empty() && lower_case(known) != lower_case(label)) {
      return std::nullopt;
    }
    known = label;
  }
  return pair;
}

/// Whether two labels include one such as "placebo" or "yes", which settles their order.
bool has_telling_label(const std::set<std::string>& labels) {
  return labels.size() == 2 && truth_value(*labels.begin()) != truth_value(*labels.rbegin());
}

}  // namespace

/// What the rows in use hold. A word is a label that is neither a number nor a gap.
struct CodedColumn::Census {
  std::set<std::string> labels;
  std::size_t words = 0;
  std::size_t word_cells = 0;
  std::size_t first_word_row = 0;
  std::size_t number_cells = 0;  ///< those among the labels too
};

CodedColumn::CodedColumn(const Table& table, const std::string& name)
    : table_(&table), column_(&table.column(name)) {
  mark_gaps();
}

void CodedColumn::mark_gaps() {
  label_values_.resize(column_->labels.size());
  std::ranges::transform(column_->labels, label_values_.begin(), [](const std::string& label) {
    return marks_missing(trimmed(label)) ? missing_value : 0.0;
  });
}

void CodedColumn::fail(std::size_t row, const std::string& message) const {
  throw Error(ErrorKind::data, "column " + in_quotes(name()) + ", " + locate(row) + ": " + message);
}

std::string CodedColumn::label_of(double value) const {
  return labels_.empty() ? format_number(value) : labels_[static_cast<std::size_t>(value)];
}

CodedColumn::Census CodedColumn::take_census(const Rows& rows) const {
  enum class Seen : std::uint8_t { never, number, word };
  std::vector<Seen> seen(column_->labels.size(), Seen::never);
  Census census;
  for (const std::uint32_t row : rows) {
    if (std::isnan((*this)[row])) {
      continue;
    }
    const std::int32_t code = column_->codes.empty() ? -1 : column_->codes[row];
    if (code >= 0 && seen[code] == Seen::never) {
      if (column_->labels[code].contains('\0')) {
        fail(row, "the cell holds a NUL character; remove it");
      }
      census.labels.insert(column_->labels[code]);
      seen[code] = finite_number(column_->labels[code]) ? Seen::number : Seen::word;
      census.words += seen[code] == Seen::word ? 1 : 0;
      if (!holds_identifiers_ && type_ != VariableType::continuous) {
        check_level_limit(name(), census.words);
      }
    }
    if (code < 0 || seen[code] == Seen::number) {
      ++census.number_cells;
    } else if (census.word_cells++ == 0) {
      census.first_word_row = row;
    }
  }
  return census;
}

bool CodedColumn::holds_labels(const Census& census, const Rows& rows) const {
  if (census.labels.empty()) {
    return false;
  }
  if (type_ == VariableType::categorical) {
    return true;
  }
  if (census.words == 0) {
    return !type_ && column_->kind != ColumnKind::cells;
  }
  const bool is_factor = column_->kind == ColumnKind::factor;
  const std::size_t row = census.first_word_row;
  const std::string word = in_quotes(column_->labels[column_->codes[row]]);
  if (type_ == VariableType::continuous) {
    fail(row, word + " is not a finite number; correct it, or write NA for a missing value");
  }
  if (type_ && !is_factor && census.number_cells == 0 && !as_truth_pair(census.labels)) {
    fail(row, word + " has no place in an order; code the levels as numbers or as a factor");
  }
  if (is_factor || census.number_cells == 0) {
    return true;
  }
  // A few numbers among many more words are labels too.
  std::set<double> numbers;
  for (std::size_t at = 0; at < rows.size() && numbers.size() <= census.words; ++at) {
    if (!column_->numbers.empty() && !std::isnan(column_->numbers[rows[at]])) {
      numbers.insert(column_->numbers[rows[at]]);
    }
  }
  const std::size_t distinct_numbers = numbers.size() + census.labels.size() - census.words;
  if (type_ || census.word_cells <= census.number_cells || census.words <= distinct_numbers) {
    fail(row, word +
                  " is not a finite number, unlike the rest of the column; correct it, write NA "
                  "for a missing value, or declare the column categorical");
  }
  return true;
}

void CodedColumn::interpret(const Rows& rows, std::optional<VariableType> type) {
  type_ = type ? type : column_->type;
  const Census census = column_->labels.empty() ? Census() : take_census(rows);
  if (!holds_labels(census, rows)) {
    code_numbers(rows);
    return;
  }
  type_ = type_.value_or(VariableType::categorical);
  if (census.number_cells > 0 && !column_->numbers.empty()) {
    turn_numbers_into_labels();
    code_labels(take_census(rows));
  } else {
    code_labels(census);
  }
}

void CodedColumn::interpret_as_identifiers(const Rows& rows) {
  holds_identifiers_ = true;
  interpret(rows, VariableType::categorical);
}

void CodedColumn::code_numbers(const Rows& rows) {
  std::ranges::transform(column_->labels, label_values_.begin(), [](const std::string& label) {
    return finite_number(label).value_or(missing_value) + 0.0;
  });
  for (const std::uint32_t row : rows) {
    const double value = (*this)[row];
    if (std::isinf(value)) {
      fail(row, "the value is infinite; correct it, or mark it as missing");
    }
    if (std::abs(value) > limits::magnitude) {
      fail(row, format_number(value) + " is beyond the limit of " +
                    format_number(limits::magnitude) + "; use larger units");
    }
  }
}

void CodedColumn::turn_numbers_into_labels() {
  LabelCoder coder;
  for (const std::string& label : column_->labels) {
    std::ignore = coder.code(label);
  }
  std::vector<std::int32_t> codes = column_->codes;
  for (std::size_t row = 0; row < codes.size(); ++row) {
    if (!std::isnan(column_->numbers[row])) {
      codes[row] = coder.code(format_number(column_->numbers[row]));
      check_limit(codes[row], limits::labels, "distinct texts in a column");
    }
  }
  Column relabelled = factor_column(name(), std::move(codes), std::move(coder).labels());
  relabelled.kind = ColumnKind::text;
  own_column_ = std::make_shared<const Column>(std::move(relabelled));
  column_ = own_column_.get();
  mark_gaps();
}

void CodedColumn::code_labels(const Census& census) {
  const std::optional<std::vector<std::string>> truths = as_truth_pair(census.labels);
  if (truths) {
    labels_ = *truths;
  } else if (type_ == VariableType::categorical && has_telling_label(census.labels)) {
    labels_.assign(census.labels.begin(), census.labels.end());
    if (truth_value(labels_[0]) == true || truth_value(labels_[1]) == false) {
      std::swap(labels_[0], labels_[1]);
    }
  } else if (column_->kind == ColumnKind::factor && census.words > 0) {
    labels_ = column_->labels;
  } else {
    labels_.assign(census.labels.begin(), census.labels.end());
    if (census.words == 0) {
      std::ranges::stable_sort(labels_, {}, finite_number);
    }
  }
  std::map<std::string_view, std::size_t> positions;
  for (std::size_t position = 0; position < labels_.size(); ++position) {
    positions.emplace(labels_[position], position);
  }
  for (std::size_t code = 0; code < label_values_.size(); ++code) {
    const std::string& label = column_->labels[code];
    if (census.labels.contains(label)) {
      label_values_[code] = truths ? static_cast<double>(truth_value(label) == true)
                                   : static_cast<double>(positions.at(label));
    }
  }
}

void CodedColumn::indicate(const Rows& rows, const std::string& level) {
  std::set<double> values;
  for (const std::uint32_t row : rows) {
    if (!std::isnan((*this)[row]) && values.size() <= limits::levels) {
      values.insert((*this)[row]);
    }
  }
  check_level_limit(name(), values.size());
  std::vector<std::string> levels(values.size());
  std::ranges::transform(values, levels.begin(), [&](double value) { return label_of(value); });
  const std::optional<std::size_t> found = find_label(levels, level);
  if (!found) {
    throw Error(ErrorKind::data, "the level " + in_quotes(level) + " never occurs in " +
                                     in_quotes(name()) + ", which has " + join_quoted(levels));
  }
  indicated_ = *std::next(values.begin(), static_cast<std::ptrdiff_t>(*found));
  labels_ = {levels.size() == 2 ? levels[1 - *found] : "not " + levels[*found], levels[*found]};
  type_ = VariableType::categorical;
}

void fail_on_levels(ErrorKind kind, const std::string& name, const std::string& excess) {
  throw Error(kind, in_quotes(name) + " has " + excess +
                        "; an identifier does not belong in the graph, and a measurement should be "
                        "numeric and continuous");
}

void check_level_limit(const std::string& name, std::size_t levels) {
  if (levels > limits::levels) {
    fail_on_levels(ErrorKind::limit, name,
                   "more than the limit of " + counted(limits::levels, "level"));
  }
}

std::optional<std::size_t> find_label(const std::vector<std::string>& labels,
                                      const std::string& typed) {
  const auto only = [&](const auto& meaning) -> std::optional<std::size_t> {
    const auto wanted = meaning(typed);
    if (!wanted || std::ranges::count(labels, wanted, meaning) != 1) {
      return std::nullopt;
    }
    return std::ranges::find(labels, wanted, meaning) - labels.begin();
  };
  const auto same_text = [](std::string_view label) { return std::optional(trimmed(label)); };
  const auto same_letters = [](std::string_view label) { return std::optional(lower_case(label)); };
  const auto same_number = [&](std::string_view label) {
    const std::optional<bool> truth = labels.size() <= 2 ? truth_value(label) : std::nullopt;
    return truth ? std::optional(*truth ? 1.0 : 0.0) : finite_number(label);
  };
  if (const auto found = only(same_text)) {
    return found;
  }
  const auto found = only(same_letters);
  return found ? found : only(same_number);
}

}  // namespace acebound
