#include "adversarial/forward.h"

#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <utility>

#include "adversarial/collection.h"
#include "adversarial/mechanism.h"
#include "adversarial/response.h"

namespace acebound::adversarial {
namespace {

/// A prediction less certain than one observation is an extrapolation.
constexpr double max_leverage = 1.01;

/// The generated variables under one treatment value.
struct World {
  Values values;
  at::Tensor chance;     ///< of the frozen variables' values
  at::Tensor supported;  ///< whether every fitted equation was used where it has data
};

/// Every tensor has one dimension for the rows, one for each site and one for each equation's
/// frozen draws. Broadcasting then forms all candidates while each equation sees only its inputs.
class Forward {
 public:
  Forward(const Generator& generator, std::span<const int> rows, const Eigen::MatrixXd* uniforms)
      : generator_(&generator),
        model_(&generator.model()),
        rows_(rows),
        uniforms_(uniforms),
        unit_rank_(1 + std::ssize(generator.sites())),
        rank_(unit_rank_),
        weights_(model_->blueprint().equations.size()) {
    for (const Equation& equation : model_->blueprint().equations) {
      rank_ += equation.role == Role::frozen && equation.variable != model_->problem().outcome;
    }
    allowed_ = along(to_tensor(std::vector<double>(rows.size(), 1)), 0) > 0;
    for (const std::optional<double> treatment :
         {std::optional(generator.objective().to), generator.objective().from}) {
      if (treatment) {
        worlds_.push_back({.values = {{model_->problem().treatment, constant(*treatment)}},
                           .chance = constant(1),
                           .supported = constant(1) > 0});
      }
    }
  }

  Units run(PullBack* pull_back) {
    std::int64_t frozen_dimension = unit_rank_;
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      const Equation& equation = model_->blueprint().equations[index];
      if (const Mechanism* mechanism = model_->mechanism(index)) {
        weights_[index] =
            mechanism->uncertain().output_weights().detach().requires_grad_(pull_back != nullptr);
      }
      if (const Curves* curves = generator_->curves(index)) {
        search_curves(index, *curves);
      } else if (equation.is_searched()) {
        search(index);
      } else if (equation.role == Role::shared) {
        share(index);
      } else {
        freeze(index, frozen_dimension++);
      }
    }
    const auto [to_least, to_most] = mean_outcome(worlds_.front());
    const auto [from_least, from_most] = mean_outcome(worlds_.back());
    return collect_units(*generator_, rows_,
                         {.allowed = allowed_,
                          .responses = responses_,
                          .outcomes = {to_least, to_most, from_least, from_most},
                          .laws = laws_.empty() ? at::Tensor() : at::cat(laws_, 1),
                          .weights = weights_},
                         pull_back);
  }

 private:
  [[nodiscard]] at::Tensor along(const at::Tensor& vector, std::int64_t dimension) const {
    std::vector<std::int64_t> shape(rank_, 1);
    shape[dimension] = vector.size(0);
    return vector.view(shape);
  }

  [[nodiscard]] at::Tensor constant(double value) const {
    return along(to_tensor(std::span(&value, 1)), 0);
  }

  [[nodiscard]] at::Tensor observed(int variable) const {
    return along(gather(model_->problem().variable(variable).values, rows_), 0);
  }

  /// The equation's arguments in `world`, or as observed if that is null.
  [[nodiscard]] Values arguments(const Equation& equation, const World* world) const {
    Values values;
    for (const int variable : unite(equation.inputs, equation.context)) {
      const bool is_varied = world != nullptr && contains(equation.inputs, variable);
      values[variable] = is_varied ? world->values.at(variable) : observed(variable);
    }
    return values;
  }

  struct Prediction {
    at::Tensor centre;
    at::Tensor chances;  ///< along an extra last dimension; undefined if only the mean is fitted
  };

  /// Evaluates a fitted equation in `world`, noting where that has no data, or as observed.
  Prediction predict(std::size_t index, World* world) const {
    const Mechanism& mechanism = *model_->mechanism(index);
    const Values inputs = arguments(model_->blueprint().equations[index], world);
    const at::Tensor hidden = mechanism.uncertain().network().hidden(inputs);
    if (world != nullptr && !mechanism.is_parametric) {
      at::Tensor supported = mechanism.uncertain().leverage(hidden) <= max_leverage;
      for (const Overlap& overlap : mechanism.overlaps) {
        supported = supported.logical_and(overlap.covers(inputs.at(overlap.input()), rows_));
      }
      world->supported = world->supported.logical_and(supported);
    }
    const at::Tensor output = at::matmul(hidden, weights_[index]);
    if (!mechanism.chances) {
      return {.centre = output.squeeze(-1), .chances = {}};
    }
    return {.centre = mechanism.centre
                          ? at::matmul(hidden, mechanism.centre->output_weights()).squeeze(-1)
                          : constant(0),
            .chances = output};
  }

  /// Fitted shares can stray below zero where there are few data.
  static at::Tensor proper(const at::Tensor& chances) {
    const at::Tensor positive = chances.clamp_min(0) + 1e-12;
    return positive / positive.sum(-1, true);
  }

  [[nodiscard]] at::Tensor within_reach(const at::Tensor& value, int variable) const {
    const Interval reach = model_->reach(variable);
    return value.clamp(reach.low, reach.high);
  }

  void share(std::size_t index) {
    const int variable = model_->blueprint().equations[index].variable;
    const at::Tensor noise = observed(variable) - predict(index, nullptr).centre;
    for (World& world : worlds_) {
      world.values[variable] = predict(index, &world).centre + noise;
    }
  }

  void freeze(std::size_t index, std::int64_t dimension) {
    const int variable = model_->blueprint().equations[index].variable;
    const at::Tensor offsets = to_tensor(model_->mechanism(index)->offsets);
    for (World& world : worlds_) {
      const auto [centre, chances] = predict(index, &world);
      at::Tensor& value = world.values[variable];
      if (uniforms_ != nullptr) {
        value = within_reach(centre + drawn_offset(index, offsets, chances), variable);
      } else if (variable == model_->problem().outcome) {
        value = chances.defined() ? at::matmul(chances, offsets) : centre;
      } else {
        value = within_reach(centre + along(offsets, dimension), variable);
        world.chance = world.chance * chances.transpose(dimension, -1).squeeze(-1);
      }
    }
  }

  at::Tensor drawn_offset(std::size_t index, const at::Tensor& offsets, const at::Tensor& chances) {
    if (!chances.defined()) {
      return observed(model_->blueprint().equations[index].variable) -
             predict(index, nullptr).centre;
    }
    const at::Tensor uniform = along(
        to_tensor(Eigen::MatrixXd(uniforms_->col(static_cast<Eigen::Index>(index)))).flatten(), 0);
    const at::Tensor passed = (proper(chances).cumsum(-1) < uniform.unsqueeze(-1)).sum(-1);
    return offsets.take(passed.clamp_max(offsets.size(0) - 1));
  }

  [[nodiscard]] Values site_inputs(const Site& site) const {
    const VariableSet& inputs = model_->blueprint().equations[site.equation].inputs;
    Values values;
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      values[inputs[position]] = site.setting.empty()
                                     ? worlds_[site.world].values.at(inputs[position])
                                     : constant(site.setting[position]);
    }
    return values;
  }

  /// The values to try at a site, along `dimension`, and what its response is measured from.
  std::pair<at::Tensor, at::Tensor> grid_of(const Site& site, std::int64_t dimension) {
    const at::Tensor grid = along(to_tensor(site.grid), dimension);
    if (site.is_coupled) {
      const bool is_first = site.treatment == generator_->objective().to && site.world == 0;
      const Prediction law = predict(site.equation, is_first ? &worlds_.front() : &worlds_.back());
      laws_.push_back(proper(law.chances).flatten(1).expand({std::ssize(rows_), -1}));
      return {grid + law.centre, law.centre};
    }
    if (site.rulers.empty() || model_->problem().variable(site.variable).is_discrete()) {
      return {grid, {}};
    }
    std::vector<at::Tensor> grids = {grid};
    for (const auto& [guide, knots] : site.rulers) {
      grids.push_back(
          within_reach(along(gather(guide->centres, rows_), 0) + along(to_tensor(knots), dimension),
                       site.variable));
    }
    return {merge_grids(grids, dimension), {}};
  }

  void keep(const Site& site, const at::Tensor& values, const at::Tensor& centre) {
    responses_.push_back(site.is_coupled ? values - centre : values);
    if (site.variable != model_->problem().treatment) {
      assign(site, site_inputs(site),
             site.is_coupled ? within_reach(values, site.variable) : values);
    }
  }

  void search(std::size_t index) {
    const Equation& equation = model_->blueprint().equations[index];
    const bool is_discrete = model_->problem().variable(equation.variable).is_discrete();
    ResponseLayer layer(
        model_->blueprint(), equation, is_discrete,
        {.inputs = arguments(equation, nullptr), .value = observed(equation.variable)});
    const std::vector<Site>& sites = generator_->sites();
    for (const int number : generator_->sites_of({equation.variable})) {
      const Site& site = sites[number];
      const auto [grid, centre] = grid_of(site, number + 1);
      if (!site.is_coupled && !is_discrete && number + 2 == std::ssize(sites) &&
          equation.variable == model_->problem().outcome &&
          has_slope_limit(model_->blueprint(), equation)) {
        const auto [first, second] =
            layer.choose_pair({site_inputs(site), site_inputs(sites.back())},
                              {grid, grid_of(sites.back(), number + 2).first}, number + 1);
        allowed_ = allowed_.logical_and(first.allowed).logical_and(second.allowed);
        keep(site, first.values, {});
        keep(sites.back(), second.values, {});
        return;
      }
      const Choices choices = layer.choose(site_inputs(site), grid, number + 1);
      allowed_ = allowed_.logical_and(choices.allowed);
      keep(site, choices.values, centre);
    }
  }

  /// All the sites of a polynomial share the dimension of the first.
  void search_curves(std::size_t index, const Curves& curves) {
    const Problem& problem = model_->problem();
    const int variable = model_->blueprint().equations[index].variable;
    const std::vector<int> numbers = generator_->sites_of({variable});
    std::vector<at::Tensor> grids;
    std::vector<at::Tensor> centres;
    for (const int number : numbers) {
      const auto [grid, centre] = grid_of(generator_->sites()[number], 1);
      grids.push_back(within_reach(grid, variable).flatten(1).expand({std::ssize(rows_), -1}));
      centres.push_back(centre);
    }
    const Choices choices =
        choose_curves(curves, observed(problem.treatment), observed(variable), grids);
    std::vector<std::int64_t> shape(rank_, 1);
    shape[0] = std::ssize(rows_);
    shape[numbers.front() + 1] = choices.allowed.size(1);
    allowed_ = allowed_.logical_and(choices.allowed.view(shape));
    for (int node = 0; node < std::ssize(numbers); ++node) {
      keep(generator_->sites()[numbers[node]], choices.values.select(2, node).reshape(shape),
           centres[node]);
    }
  }

  /// Gives the site's value to each world that has its inputs.
  void assign(const Site& site, const Values& inputs, const at::Tensor& value) {
    if (site.setting.empty()) {
      worlds_[site.world].values[site.variable] = value;
      return;
    }
    for (World& world : worlds_) {
      at::Tensor matches = constant(1) > 0;
      for (const auto& [input, level] : inputs) {
        matches = matches.logical_and(
            (world.values.contains(input) ? world.values.at(input) : observed(input)) == level);
      }
      at::Tensor& known = world.values[site.variable];
      if (matches.all().item<bool>() || (!known.defined() && matches.any().item<bool>())) {
        known = value;
      } else if (matches.any().item<bool>()) {
        known = at::where(matches, value, known);
      }
    }
  }

  /// The mean outcome over the frozen draws, at its least and greatest.
  [[nodiscard]] std::array<at::Tensor, 2> mean_outcome(const World& world) const {
    const int outcome = model_->problem().outcome;
    const auto total = [&](at::Tensor tensor) {
      for (std::int64_t dimension = unit_rank_; dimension < rank_; ++dimension) {
        tensor = tensor.sum(dimension, true);
      }
      return tensor;
    };
    const at::Tensor& value = world.values.at(outcome);
    if (world.supported.all().item<bool>()) {
      const at::Tensor mean = total(world.chance * value);
      return {mean, mean};
    }
    const Interval reach = model_->reach(outcome);
    const at::Tensor unsupported = world.supported.logical_not();
    // Where an upstream fit has no data its shares mean nothing, so they are never divided by.
    const at::Tensor known = total((world.chance * value).masked_fill(unsupported, 0));
    const at::Tensor rest = total(world.chance * unsupported).clamp(0, 1);
    return {known + rest * reach.low, known + rest * reach.high};
  }

  const Generator* generator_;
  const Model* model_;
  std::span<const int> rows_;
  const Eigen::MatrixXd* uniforms_;
  std::int64_t unit_rank_;  ///< the rows' and the sites' dimensions
  std::int64_t rank_;
  std::vector<at::Tensor> weights_;  ///< by equation; undefined if open
  std::vector<World> worlds_;
  at::Tensor allowed_;
  std::vector<at::Tensor> responses_;
  std::vector<at::Tensor> laws_;
};

}  // namespace

Units run_forward(const Generator& generator, std::span<const int> rows,
                  const Eigen::MatrixXd* uniforms, PullBack* pull_back) {
  const TensorScope scope(generator.model().problem().settings.device);
  const at::AutoGradMode recording(pull_back != nullptr);
  return Forward(generator, rows, uniforms).run(pull_back);
}

}  // namespace acebound::adversarial
