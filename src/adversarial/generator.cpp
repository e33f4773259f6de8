#include "adversarial/generator.h"

#include <algorithm>
#include <cmath>

#include "adversarial/forward.h"
#include "adversarial/mechanism.h"

namespace acebound::adversarial {
namespace {

/// Numbers held at once in the widest tensor of a batch.
constexpr double batch_cells = 4e5;
constexpr int tied_outcome_gaps = 12;
/// An ordinal response with more levels is read at knots, like a continuous one.
constexpr std::size_t max_read_levels = 12;

std::vector<double> response_knots(const Model& model, int variable, int count) {
  const Variable& column = model.problem().variable(variable);
  if (reads_each_level(column)) {
    return column.levels;
  }
  // The limits replace the observed ends, unless that would stretch the end pieces far.
  std::vector<double> knots = model.spread(variable).knots(std::max(count, 2));
  const Interval reach = model.reach(variable);
  const double near = count <= 2 ? infinity : (knots.back() - knots.front()) / count;
  std::erase_if(knots, [&, low = knots.front(), high = knots.back()](double knot) {
    return (knot == low && low - reach.low <= near) || (knot == high && reach.high - high <= near);
  });
  knots.insert(knots.begin(), reach.low);
  knots.push_back(reach.high);
  return knots;
}

/// Evenly in mass and across the range, as the outcome's regression places its own knots. Sites
/// that are not tied are evaluated apart, so they can afford twice the points.
std::vector<double> mediator_grid(const Spread& spread, std::vector<double> grid, bool is_tied) {
  const int half = is_tied ? mediator_grid_size / 2 : mediator_grid_size;
  std::ranges::copy(spread.knots(half), std::back_inserter(grid));
  for (int point = 0; point < half; ++point) {
    grid.push_back(spread.quantile((point + 0.5) / half));
  }
  return spread.with_atoms(std::move(grid));
}

std::vector<std::vector<double>> all_settings(const Problem& problem, const VariableSet& inputs) {
  std::vector<std::vector<double>> settings(1);
  for (const int input : inputs) {
    std::vector<std::vector<double>> longer;
    for (const std::vector<double>& setting : settings) {
      for (const double level : problem.variable(input).levels) {
        longer.push_back(setting);
        longer.back().push_back(level);
      }
    }
    settings = std::move(longer);
  }
  return settings;
}

template <typename Matrix>
void append_rows(Matrix& whole, const Matrix& part, Eigen::Index used) {
  if (used + part.rows() > whole.rows()) {
    whole.conservativeResize(2 * (used + part.rows()), part.cols());
  }
  whole.middleRows(used, part.rows()) = part;
}

}  // namespace

bool reads_each_level(const Variable& variable) {
  return variable.type == VariableType::categorical ||
         (variable.is_discrete() && variable.levels.size() <= max_read_levels);
}

Generator::Generator(const Model& model, const Objective& objective, int knots)
    : model_(&model), objective_(&objective) {
  for (std::size_t index = 0; index < model.blueprint().equations.size(); ++index) {
    if (model.blueprint().equations[index].is_searched()) {
      add_sites(index, knots);
    }
  }
}

void Generator::add_sites(std::size_t equation_index, int knots) {
  const Problem& problem = model_->problem();
  const Equation& equation = model_->blueprint().equations[equation_index];
  const Variable& column = problem.variable(equation.variable);
  Site site;
  site.equation = equation_index;
  site.variable = equation.variable;
  site.is_coupled = equation.role == Role::coupled;
  site.knots = site.is_coupled ? model_->mechanism(equation_index)->offsets
                               : response_knots(*model_, equation.variable, knots);
  site.grid = column.is_discrete() ? column.levels : site.knots;
  if (!column.is_discrete() && !site.is_coupled) {
    // The outcome's payoff is linear between knots, so its extremes lie on them, unless a slope
    // limit ties two sites together.
    const bool is_tied = std::ranges::any_of(equation.inputs, [&](int input) {
      return !model_->blueprint().slope(input, equation.variable).is_whole_line();
    });
    if (equation.variable != problem.outcome) {
      site.grid = mediator_grid(model_->spread(equation.variable), site.knots, is_tied);
      has_tied_mediator_ = has_tied_mediator_ || is_tied;
    } else if (is_tied && knots > 0) {
      const int gaps = static_cast<int>(site.knots.size()) - 1;
      site.grid = subdivide(site.knots, (tied_outcome_gaps + gaps - 1) / gaps);
    }
  }
  if (equation.tabulated) {
    for (std::vector<double>& setting : all_settings(problem, equation.inputs)) {
      site.setting = std::move(setting);
      sites_.push_back(site);
    }
    return;
  }
  for (site.world = 0; site.world < (objective_->from ? 2U : 1U); ++site.world) {
    sites_.push_back(site);
  }
}

double Generator::candidate_count() const {
  double count = 1;
  for (const Site& site : sites_) {
    count *= static_cast<double>(site.grid.size());
  }
  return count;
}

std::size_t Generator::batch_size() const {
  double draws = 1;
  double width = 1;
  for (std::size_t index = 0; index < model_->blueprint().equations.size(); ++index) {
    if (const Mechanism* mechanism = model_->mechanism(index)) {
      width = std::max(width, mechanism->uncertain().network().width());
      if (model_->blueprint().equations[index].role == Role::frozen) {
        draws *= static_cast<double>(std::max<std::size_t>(mechanism->offsets.size(), 1));
      }
    }
  }
  const double evaluated =
      has_tied_mediator_ ? candidate_count() / 4 : std::sqrt(candidate_count());
  const double cells = draws * std::max(candidate_count(), evaluated * width);
  return static_cast<std::size_t>(std::clamp(batch_cells / cells, 4.0, 16384.0));
}

Units Generator::propose(std::span<const int> rows, PullBack* pull_back) const {
  return run_forward(*this, rows, nullptr, pull_back);
}

Units Generator::draw(std::span<const int> rows, const Eigen::MatrixXd& uniforms) const {
  return run_forward(*this, rows, &uniforms, nullptr);
}

Units Generator::propose_all(std::span<const int> rows, Control& control) const {
  Units all;
  all.first = {0};
  const auto for_each_vector = [&](const Units& part, const auto& action) {
    for (std::size_t side = 0; side < sides.size(); ++side) {
      action(all.outcome_to[side], part.outcome_to[side]);
      action(all.outcome_from[side], part.outcome_from[side]);
      action(all.payoff[side], part.payoff[side]);
    }
    action(all.responses, part.responses);
  };
  for (std::size_t done = 0; done < rows.size(); done += batch_size()) {
    control.checkpoint();
    const Units part = propose(rows.subspan(done, std::min(batch_size(), rows.size() - done)));
    const int used = all.first.back();
    for_each_vector(part, [&](auto& whole, const auto& more) { append_rows(whole, more, used); });
    append_rows(all.laws, part.laws, all.anchors());
    for (const int first : std::span(part.first).subspan(1)) {
      all.first.push_back(used + first);
    }
  }
  for_each_vector(all, [&](auto& whole, const auto&) {
    whole.conservativeResize(all.first.back(), whole.cols());
  });
  all.laws.conservativeResize(all.anchors(), all.laws.cols());
  return all;
}

}  // namespace acebound::adversarial
