#include "adversarial/response.h"

#include <algorithm>
#include <utility>

namespace acebound::adversarial {
namespace {

/// Rounding in a slope limit times a distance must not rule out a level that is just reachable.
constexpr double level_tolerance = 1e-9;

}  // namespace

at::Tensor merge_grids(const std::vector<at::Tensor>& parts, std::int64_t dimension) {
  std::vector<std::int64_t> shape;
  for (const at::Tensor& part : parts) {
    shape = at::infer_size(shape, part.narrow(dimension, 0, 1).sizes());
  }
  std::vector<at::Tensor> expanded;
  for (const at::Tensor& part : parts) {
    shape[dimension] = part.size(dimension);
    expanded.push_back(part.expand(shape));
  }
  return std::get<0>(at::cat(expanded, dimension).sort(dimension));
}

Choices choose_curves(const Curves& curves, const at::Tensor& inputs, const at::Tensor& values,
                      const std::vector<at::Tensor>& grids) {
  const Eigen::MatrixXd seen = to_matrix(at::stack({inputs.flatten(), values.flatten()}));
  std::vector<Eigen::MatrixXd> by_row;
  std::ranges::transform(grids, std::back_inserter(by_row),
                         [](const at::Tensor& grid) { return to_matrix(grid.t()); });
  std::vector<std::vector<std::vector<double>>> found;
  std::size_t most = 1;
  for (Eigen::Index row = 0; row < seen.cols(); ++row) {
    std::vector<std::span<const double>> own;
    own.reserve(by_row.size());
    for (const Eigen::MatrixXd& grid : by_row) {
      own.emplace_back(grid.col(row).data(), grid.rows());
    }
    found.push_back(curves.through(seen(0, row), seen(1, row), own));
    most = std::max(most, found.back().size());
  }
  std::vector<double> heights;
  std::vector<double> is_real;
  for (const auto& candidates : found) {
    for (std::size_t index = 0; index < most; ++index) {
      std::ranges::copy(candidates.at(std::min(index, candidates.size() - 1)),
                        std::back_inserter(heights));
      is_real.push_back(index < candidates.size() ? 1 : 0);
    }
  }
  return {.values = to_tensor(heights).view({seen.cols(), -1, std::ssize(grids)}),
          .allowed = to_tensor(is_real).view({seen.cols(), -1}) > 0};
}

ResponseLayer::ResponseLayer(const Blueprint& blueprint, const Equation& equation, bool is_discrete,
                             Point anchor)
    : is_discrete_(is_discrete), points_{std::move(anchor)} {
  for (const int input : equation.inputs) {
    slopes_[input] = blueprint.slope(input, equation.variable);
  }
}

ResponseLayer::Band ResponseLayer::band(const Point& point, const Values& inputs) const {
  const at::Tensor missing = point.value.isnan();
  Band band{.low = point.value.masked_fill(missing, -infinity),
            .high = point.value.masked_fill(missing, infinity)};
  for (const auto& [input, slope] : slopes_) {
    const at::Tensor step = inputs.at(input) - point.inputs.at(input);
    const auto change = [&](double forwards, double backwards) {
      // An infinite limit takes no part in the gradient, where it would leave NaN.
      const auto times = [&](double limit) {
        return (std::isinf(limit) ? step.detach() : step) * limit;
      };
      return at::where(step > 0, times(forwards), times(backwards)).masked_fill(step == 0, 0);
    };
    band.low = band.low + change(slope.low, slope.high);
    band.high = band.high + change(slope.high, slope.low);
  }
  return band;
}

Choices ResponseLayer::choose(const Values& inputs, const at::Tensor& grid,
                              std::int64_t dimension) {
  Choices choices{.values = grid, .allowed = at::ones_like(grid, at::kBool)};
  for (const Point& point : points_) {
    const Band limits = band(point, inputs);
    // A band that cuts nothing off is skipped, which keeps the sites' dimensions apart.
    if (!(limits.low > choices.values.amin(dimension, true)).any().item<bool>() &&
        !(limits.high < choices.values.amax(dimension, true)).any().item<bool>()) {
      continue;
    }
    if (is_discrete_) {
      const at::Tensor slack = level_tolerance * (grid.max() - grid.min());
      choices.allowed = choices.allowed.logical_and(grid + slack >= limits.low)
                            .logical_and(grid - slack <= limits.high);
    } else {
      choices.values = at::minimum(at::maximum(choices.values, limits.low), limits.high);
    }
  }
  if (!is_discrete_) {
    choices.allowed = choices.values != choices.values.roll(1, dimension);
    choices.allowed.narrow(dimension, 0, 1).fill_(true);
  }
  points_.push_back({.inputs = inputs, .value = choices.values});
  return choices;
}

std::array<Choices, 2> ResponseLayer::choose_pair(const std::array<Values, 2>& inputs,
                                                  const std::array<at::Tensor, 2>& grids,
                                                  std::int64_t dimension) {
  const auto clipped = [&](const at::Tensor& grid, const Values& at) {
    const Band limits = band(points_.front(), at);
    return at::minimum(at::maximum(grid, limits.low), limits.high);
  };
  const auto [least, most] = at::aminmax(grids[0], dimension, true);
  const Band reaching =
      band({.inputs = inputs[1],
            .value = clipped(grids[1], inputs[1]).transpose(dimension, dimension + 1)},
           inputs[0]);
  const at::Tensor own = clipped(grids[0], inputs[0]);
  const Choices first = choose(
      inputs[0],
      merge_grids({grids[0], reaching.low.clamp(least, most), reaching.high.clamp(least, most)},
                  dimension),
      dimension);
  const Band tie = band(points_.back(), inputs[1]);
  Choices second = choose(inputs[1], grids[1], dimension + 1);
  const at::Tensor is_own =
      (first.values == own.transpose(dimension, dimension + 1)).any(dimension + 1, true);
  const at::Tensor slack = level_tolerance * second.values.abs().clamp_min(first.values.abs());
  second.allowed = second.allowed.logical_and(is_own.logical_or(second.values - slack <= tie.low)
                                                  .logical_or(second.values + slack >= tie.high));
  return {first, second};
}

}  // namespace acebound::adversarial
