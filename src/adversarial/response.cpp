#include "adversarial/response.h"

#include <utility>

namespace acebound::adversarial {
namespace {

/// Rounding in a slope limit times a distance must not rule out a level that is just reachable.
constexpr double level_tolerance = 1e-9;

at::Tensor concatenate(const std::vector<at::Tensor>& parts, std::int64_t dimension) {
  std::vector<std::int64_t> shape;
  for (const at::Tensor& part : parts) {
    shape = at::infer_size(shape, part.narrow(dimension, 0, 1).sizes());
  }
  std::vector<at::Tensor> expanded;
  for (const at::Tensor& part : parts) {
    shape[dimension] = part.size(dimension);
    expanded.push_back(part.expand(shape));
  }
  return at::cat(expanded, dimension);
}

}  // namespace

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

at::Tensor ResponseLayer::with_corners(const at::Tensor& grid, std::int64_t dimension,
                                       const Values& inputs, const Values& later) const {
  const at::Tensor least = grid.amin(dimension, true);
  const at::Tensor most = grid.amax(dimension, true);
  const Band there = band(points_.front(), later);
  const at::Tensor from_top =
      band({.inputs = later, .value = at::minimum(there.high, most)}, inputs).low;
  const at::Tensor from_bottom =
      band({.inputs = later, .value = at::maximum(there.low, least)}, inputs).high;
  const at::Tensor joined =
      concatenate({grid, at::maximum(from_top, least), at::minimum(from_bottom, most)}, dimension);
  return std::get<0>(joined.sort(dimension));
}

}  // namespace acebound::adversarial
