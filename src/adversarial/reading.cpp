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

template <typename Visit>
void Reading::Hats::each_mix(const Units& units, const Batch& batch, const Visit& visit) const {
  const double* responses = &units.responses(batch.first_unit, site);
  const double centre = guide != nullptr ? guide->centres[batch.row] : 0;
  KnotMix found;
  for (int index = 0; index < batch.count; ++index) {
    // All sites but the last keep their value over long runs of units.
    if (index == 0 || responses[index] != responses[index - 1]) {
      found = mix_between(*knots, responses[index] - centre);
      found.right_share = found.right_share < on_knot ? 0 : found.right_share;
      found.right_share = found.right_share > 1 - on_knot ? 1 : found.right_share;
    }
    visit(batch.of(index), found);
  }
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

int Reading::read_group(const std::vector<Hats>& group, const Units& units, const Batch& batch,
                        int& first) {
  for (int index = 0; index < batch.count; ++index) {
    *batch.of(index) = {.column = first, .value = 1};
  }
  int written = 1;
  int stride = 1;
  for (const Hats& hats : group) {
    const bool is_on_knots = hats.is_on_knots;
    hats.each_mix(units, batch, [=](Entry* features, KnotMix mix) {
      for (int index = 0; index < written; ++index) {
        Entry& entry = features[index];
        entry.column += (mix.left + (is_on_knots && mix.right_share > 0 ? 1 : 0)) * stride;
        if (!is_on_knots) {
          features[written + index] = {.column = entry.column + stride,
                                       .value = entry.value * mix.right_share};
          entry.value *= 1 - mix.right_share;
        }
      }
    });
    written *= is_on_knots ? 1 : 2;
    stride *= static_cast<int>(hats.knots->size());
  }
  first += stride;
  return written;
}

void Reading::read(const Units& units, Batch batch, int first) const {
  for (const std::vector<Hats>& group : groups_) {
    batch.features += read_group(group, units, batch, first);
  }
  for (const Hats& ramps : ramps_) {
    const int gaps = static_cast<int>(ramps.knots->size()) - 1;
    ramps.each_mix(units, batch, [=](Entry* features, KnotMix mix) {
      for (int gap = 0; gap < gaps; ++gap) {
        features[gap] = {.column = first + gap,
                         .value = std::clamp(mix.left + mix.right_share - gap, 0.0, 1.0)};
      }
    });
    first += gaps;
    batch.features += gaps;
  }
  const auto add_linear = [&](const auto& distance) {
    for (int index = 0; index < batch.count; ++index) {
      *batch.of(index) = {.column = first, .value = distance(batch.first_unit + index) * slope()};
    }
    ++first;
    ++batch.features;
  };
  for (const int site : linear_sites_) {
    add_linear([&](int unit) {
      return units.responses(unit, site) -
             (baseline_site_ < 0 ? span_.low : units.responses(unit, baseline_site_));
    });
  }
  for (const Side end : sides) {
    for (int world = 0; world < worlds_; ++world) {
      add_linear(
          [&](int unit) { return units.outcomes(unit, outcome_column(world, end)) - span_.low; });
    }
  }
}

}  // namespace acebound::adversarial
