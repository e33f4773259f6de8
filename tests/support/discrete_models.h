#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "problem/problem.h"
#include "problem/query.h"

/// Random discrete causal models, with their exact laws and true effects.
namespace acebound::testing {

/// A level for each variable. In a law, -1 is a missing outcome.
using Levels = std::vector<int>;
using Law = std::map<Levels, double>;

/// One setting of all hidden causes and noises.
struct Unit {
  double weight = 1;
  int hidden = 0;                           ///< numbers the setting of the hidden causes
  std::vector<std::vector<int>> responses;  ///< by variable and by setting of its parents
};

struct DiscreteModel {
  Diagram diagram;
  std::vector<int> sizes;  ///< a variable's values are 0 to its size less 1
  int treatment = 0;
  int outcome = 0;
  std::vector<Unit> units;

  [[nodiscard]] int settings(int variable) const {
    int count = 1;
    for (const int parent : diagram.parents[variable]) {
      count *= sizes[parent];
    }
    return count;
  }

  [[nodiscard]] int setting(int variable, const Levels& levels) const {
    int index = 0;
    for (const int parent : diagram.parents[variable]) {
      index = (index * sizes[parent]) + levels[parent];
    }
    return index;
  }

  /// The unit's values, with one variable set to `level` if it is given.
  [[nodiscard]] Levels run(const Unit& unit, int set = -1, int level = 0) const {
    Levels levels(sizes.size());
    for (int variable = 0; variable < diagram.size(); ++variable) {
      levels[variable] =
          variable == set ? level : unit.responses[variable][setting(variable, levels)];
    }
    return levels;
  }

  [[nodiscard]] double outcome_under(const Unit& unit, double level) const {
    return run(unit, treatment, static_cast<int>(level))[outcome];
  }

  [[nodiscard]] Law law() const {
    Law found;
    for (const Unit& unit : units) {
      found[run(unit)] += unit.weight;
    }
    return found;
  }

  [[nodiscard]] std::string describe() const {
    std::string text;
    for (int child = 0; child < diagram.size(); ++child) {
      text += diagram.names[child] + "[" + std::to_string(sizes[child]) + "] <- {" +
              diagram.list(diagram.parents[child]) + "}; ";
    }
    for (const VariableSet& cause : diagram.hidden_causes) {
      text += "hidden {" + diagram.list(cause) + "}; ";
    }
    return text + diagram.names[treatment] + " on " + diagram.names[outcome];
  }
};

/// A query with a single `to`, in the model's own terms.
struct ModelQuery {
  QueryKind kind = QueryKind::ace;
  int from = 0;
  int to = 1;
  int subgroup = -1;    ///< keeps the units in which this variable is 0
  int instrument = -1;  ///< for `late`; the treatment rises with it
};

/// What one unit adds to the query's numerator and denominator.
inline std::pair<double, double> query_terms(const DiscreteModel& model, const Unit& unit,
                                             const ModelQuery& query) {
  const Levels natural = model.run(unit);
  const auto takes = [&](int instrument_level) {
    return model.run(unit, query.instrument, instrument_level)[model.treatment];
  };
  if ((query.subgroup >= 0 && natural[query.subgroup] != 0) ||
      (query.kind == QueryKind::att && natural[model.treatment] != query.to) ||
      (query.kind == QueryKind::late &&
       (takes(0) != std::min(query.from, query.to) ||
        takes(model.sizes[query.instrument] - 1) != std::max(query.from, query.to)))) {
    return {0, 0};
  }
  const double after = model.outcome_under(unit, query.to);
  const double before = model.outcome_under(unit, query.from);
  if (query.kind == QueryKind::ratio) {
    return {after, before};
  }
  return {query.kind == QueryKind::mean ? after : after - before, 1};
}

/// Nothing if the denominator is 0.
inline std::optional<double> true_effect(const DiscreteModel& model, const ModelQuery& query) {
  double numerator = 0;
  double denominator = 0;
  for (const Unit& unit : model.units) {
    const auto [top, bottom] = query_terms(model, unit, query);
    numerator += unit.weight * top;
    denominator += unit.weight * bottom;
  }
  return denominator > 0 ? std::optional(numerator / denominator) : std::nullopt;
}

class ModelMaker {
 public:
  explicit ModelMaker(std::uint64_t seed) : random_(seed) {}

  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  double uniform() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }

  /// A graph in which the treatment is an ancestor of the outcome, with up to `causes` hidden
  /// causes. It has no units yet.
  DiscreteModel graph(int variables, int causes, double ternary_share = 0.2) {
    DiscreteModel model;
    for (int variable = 0; variable < variables; ++variable) {
      model.diagram.names.push_back("V" + std::to_string(variable));
      model.sizes.push_back(uniform() < ternary_share ? 3 : 2);
    }
    model.outcome = variables - 1 - (variables > 3 && below(5) == 0 ? 1 : 0);
    model.treatment = below(model.outcome);
    do {
      model.diagram.parents.assign(variables, {});
      for (int child = 1; child < variables; ++child) {
        for (int parent = 0; parent < child; ++parent) {
          if (uniform() < (parent + 1 == child ? 0.7 : 0.3)) {
            model.diagram.parents[child].push_back(parent);
          }
        }
      }
    } while (!contains(model.diagram.ancestors({model.outcome}), model.treatment));
    std::vector<VariableSet> hidden;
    for (int cause = 0; cause < causes; ++cause) {
      const int first = below(2) == 0 ? model.treatment : below(variables);
      hidden.push_back(unite({first}, {(first + 1 + below(variables - 1)) % variables}));
      if (below(4) == 0) {
        hidden.back() = unite(hidden.back(), {below(variables)});
      }
    }
    model.diagram.hidden_causes = maximal_causes(hidden);
    return model;
  }

  /// Gives a graph random equations. With `positive`, every row of the table can occur.
  void populate(DiscreteModel& model, bool positive) {
    std::vector<Levels> hidden{{}};
    model.units = {{}};
    for (std::size_t cause = 0; cause < model.diagram.hidden_causes.size(); ++cause) {
      std::vector<Levels> finer;
      const int size = 2 + below(2);
      for (const Levels& levels : hidden) {
        for (int level = 0; level < size; ++level) {
          finer.push_back(levels);
          finer.back().push_back(level);
        }
      }
      hidden = finer;
      split(model.units, size,
            [&](Unit& unit, int level) { unit.hidden = (unit.hidden * size) + level; });
    }
    for (int variable = 0; variable < model.diagram.size(); ++variable) {
      std::map<Levels, std::vector<Levels>> equations;
      split(model.units, model.sizes[variable], [&](Unit& unit, int noise) {
        Levels own = hidden[unit.hidden];
        for (std::size_t cause = 0; cause < own.size(); ++cause) {
          own[cause] *= contains(model.diagram.hidden_causes[cause], variable) ? 1 : 0;
        }
        if (!equations.contains(own)) {
          equations[own] = equation(model.sizes[variable], model.settings(variable), positive);
        }
        unit.responses.push_back(equations[own][noise]);
      });
    }
  }

  /// Frequencies in a sample of `rows` independent units.
  Law draw(const Law& law, int rows) {
    std::vector<double> ends;
    std::vector<const Levels*> cells;
    for (const auto& [levels, share] : law) {
      ends.push_back(share + (ends.empty() ? 0 : ends.back()));
      cells.push_back(&levels);
    }
    std::vector<double> counts(ends.size());
    for (int row = 0; row < rows; ++row) {
      ++counts[std::ranges::lower_bound(ends, uniform() * ends.back()) - ends.begin()];
    }
    Law sample;
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
      if (counts[cell] > 0) {
        sample[*cells[cell]] = counts[cell] / rows;
      }
    }
    return sample;
  }

  /// Hides a random share of the outcomes in each cell.
  Law with_missing(const Law& law, int outcome) {
    Law hidden;
    for (const auto& [levels, share] : law) {
      const double lost = 0.4 * uniform();
      Levels blank = levels;
      blank[outcome] = -1;
      hidden[levels] += share * (1 - lost);
      hidden[blank] += share * lost;
    }
    return hidden;
  }

 private:
  /// Replaces each unit by one for each level of a new, independent source of noise.
  template <typename Assign>
  void split(std::vector<Unit>& units, int size, const Assign& assign) {
    std::vector<double> shares(size);
    std::ranges::generate(shares, [&] { return 0.05 + std::pow(uniform(), 2); });
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::vector<Unit> finer;
    for (const Unit& unit : units) {
      for (int level = 0; level < size; ++level) {
        finer.push_back(unit);
        finer.back().weight *= shares[level] / total;
        assign(finer.back(), level);
      }
    }
    units = std::move(finer);
  }

  /// Responses by level of the noise and by setting of the parents.
  std::vector<Levels> equation(int size, int settings, bool positive) {
    std::vector<Levels> table(size, Levels(settings));
    for (int setting = 0; setting < settings; ++setting) {
      const int shift = below(size);
      for (int noise = 0; noise < size; ++noise) {
        table[noise][setting] = positive || settings == 1 ? (shift + noise) % size : below(size);
      }
    }
    return table;
  }

  std::mt19937_64 random_;
};

/// Makes each step of `parent` change a response function by `low` to `high`.
inline void limit_steps(const DiscreteModel& model, int parent, int child, int low, int high,
                        std::vector<int>& responses) {
  int stride = 1;
  for (const int later : model.diagram.parents[child]) {
    stride *= later > parent ? model.sizes[later] : 1;
  }
  for (int setting = 0; setting < std::ssize(responses); ++setting) {
    if ((setting / stride) % model.sizes[parent] > 0) {
      const int before = responses[setting - stride];
      responses[setting] = std::clamp(responses[setting], before + low, before + high);
    }
  }
}

/// The problem whose data are a law, seen in this many observations.
inline Problem problem_of(const DiscreteModel& model, const Law& law, double observations = 1e12) {
  Sample sample;
  for (int index = 0; index < model.diagram.size(); ++index) {
    Variable& variable = sample.variables.emplace_back();
    variable.name = model.diagram.names[index];
    variable.type = VariableType::ordinal;
    for (int level = 0; level < model.sizes[index]; ++level) {
      variable.levels.push_back(level);
      variable.labels.push_back(std::to_string(level));
    }
    for (const auto& cell : law) {
      variable.values.push_back(cell.first[index] < 0 ? std::nan("") : cell.first[index]);
    }
  }
  for (const auto& cell : law) {
    sample.weights.push_back(cell.second);
    sample.counts.push_back(std::max(std::round(cell.second * observations), 1.0));
  }
  Problem problem;
  problem.diagram = model.diagram;
  problem.sample = std::make_shared<const Sample>(std::move(sample));
  problem.treatment = model.treatment;
  problem.outcome = model.outcome;
  return problem;
}

inline Query query_of(const Problem& problem, const ModelQuery& asked) {
  Query query;
  query.kind = asked.kind;
  query.from = asked.from;
  query.to = {static_cast<double>(asked.to)};
  if (asked.subgroup >= 0) {
    const Variable& variable = problem.variable(asked.subgroup);
    query.subgroup = {
        .text = variable.name + " == 0", .variables = {asked.subgroup}, .has_row = {}};
    for (const double value : variable.values) {
      query.subgroup->has_row.push_back(value == 0);
    }
  }
  return query;
}

}  // namespace acebound::testing
