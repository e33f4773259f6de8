#include "adversarial/reading.h"

#include <algorithm>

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
    const std::vector<double>& knots = guide != nullptr ? site.residual_knots : site.knots;
    reading.groups_.back().push_back(
        {.site = index,
         .knots = &knots,
         .guide = guide,
         .is_on_knots = knots.size() < 2 ||
                        reads_each_level(generator.model().problem().variable(site.variable))});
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
  double total = (2 * worlds_) + static_cast<double>(linear_sites_.size());
  for (const std::vector<Hats>& group : groups_) {
    double product = 1;
    for (const Hats& hats : group) {
      product *= static_cast<double>(hats.knots->size());
    }
    total += product;
  }
  return total;
}

int Reading::width() const {
  int width = (2 * worlds_) + static_cast<int>(linear_sites_.size());
  for (const std::vector<Hats>& group : groups_) {
    width += 1 << std::ranges::count(group, false, &Hats::is_on_knots);
  }
  return width;
}

void Reading::read(const Units& units, int unit, int row, int first,
                   std::span<Entry> features) const {
  std::size_t written = 0;
  for (const std::vector<Hats>& group : groups_) {
    const std::size_t start = written++;
    features[start] = {.column = first, .value = 1};
    int stride = 1;
    for (const auto& [site, knots, guide, is_on_knots] : group) {
      const KnotMix mix = mix_between(
          *knots, units.responses(unit, site) - (guide != nullptr ? guide->centres[row] : 0));
      const double right =
          mix.right_share < on_knot ? 0 : (mix.right_share > 1 - on_knot ? 1 : mix.right_share);
      for (std::size_t index = start, end = written; index < end; ++index) {
        Entry& entry = features[index];
        entry.column += (mix.left + (is_on_knots && right > 0 ? 1 : 0)) * stride;
        if (!is_on_knots) {
          features[written++] = {.column = entry.column + stride, .value = entry.value * right};
          entry.value *= 1 - right;
        }
      }
      stride *= static_cast<int>(knots->size());
    }
    first += stride;
  }
  for (const int site : linear_sites_) {
    const double origin = baseline_site_ < 0 ? span_.low : units.responses(unit, baseline_site_);
    features[written++] = {.column = first++,
                           .value = (units.responses(unit, site) - origin) * slope()};
  }
  for (const Side end : sides) {
    for (int world = 0; world < worlds_; ++world) {
      features[written++] = {
          .column = first++,
          .value = (units.outcomes(unit, outcome_column(world, end)) - span_.low) * slope()};
    }
  }
}

}  // namespace acebound::adversarial
