#include "exact/expectation.h"

#include <algorithm>
#include <iterator>

#include "exact/limits.h"

namespace acebound::exact {
namespace {

constexpr int no_level = -1;
constexpr double negligible = 1e-12;

double reach_leaf(int event, double outcome, double reach, const Pass& pass) {
  if (pass.costs != nullptr) {
    (*pass.costs)[event] += pass.factor * reach * (outcome - pass.centre);
    return 0;
  }
  return (*pass.masses)[event] * (outcome - pass.centre);
}

}  // namespace

struct Expectation::Growth {
  const Problem* problem;
  const Layout* layout;
  Population* population;
  Block* block;
  int instrument;
  std::size_t* paths;
  std::vector<int> steps{};
  std::size_t first_affected = 0;  ///< the step before which the treatment is set
  bool draws_conditions = false;
  Values values{};
};

Expectation::Expectation(const Problem& problem, const Layout& layout, const Piece& piece,
                         int instrument, Population& population, Block* block, std::size_t& paths)
    : piece_(piece), population_(&population) {
  Growth growth{&problem, &layout, &population, block, instrument, &paths};
  const VariableSet needed = population.needed_by(piece);
  const VariableSet affected =
      subtract(layout.diagram.descendants({problem.treatment}), {problem.treatment});
  std::ranges::copy_if(layout.order, std::back_inserter(growth.steps),
                       [&](int variable) { return contains(needed, variable); });
  growth.first_affected = growth.steps.size() - intersect(needed, affected).size();
  growth.draws_conditions = piece.compliance || contains(sorted(layout.order), piece.variable) ||
                            (piece.in_subgroup && population.draws_subgroup());
  for (const Root& root : population.roots) {
    growth.values = root.values;
    const bool excluded = weight_of(root) == 0 || (contains(layout.covariates, piece.variable) &&
                                                   root.values[piece.variable] != piece.level);
    roots_.push_back(excluded ? -1 : grow(growth, 0, {}));
  }
}

/// Applies the last conditions and sets the treatment; false if the unit is not kept.
bool Expectation::intervene(Growth& growth, Event& event) const {
  const int treatment = growth.problem->treatment;
  if (piece_.in_subgroup && !growth.population->admits(growth.values)) {
    return false;
  }
  if (piece_.compliance) {
    Values values = growth.values;
    values[growth.instrument] = 0;
    const int first = growth.block->entry(treatment, values);
    values[growth.instrument] =
        static_cast<int>(growth.problem->variable(growth.instrument).levels.size()) - 1;
    const int last = growth.block->entry(treatment, values);
    const auto both = conjoin(event, {{.entry = first, .level = piece_.compliance->first},
                                      {.entry = last, .level = piece_.compliance->second}});
    if (!both) {
      return false;
    }
    event = *both;
  }
  growth.values[treatment] = piece_.treatment_level;
  return true;
}

int Expectation::grow(Growth& growth, std::size_t step, Event event) {
  if (step == growth.first_affected && !intervene(growth, event)) {
    return -1;
  }
  if (static_cast<double>(++*growth.paths) > max_paths) {
    check_size(infinity, max_paths, "paths from the covariates to the outcome");
  }
  Node node{.event = growth.block == nullptr ? 0 : growth.block->space().number(event)};
  const Problem& problem = *growth.problem;
  if (step == growth.steps.size()) {
    const Interval range = problem.limits(problem.outcome);
    const auto scaled = [&] {
      const double value = problem.variable(problem.outcome).levels[growth.values[problem.outcome]];
      return range.width() > 0 ? (value - range.low) / range.width() : 0;
    };
    node.outcome = piece_.counts_units ? 1 : scaled();
    nodes_.push_back(node);
    return static_cast<int>(nodes_.size()) - 1;
  }

  node.variable = growth.steps[step];
  node.children = static_cast<int>(problem.variable(node.variable).levels.size());
  const bool responds = growth.layout->in_block(node.variable);
  const int entry = responds ? growth.block->entry(node.variable, growth.values) : 0;
  node.responses_below = responds;
  if (!responds) {
    Conditional& table = *growth.population->tables[node.variable];
    node.setting = table.settings.number(growth.values);
    node.loses_units =
        growth.draws_conditions && step < growth.first_affected && !table.occurs(node.setting);
    if (open_share(node) > 0) {
      gaps_ = unite(gaps_, {node.variable});
    }
  }
  std::vector<int> children(node.children, -1);
  for (int level = 0; level < node.children; ++level) {
    if (node.variable != piece_.variable || level == piece_.level) {
      growth.values[node.variable] = level;
      children[level] = grow(
          growth, step + 1, responds ? *conjoin(event, {{.entry = entry, .level = level}}) : event);
      node.responses_below |= children[level] >= 0 && nodes_[children[level]].responses_below;
    }
  }
  node.first_child = static_cast<int>(links_.size());
  links_.insert(links_.end(), children.begin(), children.end());
  nodes_.push_back(node);
  return static_cast<int>(nodes_.size()) - 1;
}

double Expectation::open_share(const Node& node) const {
  if (node.setting < 0) {
    return 0;
  }
  const Conditional& table = *population_->tables[node.variable];
  return table.occurs(node.setting) ? table.share(node.setting, node.children) : 1;
}

double Expectation::share(const Node& node, int level, int chosen) const {
  if (node.setting < 0) {
    return 1;
  }
  const Conditional& table = *population_->tables[node.variable];
  return (table.occurs(node.setting) ? table.share(node.setting, level) : 0) +
         (level == chosen ? open_share(node) : 0);
}

/// The level for a node's open share; none if it has no such share, or if the worst level depends
/// on the block.
int Expectation::choose(const Node& node, const Pass& pass) const {
  if (open_share(node) == 0 || node.loses_units) {
    return no_level;
  }
  if (const auto fixed = pass.fixed->find({node.variable, node.setting});
      fixed != pass.fixed->end()) {
    return fixed->second;
  }
  int chosen = no_level;
  double least = infinity;
  for (int level = 0; level < node.children && !node.responses_below; ++level) {
    const double mean = settle(links_[node.first_child + level], pass);
    if (const double harm = pass.factor < 0 ? -mean : mean; harm < least) {
      least = harm;
      chosen = level;
    }
  }
  return chosen;
}

void Expectation::record(const Node& node, int level, const Pass& pass) {
  GapLog& log = *pass.log;
  const Gap gap{node.variable, node.setting};
  if (!contains(log.met, node.variable)) {
    log.met = unite(log.met, {node.variable});
  }
  if (node.loses_units) {
    log.lost_units = true;
  } else if (pass.factor != 0 &&
             (level == no_level || log.made.try_emplace(gap, level).first->second != level)) {
    log.conflict = log.conflict.value_or(gap);
  }
}

/// The mean outcome below a node that has no responses below it.
double Expectation::settle(int index, const Pass& pass) const {
  const Node& node = nodes_[index];
  const int chosen = choose(node, pass);
  double mean = node.outcome;
  for (int level = 0; level < node.children; ++level) {
    if (const double weight = share(node, level, chosen); weight > 0) {
      mean += weight * settle(links_[node.first_child + level], pass);
    }
  }
  return mean;
}

double Expectation::walk(int index, double reach, const Pass& pass) const {
  if (index < 0) {
    return 0;
  }
  const Node& node = nodes_[index];
  if (node.variable < 0) {
    return reach_leaf(node.event, node.outcome, reach, pass);
  }
  const int chosen = choose(node, pass);
  if (open_share(node) > 0) {
    if (pass.log != nullptr && reach * (*pass.masses)[node.event] > negligible) {
      record(node, chosen, pass);
    }
    if (chosen == no_level) {
      return reach_leaf(node.event, pass.factor < 0 ? 1 : 0, reach, pass);
    }
  }
  const bool derive = pass.gradient != nullptr && node.setting >= 0 &&
                      population_->tables[node.variable]->occurs(node.setting);
  double mean = 0;
  for (int level = 0; level < node.children; ++level) {
    const double weight = share(node, level, chosen);
    if (weight == 0 && (!derive || reach == 0)) {
      continue;
    }
    const double below = walk(links_[node.first_child + level], reach * weight, pass);
    mean += weight * below;
    if (derive) {
      double* line = &(*pass.gradient)[node.variable][node.setting * (node.children + 1)];
      line[level] += pass.factor * reach * below;
      line[node.children] += level == chosen ? pass.factor * reach * below : 0;
    }
  }
  return mean;
}

double Expectation::walk_root(int root, const Pass& pass) const {
  return walk(roots_[root], weight_of(population_->roots[root]), pass);
}

}  // namespace acebound::exact
