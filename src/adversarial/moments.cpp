#include "adversarial/moments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/interval.h"
#include "support/vectorised.h"

namespace acebound::adversarial {
namespace {

/// Below this many temperatures from the best, a candidate's share is under 1e-10.
constexpr double negligible = -23;

ACEBOUND_VECTORISED void exponentiate(std::span<double> leads) noexcept {
  for (double& lead : leads) {
    const double power = exponential(std::max(lead, negligible));
    lead = lead < negligible ? 0 : power;
  }
}

}  // namespace

void price_features(std::span<const Link> links, const Eigen::VectorXd& multipliers,
                    std::span<double> prices) {
  std::ranges::fill(prices, 0);
  for (const Link& link : links) {
    for (int index = 0; index < link.length; ++index) {
      prices[link.feature + index] += link.weight * multipliers[link.multiplier + index];
    }
  }
}

double soften(std::span<double> scores, std::span<const int> first, std::span<const double> weights,
              double temperature) {
  const auto of_anchor = [&](std::size_t anchor) {
    return scores.subspan(first[anchor], first[anchor + 1] - first[anchor]);
  };
  const double coldness = 1 / temperature;
  double value = 0;
  for (std::size_t anchor = 0; anchor + 1 < first.size(); ++anchor) {
    const double best = std::ranges::max(of_anchor(anchor));
    for (double& score : of_anchor(anchor)) {
      score = (score - best) * coldness;
    }
    value += weights.empty() ? 0 : weights[anchor] * best;
  }
  exponentiate(scores);
  for (std::size_t anchor = 0; anchor + 1 < first.size(); ++anchor) {
    const std::span<double> own = of_anchor(anchor);
    if (const double total = std::reduce(own.begin(), own.end()); total != 1) {
      const double inverse = 1 / total;
      for (double& share : own) {
        share *= inverse;
      }
      value += weights.empty() ? 0 : weights[anchor] * temperature * std::log(total);
    }
  }
  return value;
}

Eigen::VectorXd Moments::scores(const Eigen::VectorXd& payoff,
                                const Eigen::VectorXd& multipliers) const {
  Eigen::VectorXd all = payoff;
  std::vector<double> prices(features->count);
  for (int anchor = 0; anchor < links.rows(); ++anchor) {
    price_features(links.row(anchor), multipliers, prices);
    for (int unit = first[anchor]; unit < first[anchor + 1]; ++unit) {
      all[unit] += dot(features->row(unit), prices.data());
    }
  }
  return all;
}

double Moments::best_score(int anchor, const Eigen::VectorXd& payoff,
                           const Eigen::VectorXd& multipliers, std::vector<double>& prices) const {
  prices.resize(features->count);
  price_features(links.row(anchor), multipliers, prices);
  double best = -infinity;
  for (int unit = first[anchor]; unit < first[anchor + 1]; ++unit) {
    best = std::max(best, payoff[unit] + dot(features->row(unit), prices.data()));
  }
  return best - dot(of_anchor.row(anchor), multipliers.data());
}

Eigen::VectorXd Moments::best_response(const Eigen::VectorXd& payoff,
                                       const Eigen::VectorXd& multipliers,
                                       double temperature) const {
  Eigen::VectorXd shares = scores(payoff, multipliers);
  soften({shares.data(), static_cast<std::size_t>(shares.size())}, first, {}, temperature);
  return shares;
}

}  // namespace acebound::adversarial
