#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "adversarial/blueprint.h"
#include "adversarial/curves.h"
#include "adversarial/tensors.h"

namespace acebound::adversarial {

/// A point that a unit's response function passes through.
struct Point {
  Values inputs;
  at::Tensor value;  ///< NaN where it was not observed
};

/// The values that a response may take at one site, along a dimension of their own.
struct Choices {
  at::Tensor values;
  at::Tensor allowed;  ///< false for an impossible or repeated value
};

/// The values of several grids along `dimension`, ascending.
[[nodiscard]] at::Tensor merge_grids(const std::vector<at::Tensor>& parts, std::int64_t dimension);

/// The polynomials through each row's observed point, as values [rows, candidates, nodes] and flags
/// [rows, candidates]. Each node has a grid of shape [rows, values].
[[nodiscard]] Choices choose_curves(const Curves& curves, const at::Tensor& inputs,
                                    const at::Tensor& values, const std::vector<at::Tensor>& grids);

/// The last layer of a searched equation. It clips each generated weight to what the points that
/// the response already passes through leave possible, so that every unit obeys the assumptions.
/// Limits that hold between each pair of points extend to a whole function (McShane 1934).
class ResponseLayer {
 public:
  ResponseLayer(const Blueprint& blueprint, const Equation& equation, bool is_discrete,
                Point anchor);

  /// `grid` ascends along `dimension`. The result becomes one more point of the response.
  Choices choose(const Values& inputs, const at::Tensor& grid, std::int64_t dimension);

  /// The same for the last two sites of a response, whose score is linear between the values of
  /// their grids. The first also gets the corners: values from which a limit just reaches one of
  /// the second's. Each is allowed only with the second site at that limit.
  std::array<Choices, 2> choose_pair(const std::array<Values, 2>& inputs,
                                     const std::array<at::Tensor, 2>& grids,
                                     std::int64_t dimension);

 private:
  struct Band {
    at::Tensor low;
    at::Tensor high;
  };
  /// What the response can be at `inputs`, given that it passes through `point`.
  [[nodiscard]] Band band(const Point& point, const Values& inputs) const;

  std::map<int, Interval> slopes_;
  bool is_discrete_;
  std::vector<Point> points_;
};

}  // namespace acebound::adversarial
