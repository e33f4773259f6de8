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
                      const Constraint* constraint) {
  Reading reading;
  reading.groups_.clear();
  for (const int index : chosen) {
    if (!joint || reading.groups_.empty()) {
      reading.groups_.emplace_back();
    }
    const Site& site = generator.sites()[index];
    Hats hats{.site = index,
              .knots = &site.knots,
              .is_on_knots = reads_each_level(generator.model().problem().variable(site.variable))};
    for (const Ruler& ruler : site.rulers) {
      if (ruler.guide->constraint == constraint) {
        hats = {.site = index, .knots = &ruler.knots, .guide = ruler.guide};
      }
    }
    hats.is_on_knots = hats.is_on_knots || hats.knots->size() < 2;
    reading.groups_.back().push_back(hats);
  }
  return reading;
}

Reading Reading::ramps(const Generator& generator, const std::vector<int>& chosen,
                       const Constraint* constraint) {
  Reading reading = hats(generator, chosen, true, constraint);
  reading.ramps_ = reading.groups_.front();
  reading.groups_.clear();
  return reading;
}

KnotMix Reading::Hats::mix(const Units& units, int unit, int row) const {
  KnotMix found = mix_between(
      *knots, units.responses(unit, site) - (guide != nullptr ? guide->centres[row] : 0));
  if (found.right_share < on_knot || found.right_share > 1 - on_knot) {
    found.right_share = found.right_share < on_knot ? 0 : 1;
  }
  return found;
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

int Reading::dense_count() const {
  int count = (2 * worlds_) + static_cast<int>(linear_sites_.size());
  for (const Hats& ramps : ramps_) {
    count += static_cast<int>(ramps.knots->size()) - 1;
  }
  return count;
}

double Reading::size() const {
  double total = dense_count();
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
  int width = dense_count();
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
    for (const Hats& hats : group) {
      const auto [left, right] = hats.mix(units, unit, row);
      for (std::size_t index = start, end = written; index < end; ++index) {
        Entry& entry = features[index];
        entry.column += (left + (hats.is_on_knots && right > 0 ? 1 : 0)) * stride;
        if (!hats.is_on_knots) {
          features[written++] = {.column = entry.column + stride, .value = entry.value * right};
          entry.value *= 1 - right;
        }
      }
      stride *= static_cast<int>(hats.knots->size());
    }
    first += stride;
  }
  for (const Hats& ramps : ramps_) {
    const auto [left, right] = ramps.mix(units, unit, row);
    for (int gap = 0; gap + 1 < std::ssize(*ramps.knots); ++gap) {
      features[written++] = {.column = first++, .value = std::clamp(left + right - gap, 0.0, 1.0)};
    }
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
