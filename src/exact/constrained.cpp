#include "exact/constrained.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace acebound::exact {
namespace {

constexpr double tolerance = 1e-9;
constexpr double max_room = 2e-6;
constexpr int max_rounds = 400;
constexpr std::size_t expected_rounds = 8;

/// A linear program over mixtures of whole models. Its first column is the common shortfall.
class Mixer {
 public:
  Mixer(Program& program, const Laws& laws, const std::vector<Constraint>& constraints)
      : program_(&program), laws_(&laws), constraints_(&constraints) {
    std::vector<Interval> rows(constraints.size(), {.low = 0});
    rows.push_back({.low = 1, .high = 1});
    std::vector<LpColumn> shortfall{{.entries = {}, .cost = 1}};
    for (int row = 0; row < std::ssize(constraints); ++row) {
      shortfall.front().entries.push_back({.index = row, .value = 1});
    }
    mixer_.load(rows, shortfall);
    add(program.minimise(laws, {}, Budget::brief()), 0);
  }

  Strain loosen() {
    Strain strain;
    for (int round = 0; round < max_rounds && mixer_.objective() > tolerance; ++round) {
      strain.evidence = lagrangian({});
      Optimum model = program_->minimise(*laws_, strain.evidence, Budget::brief());
      least_shortfall_ = std::max(least_shortfall_, model.bound);
      if (!improve(std::move(model), strain.evidence, 0) || program_->ledger().is_spent()) {
        break;
      }
    }
    shortfall_ = strain.shortfall = std::max(mixer_.objective(), 0.0);
    for (std::size_t row = 0; row < constraints_->size(); ++row) {
      if (shortfall_ > tolerance && mixer_.duals()[row] > tolerance) {
        strain.binding.push_back(row);
      }
    }
    strain.means = mixed().means;
    return strain;
  }

  /// `target` has weights of about 1.
  ConstrainedOptimum minimise(const Functional& target, const Budget& budget) {
    is_loosened_ = true;
    mixer_.set_cost(0, 0);
    mixer_.set_upper(0, shortfall_ + tolerance);
    for (std::size_t model = 0; model < models_.size(); ++model) {
      mixer_.set_cost(model + 1, target.at(models_[model].means));
    }
    solve();
    double bound = -infinity;
    Functional best;
    for (int round = 0; round < max_rounds; ++round) {
      const Functional priced = lagrangian(target);
      Functional loosened = priced;
      for (std::size_t row = 0; row < constraints_->size(); ++row) {
        loosened.constant -= std::max(mixer_.duals()[row], 0.0) * shortfall_;
      }
      Optimum model = program_->minimise(*laws_, loosened, budget.share(expected_rounds));
      if (model.bound > bound) {
        bound = model.bound;
        best = loosened;
      }
      const double cost = target.at(model.means);
      if (!improve(std::move(model), priced, cost) || program_->ledger().is_spent()) {
        break;
      }
    }
    Optimum optimum = mixed();
    // A search that was cut short may have loosened the constraints more than they need.
    optimum.is_model = optimum.is_model && shortfall_ <= least_shortfall_ + max_room;
    optimum.bound = bound;
    return {.optimum = std::move(optimum), .lagrangian = std::move(best)};
  }

 private:
  /// Rounding can empty a program whose constraints only just hold; more room keeps it valid.
  void solve() {
    const double start = mixer_.work();
    for (double room = 10 * tolerance; !mixer_.solve(); room *= 10) {
      if (room > max_room || !is_loosened_) {
        solver_failed();
      }
      mixer_.set_upper(0, shortfall_ + room);
    }
    program_->ledger().charge(mixer_.work() - start);
  }

  void add(Optimum model, double cost) {
    std::vector<LpColumn> column{{.entries = {}, .cost = cost}};
    for (int row = 0; row <= std::ssize(*constraints_); ++row) {
      const bool is_last = row == std::ssize(*constraints_);
      column.front().entries.push_back(
          {.index = row, .value = is_last ? 1 : (*constraints_)[row].slack.at(model.means)});
    }
    mixer_.add_columns(column);
    models_.push_back(std::move(model));
    solve();
  }

  bool improve(Optimum model, const Functional& priced, double cost) {
    const bool helps = priced.at(model.means) < mixer_.duals().back() - (10 * tolerance);
    if (helps) {
      add(std::move(model), cost);
    }
    return helps;
  }

  [[nodiscard]] Functional lagrangian(Functional sum) const {
    for (std::size_t row = 0; row < constraints_->size(); ++row) {
      sum = sum.plus(-std::max(mixer_.duals()[row], 0.0), (*constraints_)[row].slack);
    }
    return sum;
  }

  [[nodiscard]] Optimum mixed() const {
    Optimum mixture{.means = std::vector<double>(models_.front().means.size())};
    for (std::size_t index = 0; index < models_.size(); ++index) {
      const Optimum& model = models_[index];
      const double share = mixer_.values()[index + 1];
      for (std::size_t piece = 0; piece < model.means.size(); ++piece) {
        mixture.means[piece] += share * model.means[piece];
      }
      mixture.is_model = mixture.is_model && model.is_model && model.is_convex;
      mixture.gaps = unite(mixture.gaps, model.gaps);
    }
    return mixture;
  }

  Program* program_;
  const Laws* laws_;
  const std::vector<Constraint>* constraints_;
  LinearProgram mixer_;
  std::vector<Optimum> models_;
  double shortfall_ = 0;
  double least_shortfall_ = 0;  ///< proved
  bool is_loosened_ = false;
};

}  // namespace

Strain find_strain(Program& program, const Laws& laws, const std::vector<Constraint>& constraints) {
  return Mixer(program, laws, constraints).loosen();
}

ConstrainedOptimum minimise_subject_to(Program& program, const Laws& laws, const Functional& target,
                                       const std::vector<Constraint>& constraints,
                                       const Budget& budget) {
  if (constraints.empty()) {
    return {.optimum = program.minimise(laws, target, budget), .lagrangian = target};
  }
  double scale = 0;
  for (const double weight : target.weights) {
    scale = std::max(scale, std::abs(weight));
  }
  scale = scale > 0 ? scale : 1;
  Mixer mixer(program, laws, constraints);
  mixer.loosen();
  ConstrainedOptimum found =
      mixer.minimise(Functional{.weights = target.weights}.times(1 / scale), budget);
  found.optimum.bound = target.constant + (scale * found.optimum.bound);
  found.lagrangian = found.lagrangian.times(scale);
  found.lagrangian.constant += target.constant;
  return found;
}

Optimum minimise_question(Program& program, const Question& question, const Functional& target,
                          const Budget& budget) {
  program.centre_at(std::vector<double>(question.pieces.size(), 0.5));
  return minimise_subject_to(program, program.laws(), target, question.constraints, budget).optimum;
}

}  // namespace acebound::exact
