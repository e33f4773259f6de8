#include "exact/end_limits.h"

#include <algorithm>
#include <cmath>

namespace acebound::exact {
namespace {

constexpr int max_widenings = 6;
/// Of an end's claim on the time that is left.
constexpr double interval_share = 0.7;

}  // namespace

/// Without products and constraints the bound is wider, but it can be far less noisy.
double LimitFinder::lower_limit(const End& end, std::size_t ends) {
  const auto limit = [&](bool plain) {
    return end.target.denominator ? quotient_limit(end, plain)
                                  : limit_of(end.target.numerator, end.optimum, plain);
  };
  program_->ledger().allow(interval_share / static_cast<double>(ends));
  double best = limit(false);
  if (!program_->is_plain()) {
    program_->ledger().allow_at_most(0);
    best = std::max(best, limit(true));
  }
  return std::max(best, end.target.possible.low);
}

double LimitFinder::limit_of(const Functional& functional, const Optimum& optimum, bool plain) {
  program_->centre_at(optimum.means);
  if (plain) {
    return confidence_->margin(functional, {}).lower_limit(z_ + second_look);
  }
  Margin margin = confidence_->margin(functional, question_->constraints);
  const double gap = std::max(functional.at(optimum.means) - optimum.bound, 0.0);
  margin.centre = std::min(margin.centre - gap, optimum.bound);
  const double lean = optimum.bound - gap - margin.centre;
  leans_inwards_ |= lean > (2 * std::sqrt(margin.variance)) + (1e-3 * functional.size());
  return margin.lower_limit(z_);
}

/// Fieller's limit: the largest q at which numerator - q denominator is surely not negative.
double LimitFinder::quotient_limit(const End& end, bool plain) {
  const Functional& denominator = *end.target.denominator;
  const double floor = end.target.possible.low;
  double slope = 0;
  const auto surplus = [&](double quotient) {
    const Functional excess = end.target.numerator.plus(-quotient, denominator);
    const Optimum optimum = plain
                                ? program_->minimise(program_->laws(), excess, Budget::brief())
                                : minimise_question(*program_, *question_, excess, Budget::brief());
    slope = denominator.at(optimum.means);
    return limit_of(excess, optimum, plain);
  };
  double inner = end.bound;
  double at_inner = surplus(inner);
  if (at_inner >= 0 || slope <= 0) {
    return at_inner >= 0 ? end.bound : floor;
  }
  double step = -1.25 * at_inner / slope;
  for (int widening = 0; widening < max_widenings && inner > floor; ++widening, step *= 3) {
    const double outer = std::max(inner - step, floor);
    const double at_outer = surplus(outer);
    if (at_outer >= 0) {  // the surplus is concave, so the chord errs outwards
      return outer + ((inner - outer) * at_outer / (at_outer - at_inner));
    }
    inner = outer;
    at_inner = at_outer;
  }
  return floor;
}

}  // namespace acebound::exact
