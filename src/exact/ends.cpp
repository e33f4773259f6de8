#include "exact/ends.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exact/constrained.h"
#include "support/error.h"

namespace acebound::exact {
namespace {

constexpr double negligible = 1e-9;
constexpr int max_quotient_steps = 30;
/// As a share of its largest weight; rounding rules a quotient whose denominator is less.
constexpr double least_denominator = 1e-4;
/// Of an end's claim on the time that is left.
constexpr double first_share = 0.3;
constexpr double search_share = 0.5;
constexpr double main_share = 0.8;
/// The confidence limits come last, and keep this much of an end's claim.
constexpr double interval_claim = 0.5;
/// Less work would only repeat the first pass.
constexpr double least_branching = 4e4;

}  // namespace

std::array<End, 2> EndFinder::find(const Target& target, const Interval& known,
                                   std::size_t targets) {
  Ledger& ledger = program_->ledger();
  std::array ends{End{.target = target}, End{.target = target.negated()}};
  const auto claim = [&](std::size_t side) {
    return (2 * targets) - (side == 1 || ends[1].is_sharp ? 1 : 0);
  };
  for (std::size_t side = 0; side < 2; ++side) {
    ledger.allow((program_->is_linear() ? main_share : first_share) /
                 static_cast<double>(claim(side)));
    solve(ends[side], Budget::brief());
  }
  if (-ends[1].bound - ends[0].bound <= tolerance_) {
    ends[0].is_sharp = ends[1].is_sharp = true;
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (End& end = ends[side]; !end.is_sharp) {
      end.bound = std::max(end.bound, side == 0 ? known.low : -known.high);
      close_gap(end, static_cast<double>(claim(side)) + interval_claim);
    }
  }
  return ends;
}

/// Branching comes first where it can close the gap by itself.
void EndFinder::close_gap(End& end, double parts) {
  Ledger& ledger = program_->ledger();
  const bool is_whole = end.loss.empty() && question_->constraints.empty();
  const auto branch = [&] {
    ledger.allow_at_most(main_share / parts);
    if (!end.is_sharp && !end.is_solved && !program_->is_linear() &&
        ledger.stage_left() > least_branching) {
      solve(end, Budget::whole());
    }
  };
  if (is_whole) {
    branch();
  }
  if (!end.is_sharp) {
    ledger.allow_at_most(search_share / parts);
    search(end);
  }
  if (!is_whole) {
    branch();
  }
}

void EndFinder::solve(End& end, const Budget& budget) {
  double bound = 0;
  if (end.target.denominator) {
    bound = solve_quotient(end, budget);
  } else {
    end.optimum = minimise_question(*program_, *question_, end.target.numerator, budget);
    bound = end.optimum.bound;
  }
  end.bound = std::max({end.bound, bound, end.target.possible.low});
  end.loss = chooser_->describe_loss(*program_, end.optimum.gaps);
  const double value = end.target.at(end.optimum.means);
  end.is_solved = end.optimum.is_model && value - end.bound <= tolerance_;
  if (end.optimum.is_model && end.loss.empty()) {
    end.attained = std::min(end.attained.value_or(infinity), value);
    end.is_sharp = end.is_solved;
  }
  end.is_sharp = end.is_sharp || std::abs(end.exactly_attained - end.bound) <= tolerance_;
}

/// Dinkelbach's method: every quotient is at least q exactly when numerator - q denominator is
/// never negative.
double EndFinder::solve_quotient(End& end, const Budget& budget) {
  const Functional& numerator = end.target.numerator;
  const Functional& denominator = *end.target.denominator;
  const auto minimum = [&](const Functional& functional, const Budget& share) {
    return minimise_question(*program_, *question_, functional, share);
  };
  const bool counts_compliers = question_->demands.instrument >= 0;
  const double tiny = negligible * denominator.size();
  const double least = minimum(denominator, budget.share(8)).bound;
  Optimum best = minimum(denominator.times(-1), Budget::brief());
  if (counts_compliers ? denominator.at(best.means) <= tiny : least <= tiny) {
    throw Error(ErrorKind::unsupported,
                counts_compliers
                    ? "the query late has no answer, because the data and assumptions allow no "
                      "compliers; check the instrument's direction"
                    : "the query ratio needs a denominator that is known to be positive, but the "
                      "mean outcome at the first treatment value may be 0 or less; ask for ace");
  }
  double quotient = numerator.at(best.means) / denominator.at(best.means);
  double shortfall = 0;
  for (int step = 0; step < max_quotient_steps; ++step) {
    const Functional excess = numerator.plus(-quotient, denominator);
    const double precision = 10 * negligible * excess.size();
    const Optimum next = minimum(excess, budget.share(3));
    shortfall = next.bound < -precision ? next.bound : 0;
    if (excess.at(next.means) >= -precision || denominator.at(next.means) <= tiny ||
        step + 1 == max_quotient_steps) {
      break;
    }
    best = next;
    quotient = numerator.at(best.means) / denominator.at(best.means);
  }
  end.optimum = std::move(best);
  return quotient + (shortfall / std::max(least, tiny));
}

/// A quotient's search starts from the model with the largest denominator, as its proof does.
void EndFinder::search(End& end) {
  const Target& target = end.target;
  const auto proves = [&](const FoundModel& model) {
    return model.is_exact && std::abs(target.at(model.means) - end.bound) <= tolerance_;
  };
  const auto is_enough = [&](const FoundModel& model) {
    return proves(model) || target.at(model.means) < end.bound;
  };
  std::optional<FoundModel> best =
      target.denominator
          ? search_->lowest(target.denominator->times(-1), [](const FoundModel&) { return true; })
          : search_->lowest(target.numerator, is_enough);
  const auto is_usable = [&](const std::optional<FoundModel>& model) {
    return model && (!target.denominator || target.denominator->at(model->means) >
                                                least_denominator * target.denominator->size());
  };
  if (!is_usable(best)) {
    return;
  }
  while (target.denominator && !is_enough(*best)) {
    const double goal = target.at(best->means) - (tolerance_ / 4);
    auto next = search_->lowest(
        target.numerator.plus(-target.at(best->means), *target.denominator),
        [&](const FoundModel& model) { return is_usable(model) && target.at(model.means) < goal; });
    if (!is_usable(next) || target.at(next->means) >= goal) {
      break;
    }
    best = std::move(next);
  }
  end.attained = std::min(end.attained.value_or(infinity), target.at(best->means));
  end.is_sharp = proves(*best);
  if (best->is_exact) {
    end.exactly_attained = target.at(best->means);
  }
}

}  // namespace acebound::exact
