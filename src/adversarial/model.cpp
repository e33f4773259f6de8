#include "adversarial/model.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "adversarial/mechanism.h"
#include "inference/sampling.h"
#include "support/random.h"

namespace acebound::adversarial {
namespace {

/// In observed ranges: where an infinite limit is put, and the least effect that it can explain.
constexpr double stand_in_distance = 1e10;
constexpr double unbounded_effect = 1e3;

}  // namespace

void accumulate(Gradient& total, const Gradient& part) {
  total.resize(std::max(total.size(), part.size()));
  for (std::size_t index = 0; index < part.size(); ++index) {
    if (total[index].size() == 0) {
      total[index] = part[index];
    } else if (part[index].size() > 0) {
      total[index] += part[index];
    }
  }
}

Model::Model(const Problem& problem, const VariableSet& conditioned, Control& control)
    : problem_(problem) {
  VariableSet unpinned;
  do {
    blueprint_ = make_blueprint(problem, conditioned, unpinned);
  } while (!fit_mechanisms(unpinned, control));
  test_shared_equations(control);
  list_observed(control);

  for (const Constraint& constraint : blueprint_.constraints) {
    comparers_.push_back(std::make_unique<Comparer>(problem_, blueprint_, constraint));
    add_guides(problem_, *comparers_.back(), reach(constraint.independence.responses.back()),
               guides_, control);
  }
  if (has_constraints()) {
    folds_ = fold_weights(sample(), fold_count, fold_seed);
  }
}

bool Model::has_constraints() const {
  return !comparers_.empty() || !blueprint_.separations.empty() ||
         !blueprint_.with_role({Role::coupled}).empty();
}

bool Model::is_cramped() const {
  return std::ranges::any_of(mechanisms_,
                             [](const auto& fitted) { return fitted && fitted->is_cramped; });
}

bool Model::fit_mechanisms(VariableSet& unpinned, Control& control) {
  const std::vector<Equation>& equations = blueprint_.equations;
  mechanisms_.assign(equations.size(), nullptr);
  control.for_each(equations.size(), [&](std::size_t index) {
    if (equations[index].role != Role::open) {
      if (auto fitted = fit_mechanism(problem_, blueprint_, equations[index], control)) {
        mechanisms_[index] = std::make_shared<const Mechanism>(std::move(*fitted));
      }
    }
  });
  const VariableSet before = unpinned;
  for (std::size_t index = 0; index < equations.size(); ++index) {
    if (equations[index].role == Role::shared && !mechanisms_[index]) {
      unpinned = unite(unpinned, {equations[index].variable});
    }
  }
  return unpinned == before;
}

void Model::test_shared_equations(Control& control) {
  const TensorScope scope(problem_.settings.device);
  for (std::size_t index = 0; index < mechanisms_.size(); ++index) {
    const Equation& equation = blueprint_.equations[index];
    if (equation.role != Role::shared) {
      continue;
    }
    const Mechanism& fitted = *mechanisms_[index];
    strength_ = std::min(strength_, fitted.centre->strength());
    // A spline's own error would pass for a contradiction in a large sample.
    const FitTest test =
        fitted.is_parametric ? fitted.centre->overidentification(control) : FitTest{};
    if (test.p_value < shared_fit_.p_value) {
      shared_fit_ = test;
      shared_fit_.constraint =
          "the mean of the noise in " + blueprint_.diagram.names[equation.variable] +
          " must not depend on " + blueprint_.diagram.list(equation.instruments);
    }
  }
}

void Model::list_observed(Control& control) {
  for (const Equation& equation : blueprint_.equations) {
    covariates_ = unite(covariates_, equation.context);
    if (equation.role != Role::frozen) {
      anchored_ = unite(anchored_, unite(equation.inputs, {equation.variable}));
    }
  }
  covariates_ = subtract(covariates_, anchored_);
  const VariableSet read = unite(unite(anchored_, covariates_), {problem_.outcome});
  std::vector<std::optional<Spread>> found(read.size());
  control.for_each(read.size(), [&](std::size_t index) {
    found[index].emplace(problem_.variable(read[index]).values, sample().weights);
  });
  for (std::size_t index = 0; index < read.size(); ++index) {
    spreads_.emplace(read[index], std::move(*found[index]));
  }
}

Interval Model::reach(int variable) const {
  const Interval limits = problem_.limits(variable);
  if (limits.is_finite()) {
    return limits;
  }
  const auto found = spreads_.find(variable);
  if (found == spreads_.end()) {
    return limits;  // frozen, so never searched
  }
  const Interval seen = found->second.range();
  const double far = stand_in_distance * (seen.width() > 0 ? seen.width() : 1);
  return limits.within({.low = seen.low - far, .high = seen.high + far});
}

bool Model::is_unbounded(double effect) const {
  const Interval seen = spread(problem_.outcome).range();
  const auto has_stand_in = [&](const Equation& equation) {
    return !problem_.limits(equation.variable).is_finite();
  };
  return std::abs(effect) > std::max(std::abs(seen.low), std::abs(seen.high)) +
                                (unbounded_effect * (seen.width() > 0 ? seen.width() : 1)) &&
         std::ranges::any_of(blueprint_.equations, has_stand_in);
}

void Model::prepare_influence(Control& control) const {
  control.for_each(mechanisms_.size(), [&](std::size_t index) {
    if (mechanisms_[index]) {
      const TensorScope scope(problem_.settings.device);
      mechanisms_[index]->uncertain().keep_errors(control);
    }
  });
}

Influence Model::influence(const Gradient& gradient, Control& control) const {
  const TensorScope scope(problem_.settings.device);
  Influence total{.by_row = Eigen::VectorXd::Zero(std::ssize(sample().weights))};
  for (std::size_t index = 0; index < gradient.size(); ++index) {
    if (gradient[index].size() > 0) {
      const Influence part = mechanisms_[index]->uncertain().influence(gradient[index], control);
      total.by_row += part.by_row;
      total.hidden_variance += part.hidden_variance;
      total.largest_step = std::max(total.largest_step, part.largest_step);
    }
  }
  return total;
}

}  // namespace acebound::adversarial
