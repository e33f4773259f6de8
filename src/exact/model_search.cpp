#include "exact/model_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exact/chooser.h"
#include "exact/descent.h"
#include "exact/limits.h"
#include "inference/sampling.h"
#include "problem/answer.h"

namespace acebound::exact {
namespace {

/// The misfit of any row below which a model has the law itself, and that law but for rounding.
constexpr double exact_misfit = 2e-9;
constexpr double rounding_misfit = 1e-6;
/// An ordering of means is to give way far less than the data do.
constexpr double ordering_variance = 1e-3;
constexpr double ordering_misfit = 1e-4;
constexpr double least_improvement = 1e-6;
/// Starts that may bring nothing before a stratum is given up, by the time limit.
constexpr double least_patience = 8;
constexpr double patience_per_second = 3;
/// After this many starts, a law that no model has matched is taken to have none.
constexpr int exact_tries = 6;
constexpr int max_states = 24;
constexpr double max_joint_states = 1100;
/// Conditional means are taken about this, as the program takes them.
constexpr double centre = 0.5;

/// The states of each hidden cause. Few are quick and often enough, so later starts take more.
int states_at(int start, std::size_t causes) {
  const double most = std::pow(max_joint_states, 1 / std::max(static_cast<double>(causes), 1.0));
  return std::min({4 + (2 * (start % 12)), static_cast<int>(most), max_states});
}

bool have_same_cells(const Layout& one, const Layout& other) {
  return one.block == other.block && one.strata == other.strata &&
         std::ranges::all_of(
             one.block, [&](int member) { return one.pillows[member] == other.pillows[member]; });
}

}  // namespace

/// The search in one stratum.
struct ModelSearch::Part {
  Task task;
  std::vector<Cell> cells;                ///< their events are positions in the task's
  std::vector<std::vector<Term>> pieces;  ///< what the stratum adds to each
  std::vector<std::vector<Term>> raised;  ///< the same if each outcome were higher by 1
  double max_deviance = 0;
  std::optional<Landing> best;
  /// The task of matching the nearest law found, where no model has matched the data's own. A hard
  /// penalty on a misfit that cannot vanish would leave the objective no say.
  std::optional<Task> nearest;
  double nearest_deviance = infinity;

  void note_nearest(const Landing& landing) {
    const double distance = deviance(cells, landing.masses);
    if (distance < 0.9 * nearest_deviance) {
      nearest_deviance = distance;
      nearest = task;
      for (std::size_t row = 0; row < cells.size(); ++row) {
        const double mass = landing.masses[cells[row].event];
        nearest->rows[row].limits = cells[row].partial
                                        ? Interval{.low = std::min(mass, cells[row].target)}
                                        : Interval{.low = mass, .high = mass};
      }
    }
  }

  [[nodiscard]] std::vector<Term> terms_of(const Functional& functional) const {
    std::vector<Term> terms;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      for (const Term& term : functional.weight(piece) == 0 ? std::vector<Term>{} : pieces[piece]) {
        terms.push_back({.index = term.index, .value = functional.weight(piece) * term.value});
      }
    }
    return terms;
  }

  /// Whether a test of the landing's law against the data would let it pass.
  [[nodiscard]] bool fits(const Landing& landing) const {
    const auto holds = [&](const Row& row) {
      return weighted_sum(row.events, landing.masses) > row.limits.low - ordering_misfit;
    };
    return landing.worst_misfit < rounding_misfit ||
           (deviance(cells, landing.masses) < max_deviance &&
            std::all_of(task.rows.begin() + std::ssize(cells), task.rows.end(), holds));
  }
};

ModelSearch::ModelSearch(const Problem& problem, const Question& question, const Query& query,
                         const Program& program, Control& control)
    : problem_(&problem),
      question_(&question),
      query_(&query),
      program_(&program),
      control_(&control) {}

ModelSearch::~ModelSearch() = default;

/// The program's c-component is joined by each whose law the data leave open where it matters.
void ModelSearch::formulate() {
  if (problem_->variable(problem_->outcome).has_missing() &&
      !problem_->diagram.children(problem_->outcome).empty()) {
    return;
  }
  VariableSet anchors = sorted(program_->layout().block);
  VariableSet gaps = program_->gaps();
  do {
    anchors = unite(anchors, gaps);
    full_ = std::make_unique<Formulation>(
        *problem_, program_->data(),
        make_full_layout(*problem_, question_->demands, anchors, !question_->constraints.empty()),
        *question_, *query_, *control_);
    gaps = subtract(full_->gaps(), anchors);
  } while (!gaps.empty());
  const Layout& layout = full_->layout();
  if (!full_->block() || !full_->gaps().empty()) {
    return;
  }
  refuse_equation_forms(*problem_, sorted(layout.block));
  for (const int member : layout.block) {
    if (std::isfinite(confounding_limit(*problem_, member))) {
      if (problem_->variable(member).has_missing()) {
        return;
      }
      propensities_.try_emplace(member, full_->data(), member, layout.diagram.parents[member]);
      can_be_exact_ = !program_->was_moved();
    }
  }
  check_size(static_cast<double>(full_->block()->space().events().size() *
                                 full_->population().strata.size() * question_->pieces.size()),
             max_stratum_cells, "terms over all covariate strata");
  const bool shares_laws = have_same_cells(layout, program_->layout());
  const std::vector<Frequencies> frequencies = full_->frequencies(full_->data().sample->weights);
  std::vector<Part> parts;
  parts.reserve(frequencies.size());
  for (std::size_t stratum = 0; stratum < frequencies.size(); ++stratum) {
    parts.push_back(make_part(stratum, shares_laws ? program_->laws()[stratum].cells
                                                   : full_->block()->cells(frequencies[stratum])));
  }
  parts_ = std::move(parts);
}

/// A limit on confounding says nothing where the parents' setting never occurs.
std::map<int, Interval> ModelSearch::limited_chances(std::size_t stratum) const {
  std::map<int, Interval> chances;
  for (const auto& [member, table] : propensities_) {
    const double odds = confounding_limit(*problem_, member);
    const VariableSet& inputs = full_->block()->inputs_of(member);
    Values values = full_->population().strata[stratum].values;
    for (const int input : inputs) {
      values[input] = 0;
    }
    do {
      if (const int setting = table.settings.find(values); table.occurs(setting)) {
        chances[full_->block()->entry(member, values)] = {
            .low = shifted(table.share(setting, 1), 1 / odds),
            .high = shifted(table.share(setting, 1), odds)};
      }
    } while (next_setting(values, inputs, full_->data().sizes));
  }
  return chances;
}

ModelSearch::Part ModelSearch::make_part(std::size_t stratum,
                                         const std::vector<Cell>& cells) const {
  Part part;
  Task& task = part.task;
  task.block = &*full_->block();
  task.causes = shared_causes(full_->layout());
  check_size(std::exp2(task.causes.size()), max_joint_states, "states of the hidden causes");
  std::map<int, int> positions;
  const auto position_of = [&](int event) {
    if (positions.try_emplace(event, static_cast<int>(task.events.size())).second) {
      task.events.push_back(event);
    }
    return positions[event];
  };
  // The other cells have no mass left to take.
  for (Cell cell : cells) {
    if (cell.target > exact_misfit / 1000) {
      cell.event = position_of(cell.event);
      part.cells.push_back(cell);
      task.rows.push_back(
          {.events = {{.index = cell.event, .value = 1}},
           .limits = {.low = cell.target, .high = cell.partial ? infinity : cell.target}});
      task.variances.push_back(cell.target);
    }
  }
  check_size(static_cast<double>(part.cells.size()), max_model_cells, "cells to match");
  const Choices none;
  const auto terms_of = [&](std::size_t piece, double about, double constant) {
    std::vector<double> costs(task.block->space().events().size());
    costs.front() = constant;
    full_->walk(stratum, piece,
                {.factor = 1 / program_->shares()[piece],
                 .centre = about,
                 .fixed = &none,
                 .costs = &costs});
    std::vector<Term> terms;
    for (int event = 0; event < std::ssize(costs); ++event) {
      if (costs[event] != 0) {
        terms.push_back({.index = position_of(event), .value = costs[event]});
      }
    }
    return terms;
  };
  const double weight = full_->population().strata[stratum].weight;
  for (std::size_t piece = 0; piece < question_->pieces.size(); ++piece) {
    const double about = question_->pieces[piece].is_conditional() ? centre : 0;
    part.pieces.push_back(terms_of(piece, about, about * weight));
    part.raised.push_back(terms_of(piece, about - 1, about * weight));
  }
  for (const Constraint& constraint : question_->constraints) {
    task.rows.push_back({.events = part.terms_of(constraint.slack), .limits = {.low = 0}});
    task.variances.push_back(ordering_variance);
  }
  task.clusters = make_clusters(*task.block, task.events, limited_chances(stratum));
  part.max_deviance =
      chi_square_quantile(1 - falsification_level, static_cast<double>(part.cells.size())) /
      (full_->population().strata[stratum].weight * full_->data().sample->effective_size());
  return part;
}

/// One descent; says whether it found a clearly better model.
bool ModelSearch::improve(Part& part, const Functional& functional, int start) {
  std::vector<Term> objective = part.terms_of(functional);
  double scale = 0;
  for (const Term& term : objective) {
    scale = std::max(scale, part.task.events[term.index] == 0 ? 0 : std::abs(term.value));
  }
  for (Term& term : objective) {
    term.value /= scale > 0 ? scale : 1;
  }
  const bool has_exact = part.best && part.best->worst_misfit <= exact_misfit;
  const bool settles = part.nearest && !has_exact && (start % 2 == 1 || start > exact_tries);
  LatentModel model(settles ? *part.nearest : part.task, objective,
                    states_at(start, part.task.causes.size()));
  std::optional<Landing> landing =
      descend(model, start, has_exact || (settles && part.best) ? part.best->objective : infinity,
              program_->ledger(), *control_);
  if (landing && settles) {
    landing->worst_misfit = infinity;
  } else if (landing && landing->worst_misfit > rounding_misfit && part.fits(*landing)) {
    part.note_nearest(*landing);
  }
  const auto rank = [](const Landing& one, double margin) {
    return std::pair(one.worst_misfit > exact_misfit, one.objective + margin);
  };
  if (!landing || !part.fits(*landing) || (part.best && rank(*part.best, 0) <= rank(*landing, 0))) {
    return false;
  }
  const bool is_clear = !part.best || rank(*landing, least_improvement) < rank(*part.best, 0);
  part.best = std::move(landing);
  return is_clear;
}

std::optional<FoundModel> ModelSearch::best_model() const {
  FoundModel model{.means = std::vector<double>(question_->pieces.size()),
                   .is_exact = can_be_exact_};
  std::vector<double> raised(model.means.size());
  for (const Part& part : parts_) {
    if (!part.best) {
      return std::nullopt;
    }
    model.is_exact = model.is_exact && part.best->worst_misfit <= exact_misfit;
    for (std::size_t piece = 0; piece < raised.size(); ++piece) {
      model.means[piece] += weighted_sum(part.pieces[piece], part.best->masses);
      raised[piece] += weighted_sum(part.raised[piece], part.best->masses);
    }
  }
  // The model's share of the units that a piece keeps need not be the program's.
  for (std::size_t piece = 0; piece < raised.size(); ++piece) {
    if (question_->pieces[piece].is_conditional()) {
      const double ratio = raised[piece] - model.means[piece];
      if (ratio < rounding_misfit) {
        return std::nullopt;
      }
      model.means[piece] = centre + ((model.means[piece] - centre) / ratio);
      model.is_exact = model.is_exact && std::abs(ratio - 1) < ordering_misfit;
    }
  }
  return model;
}

std::optional<FoundModel> ModelSearch::lowest(
    const Functional& functional, const std::function<bool(const FoundModel&)>& is_enough) {
  const Ledger& ledger = program_->ledger();
  if (!ledger.is_spent() && !std::exchange(is_formulated_, true)) {
    static_cast<void>(is_possible([&] { formulate(); }));
  }
  if (parts_.empty()) {
    return std::nullopt;
  }
  for (Part& part : parts_) {
    part.best.reset();
  }
  const double patience =
      std::max(least_patience, patience_per_second * problem_->settings.time_limit);
  const double allowed = ledger.stage_left();
  std::vector<int> last_gains(parts_.size());
  std::optional<FoundModel> found;
  for (int start = 0; start < std::ranges::max(last_gains) + patience && !ledger.is_spent() &&
                      !(found && is_enough(*found));
       ++start) {
    for (std::size_t index = 0; index < parts_.size() && !ledger.is_spent(); ++index) {
      if (start < last_gains[index] + patience && improve(parts_[index], functional, start)) {
        last_gains[index] = start;
      }
      // A model needs every stratum, so a first round that is far behind is not worth finishing.
      const double done = static_cast<double>(index + 1) / static_cast<double>(parts_.size());
      if (start == 0 && 1 - (ledger.stage_left() / allowed) > (1.5 * done) + 0.05) {
        return std::nullopt;
      }
    }
    found = best_model();
  }
  return found;
}

}  // namespace acebound::exact
