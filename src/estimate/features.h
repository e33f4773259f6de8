#pragma once

#include <Eigen/Core>
#include <vector>

#include "data/sample.h"
#include "estimate/marks.h"

namespace acebound {

/// Where a value lies among an input's knots.
struct Position {
  int knot = 0;
  float fraction = 0;  ///< of the way to the next knot
};

/// Standardised functions of one input, smoothest first: a line, a parabola and then waves in the
/// rank, or one contrast for each category. They do not depend on the input's units.
class InputFeatures {
 public:
  /// `weights` are those of `rows`, from which the knots and the scaling are taken. The rows' own
  /// places go to `positions`.
  InputFeatures(const Variable& variable, const std::vector<int>& rows,
                const std::vector<double>& weights, std::vector<Position>& positions);

  [[nodiscard]] int size() const { return static_cast<int>(table_.cols()); }
  /// How many leading features every model holds, and how many may enter products.
  [[nodiscard]] int always_used() const;
  [[nodiscard]] int interacting() const;
  /// The number of knots at which a model may jump.
  [[nodiscard]] int steps() const;
  /// With too many categories for a contrast each, their number: each then gets a random effect.
  [[nodiscard]] int offsets() const;

  [[nodiscard]] int knots() const { return knots_.size(); }
  [[nodiscard]] Position locate(double value) const {
    value *= direction_;
    const int knot = knots_.place_of(value);
    if (knot + 1 == knots() || value <= knots_[knot]) {
      return {.knot = knot};
    }
    return {
        .knot = knot,
        .fraction = static_cast<float>((value - knots_[knot]) / (knots_[knot + 1] - knots_[knot]))};
  }
  /// Feature `size() + k` is the step up at knot `k`.
  [[nodiscard]] float value(int feature, Position position) const {
    if (feature >= size()) {
      return position.knot >= feature - size() ? 1.0F : -1.0F;
    }
    const float left = table_(position.knot, feature);
    return left + (position.fraction * (table_(position.knot + 1, feature) - left));
  }

 private:
  VariableType type_;
  double direction_;
  Marks knots_;
  Eigen::MatrixXf table_;  ///< one row for each knot, and the last one again
};

}  // namespace acebound
