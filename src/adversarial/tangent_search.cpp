#include "adversarial/tangent_search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "support/random.h"

namespace acebound::adversarial {
namespace {

constexpr int min_starts = 12;
constexpr int max_starts = 30;
/// The search ends once this many starts have come within `agreement` scales of the best.
constexpr int confirmations = 3;
constexpr double agreement = 2e-3;
constexpr double max_overshoot = 2e-2;
/// The log of the greatest ratio between two shares of a starting law.
constexpr double lean = 8;
/// In scales, for a move of unit length.
constexpr double first_price = 4;
constexpr int moves_per_stage = 30;
/// A stage ends when a move gains less than this many temperatures.
constexpr double least_move_gain = 3e-3;
/// As `Layout::cost` counts it. A search takes thousands of Newton steps.
constexpr double max_cost = 8e6;
/// Misfit beyond the relaxed game's that is put down to the engine, and to each product's noise.
constexpr double engine_misfit = 1e-5;
constexpr double noise_misfit = 1;

/// Temperatures and penalties, in scales.
struct Stage {
  double temperature;
  double penalty;
};
constexpr std::array<Stage, 3> stages = {{{1e-2, 10}, {2.5e-3, 100}, {6e-4, 2000}}};

class TangentSearch {
 public:
  TangentSearch(const Arena& relaxed, Control& control)
      : arena_(&relaxed), critic_(relaxed.critic()), control_(&control) {
    critic_.linearise({});
    none_.setZero(critic_.size());
  }

  [[nodiscard]] bool is_worthwhile() const {
    return critic_.size() > arena_->critic().size() && critic_.layout().cost() <= max_cost;
  }

  /// The moments of the best-fitting generator, if it fits about as well as the relaxed one.
  std::optional<Eigen::VectorXd> fit() {
    const Model& model = arena_->generator().model();
    const double allowed = arena_->best_fit().misfit + engine_misfit +
                           (noise_misfit * critic_.size() / model.sample().effective_size());
    const Eigen::VectorXd flat = Eigen::VectorXd::Zero(arena_->units().first.back());
    std::optional<Equilibrium> best;
    for (int start = 0; start < min_starts && (!best || best->misfit >= engine_misfit); ++start) {
      const Summit summit = climb(flat, none_, start);
      if (summit.equilibrium.misfit <= (best ? best->misfit : allowed)) {
        best = summit.equilibrium;
      }
    }
    if (!best) {
      return std::nullopt;
    }
    critic_.products().keep_products(best->imbalance);
    return best->imbalance;
  }

  std::optional<Summit> extreme(Side side, const Eigen::VectorXd& target) {
    std::vector<Summit> summits;  // highest first
    const auto is_confirmed = [&](const Summit& summit) {
      return std::ranges::count_if(summits, [&](const Summit& other) {
               return std::abs(other.value - summit.value) < agreement * arena_->scale();
             }) >= confirmations;
    };
    for (int start = 0; start < max_starts; ++start) {
      summits.push_back(climb(arena_->units().payoff.at(index_of(side)), target, start));
      std::ranges::stable_sort(summits, std::greater(), &Summit::value);
      if (start + 1 >= min_starts && is_confirmed(summits.front())) {
        return summits.front();
      }
    }
    // A climb that runs out of moves overshoots a little. Its value still counts, as the safer one.
    const auto confirmed = std::ranges::find_if(summits, is_confirmed);
    if (confirmed == summits.end() ||
        summits.front().value - confirmed->value > max_overshoot * arena_->scale()) {
      return std::nullopt;
    }
    confirmed->value = summits.front().value;
    return *confirmed;
  }

 private:
  /// The first start is the centre. The others are random laws that lean towards a few responses,
  /// since the extremes lie near the corners and a start in the middle always finds the same one.
  [[nodiscard]] Eigen::VectorXd starting_laws(int start) const {
    std::mt19937_64 random(arena_->generator().model().problem().settings.seed + start);
    Eigen::VectorXd laws(critic_.products().law_count());
    for (double& share : laws) {
      share = std::exp(start == 0 ? 0 : lean * uniform_draw(random));
    }
    return critic_.products().normalised(laws);
  }

  [[nodiscard]] Eigen::VectorXd laws_of(Eigen::VectorXd shares) const {
    const Units& units = arena_->units();
    for (int anchor = 0; anchor < units.anchors(); ++anchor) {
      shares.segment(units.first[anchor], units.first[anchor + 1] - units.first[anchor]) *=
          arena_->game().weights[anchor];
    }
    return critic_.products().laws(units, arena_->anchors().rows, shares);
  }

  /// Solves the linearised game, moves the tangent to its generator, and repeats. The price of
  /// moving follows the linearisation's error, as a trust region does.
  Summit climb(const Eigen::VectorXd& payoff, const Eigen::VectorXd& target, int start) {
    const double scale = arena_->scale();
    Summit summit;
    summit.tangent.laws = starting_laws(start);
    summit.equilibrium.multipliers = none_;
    double price = first_price * scale;
    Schedule schedule{.first_temperature = 0.1 * scale,
                      .max_steps = arena_->generator().model().problem().settings.max_steps,
                      .tolerance = 1e-4};
    for (const Stage& stage : stages) {
      schedule.temperature = stage.temperature * scale;
      schedule.first_penalty = schedule.penalty = stage.penalty * scale;
      for (int move = 0; move < moves_per_stage; ++move) {
        summit.tangent.stiffness = price / schedule.penalty;
        critic_.linearise(summit.tangent);
        const Game game =
            critic_.game(arena_->units(), critic_.features(arena_->units(), arena_->anchors().rows),
                         arena_->anchors().rows, arena_->game().weights);
        summit.equilibrium =
            solve(game, payoff, target, schedule, summit.equilibrium.multipliers, *control_);
        schedule.first_temperature = schedule.temperature;
        const Eigen::VectorXd& multipliers = summit.equilibrium.multipliers;
        const Eigen::VectorXd laws =
            laws_of(game.moments.best_response(payoff, multipliers, schedule.temperature));
        const auto [squared_length, error] =
            critic_.products().measure(laws - summit.tangent.laws, multipliers);
        summit.tangent.laws = laws;
        const double paid = price * squared_length / 2;
        if (std::max(paid, error) < least_move_gain * schedule.temperature) {
          break;
        }
        price = std::max(price * (error > paid ? 3 : (error < paid / 3 ? 0.5 : 1)), 0.05 * scale);
      }
    }
    const Equilibrium& last = summit.equilibrium;
    summit.value = last.payoff + last.gap + last.multipliers.dot(last.imbalance);
    return summit;
  }

  const Arena* arena_;
  Critic critic_;
  Control* control_;
  Eigen::VectorXd none_;
};

}  // namespace

std::array<std::optional<Summit>, 2> find_summits(const Arena& relaxed, Control& control) {
  std::array<std::optional<Summit>, 2> summits;
  TangentSearch search(relaxed, control);
  if (const auto target = search.is_worthwhile() ? search.fit() : std::nullopt) {
    control.for_each(sides.size(), [&](std::size_t side) {
      summits.at(side) = TangentSearch(search).extreme(sides.at(side), *target);
    });
  }
  return summits;
}

}  // namespace acebound::adversarial
