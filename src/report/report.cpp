#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cmath>
#include <string>
#include <vector>

#include "report/result.h"
#include "report/wording.h"
#include "support/text.h"

namespace acebound {
namespace {

constexpr std::size_t line_width = 96;
constexpr std::size_t label_width = 13;

/// Counts characters, not UTF-8 continuation bytes.
std::size_t printed_width(const std::string& text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; }));
}

/// Control characters in the user's names must not steer a terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return text;
}

/// Breaks `text` at spaces, after `label` on the first line and `indent` spaces on the others.
std::string paragraph(const std::string& label, const std::string& text, std::size_t indent) {
  std::string lines = label + std::string(indent - label.size(), ' ');
  std::string rest = printable(text);
  const std::size_t room = line_width - indent;
  for (std::size_t cut = 0;
       rest.size() > room && (cut = rest.rfind(' ', room)) != std::string::npos;) {
    lines += rest.substr(0, cut) + '\n' + std::string(indent, ' ');
    rest.erase(0, cut + 1);
  }
  return lines + rest + '\n';
}

std::string field(const std::string& label, const std::string& text) {
  return text.empty() ? "" : paragraph(label, text, label_width);
}

std::string list_field(std::string label, const Frame& frame) {
  std::string lines;
  for (const Text& text : frame.column("text").texts) {
    label.resize(label_width, ' ');
    lines += paragraph(label + "- ", *text, label_width + 2);
    label.clear();
  }
  return lines;
}

bool is_absent(const FrameColumn& column, std::size_t row) {
  return column.kind == CellKind::text ? !column.texts[row] : std::isnan(column.numbers[row]);
}

std::string shown_cell(const FrameColumn& column, std::size_t row, const Interval& span) {
  if (is_absent(column, row)) {
    return "";
  }
  if (column.kind == CellKind::text) {
    return printable(*column.texts[row]);
  }
  const double number = column.numbers[row];
  if (column.kind == CellKind::flag) {
    return number != 0 ? "yes" : "no";
  }
  return column.name == "to" ? format_number(number) : rounded(number, span);
}

/// A row's confidence interval, which sets how many digits its numbers need.
Interval span_of(const Frame& frame, std::size_t row) {
  Interval span;
  for (const FrameColumn& column : frame.columns) {
    if (column.name == "ci_lower" || column.name == "ci_upper") {
      (column.name == "ci_lower" ? span.low : span.high) = column.numbers[row];
    }
  }
  return span;
}

/// Aligns text left and numbers right, and leaves out columns that hold nothing.
std::string table(const std::string& title, const Frame& frame) {
  if (frame.rows() == 0) {
    return "";
  }
  std::vector<std::string> lines(frame.rows() + 1);
  for (const FrameColumn& column : frame.columns) {
    std::vector<std::string> cells = {column.name};
    for (std::size_t row = 0; row < frame.rows(); ++row) {
      cells.push_back(shown_cell(column, row, span_of(frame, row)));
    }
    if (std::all_of(cells.begin() + 1, cells.end(),
                    [](const auto& cell) { return cell.empty(); })) {
      continue;
    }
    const std::size_t width = printed_width(std::ranges::max(cells, {}, printed_width));
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string padding(width - printed_width(cells[line]), ' ');
      lines[line] += "  ";
      lines[line] += column.kind == CellKind::text ? cells[line] + padding : padding + cells[line];
    }
  }
  for (std::string& line : lines) {
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return '\n' + title + '\n' + boost::join(lines, "\n") + '\n';
}

std::string describe_variables(const Frame& frame) {
  std::vector<std::string> items;
  for (std::size_t row = 0; row < frame.rows(); ++row) {
    const double levels = frame.column("levels").numbers[row];
    items.push_back(*frame.column("name").texts[row] + " (" + *frame.column("type").texts[row] +
                    (std::isnan(levels) ? "" : ", " + rounded(levels) + " levels") + ")");
  }
  return boost::join(items, ", ");
}

/// The cells of a result's one-row summary.
struct Summary {
  const Frame* frame;

  [[nodiscard]] std::string text(const char* name) const {
    return frame->column(name).texts[0].value_or("");
  }
  [[nodiscard]] double number(const char* name) const { return frame->column(name).numbers[0]; }
};

std::string describe_method(const Summary& summary, Status status) {
  if (status == Status::falsified) {
    return summary.text("method");
  }
  const std::string guarantee = summary.text("guarantee");
  if (guarantee == "estimated") {
    return summary.text("method") + "; the bounds are estimated by search";
  }
  return summary.text("method") + "; the bounds are proved " +
         (guarantee == "sharp" ? "sharp" : "valid, and may be wider than the sharp ones");
}

std::string describe_fit(const Summary& summary) {
  const std::string constraint = summary.text("fit_constraint");
  if (constraint.empty() && summary.number("fit_statistic") == 0) {
    return "no constraint is under strain";
  }
  return "statistic " + rounded(summary.number("fit_statistic")) +
         ", p = " + rounded(summary.number("fit_p_value")) +
         (constraint.empty() ? "" : "; under most strain: " + constraint);
}

std::string describe_data(const Summary& summary) {
  const double rows = summary.number("rows");
  const double observations = summary.number("observations");
  const double dropped = summary.number("rows_dropped");
  return rounded(rows) + " rows" +
         (observations == rows ? ""
                               : " that stand for " + rounded(observations) + " observations") +
         (dropped == 0 ? "" : "; " + rounded(dropped) + " more were dropped");
}

/// The assumptions are too long for a column, so they follow the table.
std::string describe_baselines(Frame frame) {
  const std::vector<Text> methods = frame.column("method").texts;
  const std::vector<Text> assumptions = frame.column("assumption").texts;
  std::erase_if(frame.columns,
                [](const FrameColumn& column) { return column.name == "assumption"; });
  std::string text = table("Baselines, each right only under an assumption of its own", frame);
  for (std::size_t row = 0; row < methods.size(); ++row) {
    if (std::ranges::find(methods, methods[row]) - methods.begin() ==
        static_cast<std::ptrdiff_t>(row)) {
      text += paragraph("  - ", *methods[row] + ": " + *assumptions[row], 4);
    }
  }
  return text;
}

std::string describe_studies(const Result& result, const Summary& summary) {
  const auto closing = [&](const char* name) {
    return summary.text(name).empty() ? "" : '\n' + paragraph("", summary.text(name), 0);
  };
  return describe_baselines(result.frame("baselines")) +
         table("Sensitivity to " + printable(summary.text("sensitivity_assumption")),
               result.frame("sensitivity")) +
         table("Values at which the bounds and the interval reach no effect",
               result.frame("tipping")) +
         table("How far each covariate moves the odds of treatment", result.frame("yardsticks")) +
         closing("sensitivity_conclusion") +
         table("Bounds as each assumption is added", result.frame("ladder")) +
         closing("ladder_conclusion");
}

}  // namespace

std::string to_report(const Result& result) {
  const Summary summary{&result.frame("summary")};
  const std::string intervals = rounded(100 * summary.number("level")) + "% confidence intervals";
  const Frame& assumptions = result.frame("assumptions");
  std::string report = paragraph("", summary.text("conclusion"), 0);
  report += table("Bounds, with " + intervals, result.frame("effects")) + '\n';
  report += field("Status", summary.text("status"));
  report += field("Method", describe_method(summary, result.status));
  report += field("Route", summary.text("explanation"));
  report += field("Formula", summary.text("formula"));
  report += field("Fit test", describe_fit(summary));
  report += field("Data", describe_data(summary));
  report += field("Variables", describe_variables(result.frame("variables")));
  report += assumptions.rows() == 0 ? field("Assumptions", "none but the graph")
                                    : list_field("Assumptions", assumptions);
  report += list_field("Notes", result.frame("notes"));
  return report + table("Searches", result.frame("searches")) + describe_studies(result, summary);
}

}  // namespace acebound
