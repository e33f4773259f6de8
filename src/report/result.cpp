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

constexpr Interval no_interval{.low = absent, .high = absent};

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
                    const Studies& studies, const TreatmentCells& shown) {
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
      {"sensitivity_assumption", unless_empty(studies.sensitivity.assumption)},
      {"sensitivity_conclusion", unless_empty(studies.sensitivity.conclusion)},
      {"ladder_conclusion", unless_empty(studies.ladder.conclusion)},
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
    const Interval attained = effect.attained.value_or(no_interval);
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

Frame baselines_frame(const std::vector<Baseline>& baselines, const TreatmentCells& shown) {
  Frame frame{{{"method", CellKind::text},
               {"to", shown.kind()},
               {"estimate"},
               {"ci_lower"},
               {"ci_upper"},
               {"assumption", CellKind::text}}};
  for (const Baseline& baseline : baselines) {
    frame.add_row({baseline.method, shown(baseline.to), baseline.estimate, baseline.confidence.low,
                   baseline.confidence.high, baseline.assumption});
  }
  return frame;
}

/// A frame for a series of answers, whose rows start with the `keys` that tell the answers apart.
Frame series_frame(std::vector<FrameColumn> keys, const TreatmentCells& shown) {
  keys.insert(keys.end(), {{"to", shown.kind()},
                           {"status", CellKind::text},
                           {"lower"},
                           {"upper"},
                           {"ci_lower"},
                           {"ci_upper"}});
  return {std::move(keys)};
}

/// Adds a row for each treatment value, with no bounds where the answer is falsified.
void add_to_series(Frame& frame, const std::vector<Cell>& keys, const Answer& answer,
                   const Query& query, const TreatmentCells& shown) {
  for (std::size_t index = 0; index < query.to.size(); ++index) {
    Interval bounds = no_interval;
    Interval confidence = no_interval;
    if (index < answer.effects.size()) {
      require_ordered(answer.effects[index]);
      bounds = answer.effects[index].bounds;
      confidence = answer.effects[index].confidence;
    }
    std::vector<Cell> cells = keys;
    cells.insert(cells.end(), {shown(query.to[index]), name_of(answer.status), bounds.low,
                               bounds.high, confidence.low, confidence.high});
    frame.add_row(std::move(cells));
  }
}

Frame sensitivity_frame(const SensitivityCurve& curve, const Query& query,
                        const TreatmentCells& shown) {
  Frame frame = series_frame({{"value"}}, shown);
  for (const SensitivityPoint& point : curve.points) {
    add_to_series(frame, {point.value}, point.answer, query, shown);
  }
  return frame;
}

Frame tipping_frame(const SensitivityCurve& curve, const TreatmentCells& shown) {
  Frame frame{{{"to", shown.kind()}, {"bounds"}, {"interval"}}};
  for (const TippingPoint& point : curve.tipping) {
    frame.add_row(
        {shown(point.to), point.bounds.value_or(absent), point.confidence.value_or(absent)});
  }
  return frame;
}

Frame yardsticks_frame(const SensitivityCurve& curve) {
  Frame frame{{{"covariate", CellKind::text}, {"factor"}}};
  for (const Yardstick& yardstick : curve.yardsticks) {
    frame.add_row({yardstick.covariate, yardstick.factor});
  }
  return frame;
}

Frame ladder_frame(const Ladder& ladder, const Query& query, const TreatmentCells& shown) {
  Frame frame = series_frame({{"step"}, {"assumption", CellKind::text}}, shown);
  double step = 0;
  for (const Rung& rung : ladder.rungs) {
    add_to_series(frame, {step++, unless_empty(rung.added)}, rung.answer, query, shown);
  }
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
    add_once(lines, line);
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

Result describe_answer(const Problem& problem, const Query& query, const Answer& answer,
                       const Studies& studies) {
  const TreatmentCells shown(problem, query);
  Result result{.status = answer.status, .frames = {}};
  const auto add = [&](const char* name, Frame frame) {
    result.frames.push_back({.name = name, .frame = std::move(frame)});
  };
  add("summary", summary_frame(problem, query, answer, studies, shown));
  add("effects", effects_frame(answer, shown));
  add("searches", searches_frame(answer, shown));
  add("assumptions", lines_frame(answer.assumptions, problem.input.assumptions));
  add("variables", variables_frame(problem));
  add("notes", lines_frame(answer.notes, problem.input.notes));
  add("baselines", baselines_frame(studies.baselines, shown));
  add("sensitivity", sensitivity_frame(studies.sensitivity, query, shown));
  add("tipping", tipping_frame(studies.sensitivity, shown));
  add("yardsticks", yardsticks_frame(studies.sensitivity));
  add("ladder", ladder_frame(studies.ladder, query, shown));
  add("trace", trace_frame(answer, shown));
  return result;
}

}  // namespace acebound
