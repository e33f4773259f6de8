#include "adversarial/collection.h"

#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <utility>

#include "adversarial/candidates.h"

namespace acebound::adversarial {
namespace {

PullBack make_pull_back(Candidates candidates, const Generated& generated, Device device) {
  return [candidates = std::move(candidates), outcomes = generated.outcomes, laws = generated.laws,
          weights = generated.weights,
          device](const Outcomes& outcome_shares, const Eigen::MatrixXd& law_shares) {
    const TensorScope scope(device);
    std::vector<at::Tensor> outputs;
    std::vector<at::Tensor> seeds;
    for (int column = 0; column < std::ssize(outcomes); ++column) {
      if (outcomes.at(column).requires_grad() && !outcome_shares.col(column).isZero(0)) {
        outputs.push_back(outcomes.at(column));
        seeds.push_back(candidates.sum_into(outputs.back(), outcome_shares.col(column)));
      }
    }
    if (laws.defined() && laws.requires_grad()) {
      outputs.push_back(laws);
      seeds.push_back(to_tensor(law_shares));
    }
    Gradient gradient(weights.size());
    if (outputs.empty()) {
      return gradient;
    }
    std::vector<at::Tensor> leaves;
    std::ranges::copy_if(weights, std::back_inserter(leaves), &at::Tensor::defined);
    const std::vector<at::Tensor> slopes =
        torch::autograd::grad(outputs, leaves, seeds, /*retain_graph=*/true, /*create_graph=*/false,
                              /*allow_unused=*/true);
    for (std::size_t index = 0, leaf = 0; index < weights.size(); ++index) {
      if (weights[index].defined() && slopes[leaf++].defined()) {
        gradient[index] = to_matrix(slopes[leaf - 1]);
      }
    }
    return gradient;
  };
}

}  // namespace

Units collect_units(const Generator& generator, std::span<const int> rows,
                    const Generated& generated, PullBack* pull_back) {
  Candidates candidates(generated.allowed);
  Units units;
  units.first = candidates.first();
  units.responses.resize(units.first.back(), std::ssize(generated.responses));
  for (Eigen::Index site = 0; site < units.responses.cols(); ++site) {
    candidates.read(generated.responses[site], units.responses.col(site));
  }
  units.laws =
      generated.laws.defined() ? to_matrix(generated.laws) : Eigen::MatrixXd(rows.size(), 0);
  units.outcomes.resize(units.first.back(), Eigen::NoChange);
  for (int column = 0; column < std::ssize(generated.outcomes); ++column) {
    candidates.read(generated.outcomes.at(column), units.outcomes.col(column));
  }
  const Objective& objective = generator.objective();
  for (const Side side : sides) {
    Eigen::VectorXd& payoff = units.payoff.at(index_of(side));
    payoff = units.outcomes.lazyProduct(objective.prices(side).transpose());
    for (int anchor = 0; !objective.emphasis.empty() && anchor < units.anchors(); ++anchor) {
      units.of_anchor(payoff, anchor) *= objective.emphasis[rows[anchor]];
    }
  }
  if (pull_back != nullptr) {
    *pull_back = make_pull_back(std::move(candidates), generated,
                                generator.model().problem().settings.device);
  }
  return units;
}

}  // namespace acebound::adversarial
