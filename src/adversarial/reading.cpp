#include "adversarial/reading.h"

namespace acebound::adversarial {
namespace {

/// A response this close to a knot is on it, which keeps rounding from adding features.
constexpr double on_knot = 1e-9;

}  // namespace

Reading::Reading(const std::vector<Site>& sites, const VariableSet& variables, bool joint)
    : sites_(&sites) {
  for (int site = 0; site < std::ssize(sites); ++site) {
    if (contains(variables, sites[site].variable)) {
      if (!joint || groups_.empty()) {
        groups_.emplace_back();
      }
      groups_.back().push_back(site);
    }
  }
}

double Reading::size() const {
  double total = 0;
  for (const std::vector<int>& group : groups_) {
    double product = 1;
    for (const int site : group) {
      product *= static_cast<double>((*sites_)[site].knots.size());
    }
    total += product;
  }
  return total;
}

void Reading::read(const Units& units, int unit, Features& features) const {
  features.clear();
  int before = 0;
  for (const std::vector<int>& group : groups_) {
    const std::size_t first = features.size();
    features.push_back({.column = before, .value = 1});
    int stride = 1;
    for (const int site : group) {
      const std::vector<double>& knots = (*sites_)[site].knots;
      KnotMix mix = mix_between(knots, units.responses(unit, site));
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
      stride *= static_cast<int>(knots.size());
    }
    before += stride;
  }
}

}  // namespace acebound::adversarial
