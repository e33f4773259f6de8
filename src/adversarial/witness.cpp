#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "adversarial/adversarial.h"
#include "adversarial/arena.h"
#include "adversarial/effect.h"
#include "adversarial/explanation.h"
#include "adversarial/subsample.h"
#include "support/error.h"
#include "support/random.h"

namespace acebound {
namespace adversarial {
namespace {

/// The generator is solved once more on whole rows, up to this many of its candidates.
constexpr double max_witness_candidates = 1.5e6;
constexpr int firming_rounds = 6;
constexpr double min_witness_rows = 5000;

class Draws {
 public:
  explicit Draws(std::uint64_t seed) : random_(seed) {}

  double uniform() { return uniform_draw(random_); }

  /// `count` indices, each as often as its weight asks to within one, in random order.
  std::vector<std::size_t> systematic(const Eigen::VectorXd& weights, std::size_t count) {
    std::vector<std::size_t> picks;
    const double step = weights.sum() / static_cast<double>(count);
    double passed = 0;
    Eigen::Index index = -1;
    for (std::size_t pick = 0; pick < count; ++pick) {
      const double place = (static_cast<double>(pick) + uniform()) * step;
      while (passed <= place && index + 1 < weights.size()) {
        passed += weights[++index];
      }
      picks.push_back(static_cast<std::size_t>(index));
      std::swap(picks.back(), picks[random_() % picks.size()]);
    }
    return picks;
  }

  /// One index, by weights that sum to 1.
  int one_of(const Eigen::Ref<const Eigen::VectorXd>& weights) {
    double left = uniform();
    int index = 0;
    while (index + 1 < weights.size() && (left -= weights[index]) > 0) {
      ++index;
    }
    return index;
  }

 private:
  std::mt19937_64 random_;
};

/// A critic that is held back lets the generator past the bound, by straying from the independences
/// within sampling noise. This firms it up until the generator's effect is nearest the bound.
Equilibrium attaining(const Arena& arena, Side side, double bound, Control& control) {
  const auto excess = [&](const Equilibrium& result) {
    return result.payoff - (sign_of(side) * bound);
  };
  Equilibrium best = arena.search(side, control);
  for (int round = 1; round <= firming_rounds && excess(best) > 0 && !arena.critic().is_saturated();
       ++round) {
    Equilibrium firmer = arena.search(side, control, std::exp2(round));
    if (std::abs(excess(firmer)) >= excess(best)) {
      break;
    }
    best = std::move(firmer);
  }
  return best;
}

/// Appends one unit through each of `rows`, drawn from its anchor's mixture `shares`.
void append_outcomes(Witness& witness, const Arena& arena, const Eigen::VectorXd& shares,
                     std::span<const int> rows, Side side, Draws& draws) {
  const Problem& problem = arena.generator().model().problem();
  const Objective& objective = arena.generator().objective();
  Eigen::MatrixXd uniforms(rows.size(), arena.generator().model().blueprint().equations.size());
  for (double& uniform : uniforms.reshaped()) {
    uniform = draws.uniform();
  }
  const Units units = arena.generator().draw(rows, uniforms);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const int row = rows[index];
    const int first = arena.units().first[arena.anchors().of_row[row]];
    const int count = arena.units().first[arena.anchors().of_row[row] + 1] - first;
    const int unit = std::min(units.first[index] + draws.one_of(shares.segment(first, count)),
                              units.first[index + 1] - 1);
    // Frozen noise is drawn afresh, but under its own treatment a unit is as it was observed.
    const double observed = problem.variable(problem.outcome).values[row];
    const auto outcome = [&](double treatment, int column) {
      const bool is_factual = problem.variable(problem.treatment).values[row] == treatment;
      return is_factual && !std::isnan(observed) ? observed : units.outcomes(unit, column);
    };
    witness.outcome_to.push_back(outcome(objective.to, outcome_column(0, side)));
    if (objective.from) {
      witness.outcome_from.push_back(outcome(*objective.from, objective.baseline_column(side)));
    }
  }
}

Witness draw(const Problem& problem, const Query& query, Side side, std::size_t count,
             Control& control) {
  require_supported(query);
  const Model model(problem, conditioned_variables(problem, query), control);
  const Searched searched = search_effects(model, query, [](double) {}, control).front();
  const Bound& bound = searched.bounds.by_side.at(index_of(side));
  if (searched.bounds.fit.p_value < falsification_level || !bound.report.converged ||
      model.is_cramped() || model.is_unbounded(bound.best.value)) {
    throw Error(ErrorKind::unsupported,
                "there is no witness for a bound that is falsified, unconverged or infinite");
  }
  Arena arena(model, searched.objectives.at(index_of(side)),
              bound.resolution.value_or(Resolution()), control);
  const double most_rows = max_witness_candidates / arena.generator().candidate_count();
  const std::vector<double> weights =
      thin(model.sample().weights, static_cast<std::size_t>(std::max(most_rows, min_witness_rows)));
  if (bound.tangent) {
    arena.linearise(*bound.tangent);
  }
  arena.fit(control, weights);
  const Eigen::VectorXd shares = arena.game().moments.best_response(
      arena.units().payoff.at(index_of(side)),
      attaining(arena, side, query.kind == QueryKind::ratio ? 0 : bound.best.value, control)
          .multipliers,
      arena.temperature());

  Draws draws(problem.settings.seed);
  const std::vector<std::size_t> picks = draws.systematic(as_vector(weights), count);
  const std::vector<int> rows(picks.begin(), picks.end());
  Witness witness;
  for (const Variable& variable : model.sample().variables) {
    std::ranges::transform(rows, std::back_inserter(witness.columns.emplace_back()),
                           [&](int row) { return variable.values[row]; });
  }
  const std::size_t batch = arena.generator().batch_size();
  for (std::size_t done = 0; done < count; done += batch) {
    control.checkpoint();
    append_outcomes(witness, arena, shares,
                    std::span(rows).subspan(done, std::min(batch, count - done)), side, draws);
  }
  return witness;
}

}  // namespace
}  // namespace adversarial

Witness draw_witness(const Problem& problem, const Query& query, Side side, std::size_t rows,
                     Control& control) {
  const adversarial::Subsample subsample(problem, query.subgroup);
  return adversarial::draw(subsample.problem(), subsample.restrict(query), side, rows, control);
}

}  // namespace acebound
