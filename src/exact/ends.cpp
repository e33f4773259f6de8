#include "exact/ends.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace acebound::exact {
namespace {

constexpr double negligible = 1e-9;
constexpr int max_quotient_steps = 30;
constexpr int max_widenings = 6;
/// Of the time limit, over all ends. The clock usually stops the search for bounds first.
constexpr double bounds_share = 2;
constexpr double interval_share = 1;
/// Added to the critical value of a second limit, so that taking the better one costs a 95%
/// interval at most 0.16% at each end.
constexpr double second_look = 1;

double size_of(const Functional& functional) {
  double size = std::abs(functional.constant);
  for (const double weight : functional.weights) {
    size = std::max(size, std::abs(weight));
  }
  return size;
}

}  // namespace

Optimum EndFinder::minimum(const Functional& functional, const Budget& budget) {
  program_->centre_at(std::vector<double>(question_->pieces.size(), 0.5));
  return minimise_subject_to(*program_, program_->laws(), functional, question_->constraints,
                             budget)
      .optimum;
}

double EndFinder::lower_limit(const Functional& functional, const Optimum& optimum) {
  program_->centre_at(optimum.means);
  Margin margin = confidence_->margin(functional, question_->constraints);
  const double gap = std::max(functional.at(optimum.means) - optimum.bound, 0.0);
  margin.centre = std::min(margin.centre - gap, optimum.bound);
  const double lean = optimum.bound - gap - margin.centre;
  leans_inwards_ |= lean > (2 * std::sqrt(margin.variance)) + (1e-3 * size_of(functional));
  return margin.lower_limit(z_);
}

/// Without products and constraints the bound is wider, but it can be far less noisy.
double EndFinder::plain_limit(const Functional& functional) {
  program_->allow(0);
  return confidence_->margin(functional, {}).lower_limit(z_ + second_look);
}

void EndFinder::allow(double share) {
  program_->allow(share / (2 * static_cast<double>(question_->targets.size())));
}

End EndFinder::lowest(const Target& target, double sign, const Budget& budget) {
  const Functional numerator = target.numerator.times(sign);
  const double floor = sign > 0 ? target.possible.low : -target.possible.high;
  End end;
  allow(bounds_share);
  if (target.denominator) {
    end = lowest_quotient(numerator, *target.denominator, floor, budget);
  } else {
    const Optimum optimum = minimum(numerator, budget);
    end.bound = optimum.bound;
    if (optimum.is_model) {
      end.attained = numerator.at(optimum.means);
    }
    allow(interval_share);
    end.confidence_limit = confidence_ == nullptr ? end.bound : lower_limit(numerator, optimum);
    if (confidence_ != nullptr && !program_->is_plain()) {
      end.confidence_limit = std::max(end.confidence_limit, plain_limit(numerator));
    }
  }
  end.bound = std::max(end.bound, floor);
  end.confidence_limit = std::clamp(end.confidence_limit, floor, end.bound);
  return end;
}

/// Dinkelbach's method: every quotient is at least q exactly when numerator - q denominator is
/// never negative.
End EndFinder::lowest_quotient(const Functional& numerator, const Functional& denominator,
                               double floor, const Budget& budget) {
  const bool counts_compliers = question_->demands.instrument >= 0;
  const double tiny = negligible * size_of(denominator);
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
    const double precision = 10 * negligible * size_of(excess);
    const Optimum next = minimum(excess, budget.share(3));
    shortfall = next.bound < -precision ? next.bound : 0;
    if (excess.at(next.means) >= -precision || denominator.at(next.means) <= tiny ||
        step + 1 == max_quotient_steps) {
      break;
    }
    best = next;
    quotient = numerator.at(best.means) / denominator.at(best.means);
  }
  End end;
  end.bound = std::max(quotient + (shortfall / std::max(least, tiny)), floor);
  if (best.is_model) {
    end.attained = quotient;
  }
  allow(interval_share);
  end.confidence_limit =
      confidence_ == nullptr ? end.bound : quotient_limit(numerator, denominator, end.bound, floor);
  return end;
}

/// Fieller's limit: the largest q at which numerator - q denominator is surely not negative.
double EndFinder::quotient_limit(const Functional& numerator, const Functional& denominator,
                                 double bound, double floor) {
  double slope = 0;
  const auto surplus = [&](double quotient) {
    const Functional excess = numerator.plus(-quotient, denominator);
    const Optimum optimum = minimum(excess, Budget::brief());
    slope = denominator.at(optimum.means);
    return lower_limit(excess, optimum);
  };
  double inner = bound;
  double at_inner = surplus(inner);
  if (at_inner >= 0 || slope <= 0) {
    return at_inner >= 0 ? bound : floor;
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
