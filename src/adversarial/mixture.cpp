#include "adversarial/mixture.h"

#include <algorithm>

namespace acebound::adversarial {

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

void MixtureMoments::add_covariance(std::span<const Link> links, double factor, Banded& total) {
  if (units_.size() < 2) {
    return;
  }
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

  terms_.clear();
  for (const Link& link : links) {
    for (int index = 0; index < link.length; ++index) {
      if (const int place = places_[link.feature + index]; place > 0) {
        terms_.push_back(
            {.multiplier = link.multiplier + index, .place = place, .weight = link.weight});
      }
    }
  }
  for (std::size_t one = 0; one < terms_.size(); ++one) {
    const int own = terms_[one].multiplier;
    double* column = &total(own, own);
    const double* line = &covariance_[terms_[one].place * used];
    const double scaled = factor * terms_[one].weight;
    for (const Term& other : std::span(terms_).subspan(one)) {
      column[other.multiplier - own] += scaled * other.weight * line[other.place];
    }
  }
}

}  // namespace acebound::adversarial
