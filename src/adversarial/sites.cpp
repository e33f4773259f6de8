// Which values of each equation the generator chooses, and where it tries them.

#include <algorithm>
#include <cmath>

#include "adversarial/generator.h"
#include "adversarial/mechanism.h"

namespace acebound::adversarial {
namespace {

constexpr int tied_outcome_gaps = 12;
/// An ordinal response with more levels is read at knots, like a continuous one.
constexpr std::size_t max_read_levels = 12;

constexpr int node_choices = 10;
/// An equation has further nodes on its polynomial only while its candidates stay below this.
constexpr double max_vertices = 600;
/// Beyond this many, even the queried values are not held to a polynomial.
constexpr double most_vertices = 2e4;

std::vector<double> response_knots(const Spread& spread, const Interval& reach, int count) {
  // The limits replace the observed ends, unless that would stretch the end pieces far.
  std::vector<double> knots = spread.knots(std::max(count, 2));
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
std::vector<double> mediator_grid(const Spread& spread, std::vector<double> grid, bool is_tied,
                                  double growth) {
  const int half = static_cast<int>(growth * mediator_grid_size / (is_tied ? 2 : 1));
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

/// Of `choices`, the value furthest from all of `nodes`; none if it is one of them.
std::optional<double> furthest(const std::vector<double>& choices,
                               const std::vector<double>& nodes) {
  const auto distance = [&](double choice) {
    double least = infinity;
    for (const double node : nodes) {
      least = std::min(least, std::abs(choice - node));
    }
    return least;
  };
  const double best = std::ranges::max(choices, {}, distance);
  return distance(best) > 0 ? std::optional(best) : std::nullopt;
}

}  // namespace

bool reads_each_level(const Variable& variable) {
  return variable.type == VariableType::categorical ||
         (variable.is_discrete() && variable.levels.size() <= max_read_levels);
}

Site Generator::first_site(std::size_t equation_index, int knots) const {
  const Problem& problem = model_->problem();
  const Equation& equation = model_->blueprint().equations[equation_index];
  const Variable& column = problem.variable(equation.variable);
  Site site;
  site.equation = equation_index;
  site.variable = equation.variable;
  site.is_coupled = equation.role == Role::coupled;
  if (site.is_coupled) {
    site.knots = model_->mechanism(equation_index)->offsets;
  } else {
    site.knots = reads_each_level(column) ? column.levels
                                          : response_knots(model_->spread(site.variable),
                                                           model_->reach(site.variable), knots);
  }
  site.grid = column.is_discrete() ? column.levels : site.knots;
  if (!column.is_discrete() && !site.is_coupled) {
    // The outcome's score is linear between knots, so its extremes lie on them or on corners. Read
    // jointly, it can also bend along a slope limit that ties two sites together.
    const bool is_tied = has_slope_limit(model_->blueprint(), equation);
    if (equation.variable != problem.outcome) {
      site.grid =
          mediator_grid(model_->spread(equation.variable), site.knots, is_tied, model_->growth());
    } else if (is_tied && is_joint_) {
      const int gaps = static_cast<int>(site.knots.size()) - 1;
      site.grid = subdivide(site.knots, (tied_outcome_gaps + gaps - 1) / gaps);
    }
  }
  return site;
}

std::vector<double> Generator::queried_values() const {
  std::vector<double> values = {objective_->to};
  if (objective_->from && *objective_->from != objective_->to) {
    values.push_back(*objective_->from);
  }
  return values;
}

/// A critic learns more of a polynomial from nodes across the data, besides the queried ones.
std::optional<Curves> Generator::choose_curves(const Site& site, bool has_critic) const {
  const Problem& problem = model_->problem();
  const Equation& equation = model_->blueprint().equations[site.equation];
  const Variable& treatment = problem.variable(problem.treatment);
  const bool is_table = equation.tabulated && problem.variable(site.variable).is_discrete();
  Curves curves{.degree = equation.degree,
                .nodes = is_table ? treatment.levels : queried_values(),
                .reach = model_->reach(site.variable),
                .slope = model_->blueprint().slope(problem.treatment, site.variable),
                .is_discrete = problem.variable(site.variable).is_discrete()};
  if (equation.degree == 0 ||
      (treatment.is_discrete() && std::ssize(treatment.levels) <= equation.degree + 1)) {
    return std::nullopt;
  }
  std::vector<double> choices = treatment.levels;
  for (int step = 0; !treatment.is_discrete() && step < node_choices; ++step) {
    choices.push_back(model_->spread(problem.treatment).quantile((step + 0.5) / node_choices));
  }
  // A curve that may spike at the observed point can hide from any nodes between levels.
  const bool can_hide =
      equation.degree > 1 && !treatment.is_discrete() && !curves.slope.is_finite();
  for (int added = 0; has_critic && !site.is_coupled && !can_hide && added < equation.degree + 2;
       ++added) {
    const std::optional<double> node = furthest(choices, curves.nodes);
    Curves larger = curves;
    larger.nodes.push_back(node.value_or(0));
    if (!node || larger.count(site.grid.size()) > max_vertices) {
      break;
    }
    curves = std::move(larger);
  }
  // Any values at fewer nodes lie on some polynomial through the observed point.
  if (std::ssize(curves.nodes) <= equation.degree ||
      curves.count(site.grid.size()) > most_vertices) {
    return std::nullopt;
  }
  return curves;
}

void Generator::add_sites(std::size_t equation_index, int knots) {
  const Problem& problem = model_->problem();
  const Equation& equation = model_->blueprint().equations[equation_index];
  Site site = first_site(equation_index, knots);
  const auto add = [&](std::vector<double> setting, std::optional<double> treatment) {
    site.setting = std::move(setting);
    site.treatment = treatment;
    site.rulers.clear();
    for (const Guide& guide : model_->guides()) {
      if (knots > 0 && guide.variable() == site.variable &&
          (!guide.treatment || guide.treatment == treatment)) {
        site.rulers.push_back(
            {.guide = &guide, .knots = response_knots(guide.residuals, guide.reach, knots)});
      }
    }
    sites_.push_back(site);
  };
  if (std::optional<Curves> curves = choose_curves(site, knots > 0)) {
    for (const double node : curves->nodes) {
      add({node}, node);
    }
    curves_.emplace(equation_index, std::move(*curves));
  } else if (equation.tabulated) {
    const auto place =
        std::ranges::find(equation.inputs, problem.treatment) - equation.inputs.begin();
    for (const std::vector<double>& setting : all_settings(problem, equation.inputs)) {
      add(setting, place < std::ssize(setting) ? std::optional(setting[place]) : std::nullopt);
    }
  } else {
    add({}, objective_->to);
    if (objective_->from) {
      site.world = 1;
      add({}, objective_->from);
    }
  }
  has_tied_mediator_ =
      has_tied_mediator_ || (site.variable != problem.outcome && !site.is_coupled &&
                             !problem.variable(site.variable).is_discrete() &&
                             has_slope_limit(model_->blueprint(), equation));
}

}  // namespace acebound::adversarial
