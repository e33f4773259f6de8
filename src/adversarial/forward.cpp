#include "adversarial/forward.h"

#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <numeric>
#include <utility>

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
    allowed_ = along(at::ones({std::ssize(rows)}, at::kBool), 0);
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
      if (equation.is_searched()) {
        search(index);
      } else if (equation.role == Role::shared) {
        share(index);
      } else {
        freeze(index, frozen_dimension++);
      }
    }
    return collect(pull_back);
  }

 private:
  [[nodiscard]] at::Tensor along(const at::Tensor& vector, std::int64_t dimension) const {
    std::vector<std::int64_t> shape(rank_, 1);
    shape[dimension] = vector.size(0);
    return vector.view(shape);
  }

  [[nodiscard]] at::Tensor constant(double value) const {
    return along(at::full({1}, value, at::kDouble), 0);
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

  void search(std::size_t index) {
    const Equation& equation = model_->blueprint().equations[index];
    const bool is_discrete = model_->problem().variable(equation.variable).is_discrete();
    ResponseLayer layer(
        model_->blueprint(), equation, is_discrete,
        {.inputs = arguments(equation, nullptr), .value = observed(equation.variable)});
    const std::vector<Site>& sites = generator_->sites();
    for (std::size_t number = responses_.size();
         number < sites.size() && sites[number].equation == index; ++number) {
      const Site& site = sites[number];
      const auto dimension = static_cast<std::int64_t>(number) + 1;
      const Values inputs = site_inputs(site);
      at::Tensor grid = along(to_tensor(site.grid), dimension);
      at::Tensor centre = constant(0);
      if (site.is_coupled) {
        const Prediction law = predict(index, &worlds_[site.world]);
        centre = law.centre;
        grid = grid + centre;
        laws_.push_back(proper(law.chances).flatten(1).expand({std::ssize(rows_), -1}));
      } else if (!is_discrete && number + 2 == sites.size() &&
                 equation.variable == model_->problem().outcome) {
        grid = layer.with_corners(grid, dimension, inputs, site_inputs(sites.back()));
      }
      const Choices choices = layer.choose(inputs, grid, dimension);
      allowed_ = allowed_.logical_and(choices.allowed);
      responses_.push_back(site.is_coupled ? choices.values - centre : choices.values);
      if (equation.variable != model_->problem().treatment) {
        assign(site, inputs,
               site.is_coupled ? within_reach(choices.values, site.variable) : choices.values);
      }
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
        matches = matches.logical_and(world.values.at(input) == level);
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

  Units collect(PullBack* pull_back) const {
    const at::Tensor places = allowed_.nonzero();
    // The flat position of each candidate in a tensor, whichever dimensions that spans.
    const auto at_candidates = [&](const at::Tensor& tensor) {
      const at::Tensor dense = tensor.contiguous();
      at::Tensor flat = at::zeros({places.size(0)}, at::kLong);
      for (std::int64_t dimension = 0; dimension < unit_rank_; ++dimension) {
        if (dense.size(dimension) > 1) {
          flat.add_(places.select(1, dimension), dense.stride(dimension));
        }
      }
      return dense.view(-1).index_select(0, flat);
    };
    Units units;
    const at::Tensor ends = allowed_.reshape({std::ssize(rows_), -1}).sum(1).cumsum(0).to(at::kInt);
    units.first = {0};
    units.first.insert(units.first.end(), ends.data_ptr<int>(),
                       ends.data_ptr<int>() + rows_.size());
    units.responses.resize(places.size(0), std::ssize(responses_));
    for (Eigen::Index site = 0; site < units.responses.cols(); ++site) {
      units.responses.col(site) = to_matrix(at_candidates(responses_[site].detach()));
    }
    const at::Tensor laws =
        laws_.empty() ? at::zeros({std::ssize(rows_), 0}, at::kDouble) : at::cat(laws_, 1);
    units.laws = to_matrix(laws);

    const auto outcomes = [&](const World& world) {
      const auto [least, most] = mean_outcome(world);
      const at::Tensor low = at_candidates(least);
      return std::array{low, least.is_same(most) ? low : at_candidates(most)};
    };
    const Objective& objective = generator_->objective();
    const std::array<at::Tensor, 2> to = outcomes(worlds_.front());
    const std::array<at::Tensor, 2> from = objective.from ? outcomes(worlds_.back()) : to;
    std::array<at::Tensor, 2> payoffs;
    for (const Side side : sides) {
      const std::size_t own = index_of(side);
      const at::Tensor& baseline = from.at(objective.from_factor < 0 ? 1 - own : own);
      at::Tensor payoff =
          objective.from ? to.at(own).add(baseline, objective.from_factor) : to.at(own);
      if (!objective.emphasis.empty()) {
        payoff = payoff * at_candidates(along(gather(objective.emphasis, rows_), 0));
      }
      payoffs.at(own) = payoff * sign_of(side);
      units.outcome_to.at(own) = to_matrix(to.at(own));
      units.outcome_from.at(own) = to_matrix(baseline);
      units.payoff.at(own) = to_matrix(payoffs.at(own));
    }
    if (pull_back != nullptr) {
      *pull_back = make_pull_back(payoffs, laws);
    }
    return units;
  }

  [[nodiscard]] PullBack make_pull_back(const std::array<at::Tensor, 2>& payoffs,
                                        const at::Tensor& laws) const {
    return [payoffs, laws, weights = weights_](Side side, const Eigen::VectorXd& shares,
                                               const Eigen::MatrixXd& law_shares) {
      const SingleThreaded scope;
      const at::AutoGradMode recording(true);
      const at::Tensor total =
          payoffs.at(index_of(side)).dot(to_tensor(std::span(shares.data(), shares.size()))) +
          (laws * to_tensor(law_shares)).sum();
      Gradient gradient(weights.size());
      if (!total.requires_grad()) {
        return gradient;
      }
      std::vector<at::Tensor> leaves;
      std::ranges::copy_if(weights, std::back_inserter(leaves), &at::Tensor::defined);
      const std::vector<at::Tensor> slopes =
          torch::autograd::grad({total}, leaves, {}, /*retain_graph=*/true, /*create_graph=*/false,
                                /*allow_unused=*/true);
      for (std::size_t index = 0, leaf = 0; index < weights.size(); ++index) {
        if (weights[index].defined() && slopes[leaf++].defined()) {
          gradient[index] = to_matrix(slopes[leaf - 1]);
        }
      }
      return gradient;
    };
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
  const SingleThreaded scope;
  const at::AutoGradMode recording(pull_back != nullptr);
  return Forward(generator, rows, uniforms).run(pull_back);
}

}  // namespace acebound::adversarial
