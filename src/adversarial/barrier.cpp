#include "adversarial/barrier.h"

#include <algorithm>
#include <cmath>

#include "support/interval.h"

namespace acebound::adversarial {
namespace {

/// The share of its way to zero that a multiplier may go in one step.
constexpr double boundary_share = 0.98;
/// How far a slack may stray from the one that its multiplier implies.
constexpr double slack_drift = 30;

}  // namespace

double Barrier::value(const Eigen::VectorXd& multipliers) const {
  double total = 0;
  for (const int place : places_) {
    total += multipliers[place] > 0 ? -weight_ * std::log(multipliers[place]) : infinity;
  }
  return total;
}

void Barrier::add_derivatives(const Eigen::VectorXd& multipliers, Eigen::VectorXd& gradient,
                              Banded& curvature) {
  for (std::size_t index = 0; index < places_.size(); ++index) {
    const int place = places_[index];
    const double implied = weight_ / multipliers[place];
    double& slack = slacks_[index];
    slack = slack == 0 ? implied : std::clamp(slack, implied / slack_drift, implied * slack_drift);
    gradient[place] -= implied;
    curvature(place, place) += slack / multipliers[place];
  }
}

double Barrier::follow(const Eigen::VectorXd& multipliers, const Eigen::VectorXd& step) {
  double length = 1;
  for (std::size_t index = 0; index < places_.size(); ++index) {
    const int place = places_[index];
    if (step[place] < 0) {
      length = std::min(length, boundary_share * multipliers[place] / -step[place]);
    }
    slacks_[index] = (weight_ - (slacks_[index] * step[place])) / multipliers[place];
  }
  return length;
}

double Barrier::remove_surplus(const Eigen::VectorXd& multipliers,
                               Eigen::VectorXd& imbalance) const {
  double price = 0;
  for (const int place : places_) {
    price += multipliers[place] * std::max(imbalance[place], 0.0);
    imbalance[place] = std::min(imbalance[place], 0.0);
  }
  return price;
}

}  // namespace acebound::adversarial
