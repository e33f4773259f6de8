#include "report/result.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>
#include <variant>

#include "problem/build.h"
#include "report/wording.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound {
namespace {

Text unless_empty(const std::string& text) { return text.empty() ? Text() : Text(text); }

/// Shows treatment values as numbers if every one in the query is a number, and else as text.
class TreatmentCells {
 public:
  TreatmentCells(const Problem& problem, const Query& query) : problem_(&problem) {
    const auto is_word = [&](double coded) {
      return std::holds_alternative<std::string>(shown_value(problem, coded));
    };
    if (std::ranges::any_of(query.to, is_word) ||
        (query.kind != QueryKind::mean && is_word(query.from))) {
      kind_ = CellKind::text;
    }
  }

  [[nodiscard]] CellKind kind() const { return kind_; }
  [[nodiscard]] Cell none() const { return kind_ == CellKind::text ? Cell(Text()) : Cell(absent); }
  [[nodiscard]] Cell operator()(double coded) const {
    TreatmentValue value = shown_value(*problem_, coded);
    if (const double* number = std::get_if<double>(&value)) {
      return kind_ == CellKind::text ? Cell(format_number(*number)) : Cell(*number);
    }
    return std::get<std::string>(std::move(value));
  }

 private:
  const Problem* problem_;
  CellKind kind_ = CellKind::number;
};

Frame summary_frame(const Problem& problem, const Query& query, const Answer& answer,
                    const TreatmentCells& shown) {
  const std::vector<std::pair<const char*, Cell>> fields = {
      {"status", name_of(answer.status)},
      {"method", name_of(answer.method)},
      {"method_requested", name_of(problem.settings.method)},
      {"guarantee", name_of(answer.guarantee)},
      {"conclusion", conclude(problem, query, answer)},
      {"explanation", answer.explanation},
      {"formula", unless_empty(answer.formula)},
      {"query", name_of(query.kind)},
      {"treatment", problem.variable(problem.treatment).name},
      {"outcome", problem.variable(problem.outcome).name},
      {"from", query.kind == QueryKind::mean ? shown.none() : shown(query.from)},
      {"where", query.subgroup ? Text(query.subgroup->text) : Text()},
      {"level", query.level},
      {"rows", static_cast<double>(problem.input.rows_used)},
      {"rows_dropped", static_cast<double>(problem.input.rows_dropped)},
      {"observations", problem.sample->observations()},
      {"fit_statistic", answer.fit.statistic},
      {"fit_p_value", answer.fit.p_value},
      {"fit_constraint", unless_empty(answer.fit.constraint)},
  };
  Frame frame;
  std::vector<Cell> cells;
  for (const auto& [name, cell] : fields) {
    frame.columns.push_back({.name = name, .kind = static_cast<CellKind>(cell.index())});
    cells.push_back(cell);
  }
  frame.add_row(std::move(cells));
  return frame;
}

/// The last line of defence: no route's slip may reach the user as a result.
void require_ordered(const Effect& effect) {
  if (!(effect.bounds.low <= effect.bounds.high) ||
      !(effect.confidence.low <= effect.confidence.high)) {
    throw std::logic_error("a route gave crossed or undefined bounds");
  }
}

Frame effects_frame(const Answer& answer, const TreatmentCells& shown) {
  Frame frame{{{"to", shown.kind()},
               {"lower"},
               {"upper"},
               {"ci_lower"},
               {"ci_upper"},
               {"attained_lower"},
               {"attained_upper"}}};
  for (const Effect& effect : answer.effects) {
    require_ordered(effect);
    const Interval attained = effect.attained.value_or(Interval{.low = absent, .high = absent});
    frame.add_row({shown(effect.to), effect.bounds.low, effect.bounds.high, effect.confidence.low,
                   effect.confidence.high, attained.low, attained.high});
  }
  return frame;
}

/// Calls `visit` with each search's treatment value, side and report.
template <typename Visit>
void for_each_search(const Answer& answer, const Visit& visit) {
  for (const Effect& effect : answer.effects) {
    if (effect.lower_search) {
      visit(effect.to, Text("lower"), *effect.lower_search);
    }
    if (effect.upper_search) {
      visit(effect.to, Text("upper"), *effect.upper_search);
    }
  }
}

Frame searches_frame(const Answer& answer, const TreatmentCells& shown) {
  Frame frame{{{"to", shown.kind()},
               {"side", CellKind::text},
               {"uncorrected"},
               {"misfit"},
               {"gap"},
               {"steps"},
               {"converged", CellKind::flag}}};
  for_each_search(answer, [&](double to, const Text& side, const SearchReport& search) {
    frame.add_row({shown(to), side, search.uncorrected, search.misfit, search.gap,
                   static_cast<double>(search.steps), search.converged});
  });
  return frame;
}

Frame trace_frame(const Answer& answer, const TreatmentCells& shown) {
  Frame frame{{{"to", shown.kind()}, {"side", CellKind::text}, {"step"}, {"effect"}, {"misfit"}}};
  for_each_search(answer, [&](double to, const Text& side, const SearchReport& search) {
    for (const SearchStep& stage : search.trace) {
      frame.add_row({shown(to), side, static_cast<double>(stage.step), stage.effect, stage.misfit});
    }
  });
  return frame;
}

Frame variables_frame(const Problem& problem) {
  Frame frame{{{"name", CellKind::text}, {"type", CellKind::text}, {"levels"}}};
  for (const Variable& variable : problem.sample->variables) {
    frame.add_row({variable.name, name_of(variable.type),
                   variable.is_discrete() ? static_cast<double>(variable.levels.size()) : absent});
  }
  return frame;
}

Frame lines_frame(std::vector<std::string> lines, const std::vector<std::string>& more) {
  for (const std::string& line : more) {
    if (std::ranges::find(lines, line) == lines.end()) {
      lines.push_back(line);
    }
  }
  return text_frame("text", lines);
}

}  // namespace

const Frame& Result::frame(std::string_view name) const {
  const auto found = std::ranges::find(frames, name, &NamedFrame::name);
  if (found == frames.end()) {
    throw Error(ErrorKind::argument, "the result has no frame " + in_quotes(name));
  }
  return found->frame;
}

Result describe_answer(const Problem& problem, const Query& query, const Answer& answer) {
  const TreatmentCells shown(problem, query);
  Result result{.status = answer.status, .frames = {}};
  const auto add = [&](const char* name, Frame frame) {
    result.frames.push_back({.name = name, .frame = std::move(frame)});
  };
  add("summary", summary_frame(problem, query, answer, shown));
  add("effects", effects_frame(answer, shown));
  add("searches", searches_frame(answer, shown));
  add("assumptions", lines_frame(answer.assumptions, problem.input.assumptions));
  add("variables", variables_frame(problem));
  add("notes", lines_frame(answer.notes, problem.input.notes));
  add("trace", trace_frame(answer, shown));
  return result;
}

}  // namespace acebound
