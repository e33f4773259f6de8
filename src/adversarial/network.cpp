#include "adversarial/network.h"

#include <algorithm>

#include "adversarial/algebra.h"

namespace acebound::adversarial {
namespace {

constexpr double max_listed_width = 4096;
constexpr int whitening_points = 200;

/// Natural cubic spline units (Hastie, Tibshirani and Friedman 2009, equation 5.4).
at::Tensor spline_units(const at::Tensor& x, const at::Tensor& knots) {
  const std::int64_t count = knots.size(0);
  const at::Tensor cubes = at::relu(x - knots).pow(3);
  const at::Tensor divided = (cubes.narrow(-1, 0, count - 1) - cubes.narrow(-1, count - 1, 1)) /
                             (knots[count - 1] - knots.narrow(0, 0, count - 1));
  return at::cat({x, divided.narrow(-1, 0, count - 2) - divided.narrow(-1, count - 2, 1)}, -1);
}

}  // namespace

at::Tensor Network::Layer::raw(const at::Tensor& value) const {
  const at::Tensor column = value.unsqueeze(-1);
  if (levels.defined()) {
    return (column == levels).to(at::kDouble);
  }
  const at::Tensor x = (column - origin) / scale;
  std::vector<at::Tensor> parts = {knots.defined() ? spline_units(x, knots) : x};
  while (std::ssize(parts) < degree) {
    parts.push_back(parts.back() * x);
  }
  if (atoms.defined()) {
    parts.push_back((column == atoms).to(at::kDouble));
  }
  return parts.size() == 1 ? parts.front() : at::cat(parts, -1);
}

at::Tensor Network::Layer::units(const at::Tensor& value) const {
  return levels.defined() ? raw(value) : at::matmul(raw(value) - means, whitening);
}

Network::Layer Network::make_layer(const Problem& problem, const Spread& spread, int variable,
                                   int knots, const Architecture& architecture) {
  const Variable& column = problem.variable(variable);
  const auto degree = architecture.degrees.find(variable);
  const bool is_polynomial =
      degree != architecture.degrees.end() && column.type != VariableType::categorical;
  Layer layer;
  layer.variable = variable;
  if (column.is_discrete() && !is_polynomial) {
    layer.levels = to_tensor(std::span(column.levels).subspan(1));
    layer.size = layer.levels.size(0);
    return layer;
  }
  layer.origin = spread.quantile(0.5);
  layer.scale = spread.range().width() > 0 ? spread.range().width() : 1;
  const std::vector<double> places = spread.knots(knots + 2);
  if (is_polynomial) {
    layer.degree = degree->second;
  } else if (places.size() > 2) {
    layer.knots = (to_tensor(places) - layer.origin) / layer.scale;
  }
  if (const std::vector<double> atoms = spread.atoms(); !is_polynomial && !atoms.empty()) {
    layer.atoms = to_tensor(atoms);
  }
  const at::Tensor raw = layer.raw(to_tensor(spread.with_atoms(spread.knots(whitening_points))));
  layer.means = raw.mean(0);
  layer.size = raw.size(1);
  const at::Tensor centred = raw - layer.means;
  layer.whitening =
      to_tensor(whitening_of(to_matrix(centred.t().mm(centred) / raw.size(0)), 1e-14));
  return layer;
}

Network::Network(const Problem& problem, const std::map<int, Spread>& spreads,
                 const VariableSet& arguments, const Architecture& architecture) {
  for (const int variable : arguments) {
    terms_.push_back({static_cast<int>(layers_.size())});
    layers_.push_back(
        make_layer(problem, spreads.at(variable), variable, architecture.knots, architecture));
    width_ += static_cast<double>(layers_.back().size);
  }
  if (architecture.order > 1 && arguments.size() > 1) {
    for (const int variable : arguments) {
      layers_.push_back(make_layer(problem, spreads.at(variable), variable,
                                   architecture.product_knots, architecture));
    }
    add_products({}, arguments.size(), architecture.all_products, architecture);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the architecture's order
void Network::add_products(const std::vector<int>& term, std::size_t next, bool has_focus,
                           const Architecture& architecture) {
  if (term.size() > 1 && has_focus) {
    double size = 1;
    for (const int layer : term) {
      size *= static_cast<double>(layers_[layer].size);
    }
    terms_.push_back(term);
    width_ = width_ + size > max_listed_width ? infinity : width_ + size;
  }
  for (; std::ssize(term) < architecture.order && next < layers_.size() && width_ < infinity;
       ++next) {
    if (layers_[next].size > 0) {
      std::vector<int> longer = term;
      longer.push_back(static_cast<int>(next));
      add_products(longer, next + 1,
                   has_focus || contains(architecture.focus, layers_[next].variable), architecture);
    }
  }
}

at::Tensor Network::hidden(const Values& values) const {
  std::vector<at::Tensor> units;
  std::vector<std::int64_t> shape;
  for (const Layer& layer : layers_) {
    const at::Tensor& value = values.at(layer.variable);
    units.push_back(layer.units(value));
    shape = at::infer_size(shape, value.sizes());
  }
  shape.push_back(1);
  std::vector<at::Tensor> parts = {on_device(at::ones(shape, at::kDouble))};
  for (const std::vector<int>& term : terms_) {
    at::Tensor product = units[term.front()];
    for (const int layer : std::span(term).subspan(1)) {
      product = (product.unsqueeze(-1) * units[layer].unsqueeze(-2)).flatten(-2);
    }
    shape.back() = product.size(-1);
    parts.push_back(product.expand(shape));
  }
  return at::cat(parts, -1);
}

}  // namespace acebound::adversarial
