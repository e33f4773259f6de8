#include "adversarial/mixture.h"

#include <algorithm>

#include "support/vectorised.h"

namespace acebound::adversarial {
namespace {

/// Less than this is rounding in a feature that all candidates share.
constexpr double least_relative_variance = 1e-14;
/// Adding a few zeros is quicker than starting another loop.
constexpr int widest_gap = 24;

using Term = MixtureMoments::Term;
using Stretch = MixtureMoments::Stretch;

ACEBOUND_VECTORISED void add_lines(std::span<const Term> terms, std::span<const Stretch> stretches,
                                   const double* lines, std::size_t line_length,
                                   double factor) noexcept {
  for (const Term& term : terms) {
    if (term.offset >= stretches.front().offset + stretches.front().length) {
      stretches = stretches.subspan(1);
    }
    const double scaled = factor * term.weight;
    for (const Stretch& stretch : stretches) {
      const int skipped = std::max(term.offset - stretch.offset, 0);
      const double* __restrict line = lines + (term.place * line_length) + stretch.offset + skipped;
      double* __restrict column = term.column + (stretch.multiplier + skipped - term.multiplier);
      for (int index = 0; index < stretch.length - skipped; ++index) {
        column[index] += scaled * line[index];
      }
    }
  }
}

}  // namespace

MixtureMoments::MixtureMoments(const FeatureTable& features)
    : features_(&features), means_(features.count), places_(features.count) {}

void MixtureMoments::take(int first_unit, std::span<const double> shares) {
  units_.resize(shares.size());
  std::size_t count = 0;
  for (std::size_t index = 0; index < shares.size(); ++index) {
    units_[count] = {.column = first_unit + static_cast<int>(index), .value = shares[index]};
    count += shares[index] > 0 ? 1 : 0;
  }
  units_.resize(count);
  std::ranges::fill(means_, 0);
  std::ranges::fill(places_, 0);
  for (const auto& [unit, share] : units_) {
    for (const auto& [feature, value] : features_->row(unit)) {
      means_[feature] += share * value;
      places_[feature] |= value != 0 ? 1 : 0;
    }
  }
}

void MixtureMoments::add_mean(std::span<const Link> links, double factor,
                              Eigen::VectorXd& total) const {
  for (const Link& link : links) {
    for (int index = 0; index < link.length; ++index) {
      total[link.multiplier + index] += factor * link.weight * means_[link.feature + index];
    }
  }
}

void MixtureMoments::find_covariance() {
  // Place 0 takes the zeros that pad the candidates' features.
  used_means_.assign(1, 0);
  for (std::size_t feature = 0; feature < places_.size(); ++feature) {
    if (places_[feature] != 0) {
      places_[feature] = static_cast<int>(used_means_.size());
      used_means_.push_back(means_[feature]);
    }
  }
  // Only the sum of the two triangles counts, and the diagonal is halved.
  const std::size_t used = used_means_.size();
  covariance_.assign(used * used, 0);
  for (const auto& [unit, share] : units_) {
    const std::span<const Entry> entries = features_->row(unit);
    for (std::size_t one = 0; one < entries.size(); ++one) {
      double* line = &covariance_[places_[entries[one].column] * used];
      const double scaled = share * entries[one].value;
      for (const auto& [feature, value] : entries.first(one)) {
        line[places_[feature]] += scaled * value;
      }
      line[places_[entries[one].column]] += scaled * entries[one].value / 2;
    }
  }
  for (std::size_t one = 1; one < used; ++one) {
    for (std::size_t other = 1; other <= one; ++other) {
      double& below = covariance_[(one * used) + other];
      double& above = covariance_[(other * used) + one];
      below = above = below + above - (used_means_[one] * used_means_[other]);
    }
  }
}

int MixtureMoments::list_terms(std::span<const Link> links, Banded& total) {
  terms_.clear();
  stretches_.clear();
  int length = 0;
  for (const Link& link : links) {
    for (int index = 0; index < link.length; ++index) {
      const int place = places_[link.feature + index];
      if (place == 0 || covariance_[place * (used_means_.size() + 1)] <=
                            least_relative_variance * used_means_[place] * used_means_[place]) {
        continue;
      }
      const int multiplier = link.multiplier + index;
      if (terms_.empty() || multiplier - terms_.back().multiplier > widest_gap) {
        stretches_.push_back({.multiplier = multiplier, .offset = length, .length = 0});
      }
      Stretch& stretch = stretches_.back();
      stretch.length = multiplier - stretch.multiplier + 1;
      length = stretch.offset + stretch.length;
      terms_.push_back({.multiplier = multiplier,
                        .place = place,
                        .offset = length - 1,
                        .weight = link.weight,
                        .column = &total(multiplier, multiplier)});
    }
  }
  return length;
}

void MixtureMoments::add_covariance(std::span<const Link> links, double factor, Banded& total) {
  if (units_.size() < 2) {
    return;
  }
  find_covariance();
  const std::size_t length = list_terms(links, total);
  const std::size_t used = used_means_.size();
  lines_.assign(used * length, 0);
  for (std::size_t place = 1; place < used; ++place) {
    for (const Term& term : terms_) {
      lines_[(place * length) + term.offset] =
          term.weight * covariance_[(place * used) + term.place];
    }
  }
  add_lines(terms_, stretches_, lines_.data(), length, factor);
}

}  // namespace acebound::adversarial
