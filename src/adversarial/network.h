#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "adversarial/grid.h"
#include "adversarial/tensors.h"
#include "problem/problem.h"

namespace acebound::adversarial {

/// The size of a network's hidden layer.
struct Architecture {
  int knots = 0;          ///< inner spline knots for each continuous variable on its own
  int product_knots = 0;  ///< the same within products
  int order = 1;          ///< the most variables in one product
  /// Whether variables outside `focus` also form products among themselves.
  bool all_products = false;
  VariableSet focus;
  /// Numeric variables that enter as a polynomial of this degree instead.
  std::map<int, int> degrees;
};

/// The hidden layer of a structural equation: spline, power and indicator units of its arguments,
/// and their products. An equation is this layer times its output weights.
class Network {
 public:
  /// `spreads` has one for each argument.
  Network(const Problem& problem, const std::map<int, Spread>& spreads,
          const VariableSet& arguments, const Architecture& architecture);

  /// The number of hidden units, with the constant. Infinite if there are too many to list.
  [[nodiscard]] double width() const { return width_; }
  /// The hidden units, along a new last dimension.
  [[nodiscard]] at::Tensor hidden(const Values& values) const;

 private:
  /// The units of one variable.
  struct Layer {
    int variable = 0;
    double origin = 0;
    double scale = 1;
    at::Tensor levels;     ///< defined for indicators
    at::Tensor knots;      ///< defined for a spline
    at::Tensor atoms;      ///< indicators beside a spline
    int degree = 1;        ///< otherwise
    at::Tensor whitening;  ///< makes the units orthonormal on the data
    at::Tensor means;
    std::int64_t size = 0;

    [[nodiscard]] at::Tensor raw(const at::Tensor& value) const;
    [[nodiscard]] at::Tensor units(const at::Tensor& value) const;
  };

  static Layer make_layer(const Problem& problem, const Spread& spread, int variable, int knots,
                          const Architecture& architecture);
  void add_products(const std::vector<int>& term, std::size_t next, bool has_focus,
                    const Architecture& architecture);

  std::vector<Layer> layers_;  ///< one for each argument alone, then one for each within products
  std::vector<std::vector<int>> terms_;
  double width_ = 1;
};

}  // namespace acebound::adversarial
