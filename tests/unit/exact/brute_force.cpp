#include "unit/exact/brute_force.h"

#include <array>
#include <set>
#include <stdexcept>

namespace acebound::testing {
namespace {

constexpr std::size_t max_types = 1100;
constexpr double slack = 1e-10;

/// The unit's responses, with those of other variables blanked.
std::vector<Levels> part(const Unit& unit, const VariableSet& variables) {
  std::vector<Levels> responses(unit.responses.size());
  for (const int variable : variables) {
    responses[variable] = unit.responses[variable];
  }
  return responses;
}

bool obeys(const DiscreteModel& model, const Unit& type, const Assumptions& assumptions,
           int child) {
  return std::ranges::all_of(model.diagram.parents[child], [&](int parent) {
    const Interval slope = assumptions.slope(parent, child).within({.low = -9, .high = 9});
    Levels limited = type.responses[child];
    limit_steps(model, parent, child, static_cast<int>(slope.low), static_cast<int>(slope.high),
                limited);
    return limited == type.responses[child];
  });
}

}  // namespace

BruteForce::BruteForce(const DiscreteModel& model)
    : model_(&model),
      members_(model.diagram.component(model.treatment, model.diagram.variables())) {
  for (const Unit& unit : model.units) {
    others_[part(unit, subtract(model.diagram.variables(), members_))] += unit.weight;
  }
}

std::optional<BruteForce> BruteForce::make(const DiscreteModel& model, const Law& law,
                                           const std::vector<Assumption>& assumptions) {
  BruteForce program(model);
  std::vector<VariableSet> causes = model.diagram.hidden_causes;
  std::erase_if(causes, [&](const auto& cause) { return !contains(program.members_, cause[0]); });
  if (causes.size() > 2 || !program.list_types(assumptions)) {
    return std::nullopt;
  }
  program.columns_.resize(program.types_.size());
  program.add_row({.low = 1, .high = 1}, [](const Unit&) { return 1.0; });
  program.add_law(law);
  if (causes.size() == 2) {
    program.add_independence(subtract(causes[0], causes[1]), subtract(causes[1], causes[0]));
  }
  for (const Assumption& assumption : assumptions) {
    if (assumption.kind == AssumptionKind::confounding) {
      if (assumption.variable != model.treatment) {
        return std::nullopt;
      }
      program.add_confounding(assumption.number);
    } else if (assumption.parent < 0) {
      program.add_ordering(assumption.variable, assumption.number);
    }
  }
  return program;
}

bool BruteForce::list_types(const std::vector<Assumption>& assumptions) {
  types_ = {{.responses = std::vector<Levels>(model_->sizes.size())}};
  for (const int member : members_) {
    for (int setting = 0; setting < model_->settings(member); ++setting) {
      std::vector<Unit> longer;
      for (const Unit& type : types_) {
        for (int level = 0; level < model_->sizes[member]; ++level) {
          longer.push_back(type);
          longer.back().responses[member].push_back(level);
        }
      }
      types_ = std::move(longer);
      if (types_.size() > max_types) {
        return false;
      }
    }
    std::erase_if(types_,
                  [&](const Unit& type) { return !obeys(*model_, type, {assumptions}, member); });
  }
  return true;
}

std::vector<Unit> BruteForce::units_of(const Unit& type) const {
  std::vector<Unit> units;
  for (const auto& [responses, weight] : others_) {
    units.push_back({.weight = weight, .responses = responses});
    for (const int member : members_) {
      units.back().responses[member] = type.responses[member];
    }
  }
  return units;
}

template <typename Coefficient>
void BruteForce::add_row(Interval limits, const Coefficient& coefficient) {
  for (std::size_t type = 0; type < types_.size(); ++type) {
    if (const double value = coefficient(types_[type]); std::abs(value) > 1e-14) {
      columns_[type].entries.push_back({.index = static_cast<int>(rows_.size()), .value = value});
    }
  }
  rows_.push_back({.low = limits.low - slack, .high = limits.high + slack});
}

/// Each cell has at least its observed share, with the outcome and without it.
void BruteForce::add_law(const Law& law) {
  const auto add_to = [&](Law& shares, Levels levels, double share) {
    if (levels[model_->outcome] >= 0) {
      shares[levels] += share;
    }
    levels[model_->outcome] = -1;
    shares[levels] += share;
  };
  Law floors;
  for (const auto& [levels, share] : law) {
    add_to(floors, levels, share);
  }
  std::vector<Law> laws(types_.size());
  for (std::size_t type = 0; type < types_.size(); ++type) {
    for (const Unit& unit : units_of(types_[type])) {
      add_to(laws[type], model_->run(unit), unit.weight);
    }
  }
  for (const auto& floor : floors) {
    add_row({.low = floor.second},
            [&](const Unit& type) { return laws[&type - types_.data()][floor.first]; });
  }
}

/// Fixes one side's law at the truth, which loses nothing if that side is a variable with no
/// parent.
void BruteForce::add_independence(const VariableSet& left, const VariableSet& right) {
  const auto is_root = [&](const VariableSet& side) {
    return side.size() == 1 && model_->diagram.parents[side[0]].empty();
  };
  const VariableSet& fixed = is_root(right) ? right : left;
  const VariableSet& free = is_root(right) ? left : right;
  complete_ = is_root(fixed);
  std::map<std::vector<Levels>, double> shares;
  std::set<std::vector<Levels>> frees;
  for (const Unit& type : types_) {
    shares[part(type, fixed)] = 0;
    frees.insert(part(type, free));
  }
  for (const Unit& unit : model_->units) {
    shares[part(unit, fixed)] += unit.weight;
  }
  for (const auto& share : shares) {
    for (const auto& other : frees) {
      add_row({.low = 0, .high = 0}, [&](const Unit& type) {
        return part(type, free) == other ? (part(type, fixed) == share.first ? 1 : 0) - share.second
                                         : 0;
      });
    }
  }
}

void BruteForce::add_ordering(int variable, double sign) {
  std::vector<double> shares(model_->sizes[variable]);
  for (const auto& [levels, share] : model_->law()) {
    shares[levels[variable]] += share;
  }
  for (int treatment = 0; treatment < model_->sizes[model_->treatment]; ++treatment) {
    for (int level = 1; level < std::ssize(shares); ++level) {
      add_row({.low = 0}, [&](const Unit& type) {
        double rise = 0;
        for (const Unit& unit : units_of(type)) {
          const int own = model_->run(unit)[variable];
          const int side = (own == level ? 1 : 0) - (own == level - 1 ? 1 : 0);
          rise += side * unit.weight * model_->outcome_under(unit, treatment) / shares[own];
        }
        return sign * rise;
      });
    }
  }
}

void BruteForce::add_confounding(double odds) {
  const int treatment = model_->treatment;
  const VariableSet rest = subtract(members_, {treatment});
  complete_ = complete_ && intersect(rest, model_->diagram.ancestors({treatment})).empty();
  std::set<std::vector<Levels>> rests;
  for (const Unit& type : types_) {
    rests.insert(part(type, rest));
  }
  std::vector<std::array<double, 2>> counts(model_->settings(treatment));
  for (const auto& [levels, share] : model_->law()) {
    counts[model_->setting(treatment, levels)][levels[treatment]] += share;
  }
  for (std::size_t setting = 0; setting < counts.size(); ++setting) {
    for (const auto& other : rests) {
      for (const int level : {0, 1}) {
        const double own = counts[setting][level];
        const double most = odds * own / ((odds * own) + counts[setting][1 - level]);
        add_row({.low = 0}, [&](const Unit& type) {
          const bool takes = type.responses[treatment][setting] == level;
          return part(type, rest) == other ? most - (takes ? 1 : 0) : 0;
        });
      }
    }
  }
}

double BruteForce::least_excess(const ModelQuery& query, double sign, double quotient) const {
  std::vector<exact::LpColumn> columns = columns_;
  for (std::size_t type = 0; type < types_.size(); ++type) {
    for (const Unit& unit : units_of(types_[type])) {
      const auto [top, bottom] = query_terms(*model_, unit, query);
      columns[type].cost += sign * unit.weight * (top - (quotient * bottom));
    }
  }
  exact::LinearProgram program;
  program.load(rows_, columns);
  if (!program.solve()) {
    throw std::logic_error("the true model does not fit its own law");
  }
  return program.objective();
}

}  // namespace acebound::testing
