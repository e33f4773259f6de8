#include "adversarial/reading.h"

namespace acebound::adversarial {
namespace {

/// A response this close to a knot is on it, which keeps rounding from adding features.
constexpr double on_knot = 1e-9;

Interval span_of(const Model& model, int variable) {
  const Interval seen = model.spread(variable).range();
  return seen.width() > 0 ? seen : Interval{.low = seen.low, .high = seen.low + 1};
}

}  // namespace

Reading Reading::hats(const Generator& generator, const std::vector<int>& chosen, bool joint,
                      bool by_residual) {
  Reading reading;
  reading.groups_.clear();
  for (const int index : chosen) {
    if (!joint || reading.groups_.empty()) {
      reading.groups_.emplace_back();
    }
    const Site& site = generator.sites()[index];
    const Guide* guide = by_residual ? site.guide : nullptr;
    reading.groups_.back().push_back(
        {.site = index,
         .knots = guide != nullptr ? &site.residual_knots : &site.knots,
         .guide = guide});
  }
  return reading;
}

Reading Reading::values(const Generator& generator, const std::vector<int>& chosen,
                        bool less_first) {
  Reading reading = hats(generator, {}, false);
  reading.linear_sites_.assign(chosen.begin() + (less_first ? 1 : 0), chosen.end());
  reading.baseline_site_ = less_first ? chosen.front() : -1;
  reading.span_ = span_of(generator.model(), generator.sites()[chosen.front()].variable);
  return reading;
}

Reading Reading::outcomes(const Generator& generator) {
  Reading reading = hats(generator, {}, false);
  reading.worlds_ = generator.objective().from ? 2 : 1;
  reading.span_ = span_of(generator.model(), generator.model().problem().outcome);
  return reading;
}

double Reading::size() const {
  double total = worlds_ + static_cast<double>(linear_sites_.size());
  for (const std::vector<Hats>& group : groups_) {
    double product = 1;
    for (const Hats& hats : group) {
      product *= static_cast<double>(hats.knots->size());
    }
    total += product;
  }
  return total;
}

void Reading::read(const Units& units, int unit, int row, Features& features, Side side) const {
  features.clear();
  int before = 0;
  for (const std::vector<Hats>& group : groups_) {
    const std::size_t first = features.size();
    features.push_back({.column = before, .value = 1});
    int stride = 1;
    for (const auto& [site, knots, guide] : group) {
      KnotMix mix = mix_between(
          *knots, units.responses(unit, site) - (guide != nullptr ? guide->centres[row] : 0));
      if (mix.right_share > 1 - on_knot) {
        mix = {.left = mix.left + 1, .right_share = 0};
      }
      for (std::size_t index = first, end = features.size(); index < end; ++index) {
        features[index].column += mix.left * stride;
        if (mix.right_share > on_knot) {
          const auto [column, value] = features[index];
          features[index].value *= 1 - mix.right_share;
          features.push_back({.column = column + stride, .value = value * mix.right_share});
        }
      }
      stride *= static_cast<int>(knots->size());
    }
    before += stride;
  }
  for (const int site : linear_sites_) {
    const double origin = baseline_site_ < 0 ? span_.low : units.responses(unit, baseline_site_);
    features.push_back(
        {.column = before++, .value = (units.responses(unit, site) - origin) * slope()});
  }
  for (int world = 0; world < worlds_; ++world) {
    features.push_back(
        {.column = before++,
         .value = (units.outcomes(unit, outcome_column(world, side)) - span_.low) * slope()});
  }
}

}  // namespace acebound::adversarial
