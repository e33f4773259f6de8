#include "estimate/linear_effect.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "estimate/manski.h"
#include "estimate/regressor.h"

namespace acebound::estimate {
namespace {

/// Above this first-stage F the usual t-test keeps its level (Lee et al. 2022).
constexpr double ample_strength = 105;

Coding cause_coding(const Problem& problem, const Coding& treatment, int cause) {
  return cause == problem.treatment ? treatment : Coding(*problem.sample, cause);
}

/// A curve in the treatment needs as many functions of the instruments as it has coefficients.
Eigen::MatrixXd instrument_columns(const Problem& problem, const LinearEquation& equation,
                                   const Coding& treatment) {
  const Sample& sample = *problem.sample;
  const bool is_curved = treatment.size() > 1;
  const int degree =
      is_curved ? static_cast<int>(std::min<Eigen::Index>(treatment.size() + 1, 8)) : 1;
  std::vector<Coding> codings;
  for (const int instrument : equation.instruments) {
    codings.push_back(contains(equation.causes, instrument)
                          ? cause_coding(problem, treatment, instrument)
                          : Coding(sample, instrument, degree, is_curved));
  }
  return columns_of(sample, codings);
}

/// The noise's mean may not bend with an instrument either. The controls are taken out first, as
/// a bend in them alone leaves the slope as it is. The cap keeps outliers from deciding.
Eigen::MatrixXd bend_columns(const Sample& sample, const LinearEquation& equation,
                             const Controls& controls) {
  std::vector<Coding> codings;
  for (const int instrument : equation.instruments) {
    const Variable& variable = sample.variables[instrument];
    if (variable.type != VariableType::categorical && variable.levels.size() != 2) {
      codings.emplace_back(sample, instrument);
    }
  }
  Eigen::MatrixXd columns = controls.residuals(columns_of(sample, codings));
  for (auto column : columns.colwise()) {
    column.array() = (column.array() / std::max(deviation(sample, column), 1e-3)).square().min(6);
  }
  return columns;
}

PartialledEquation partial_out(const Problem& problem, const LinearEquation& equation,
                               const Coding& treatment, Control& control) {
  const Sample& sample = *problem.sample;
  std::vector<Coding> causes;
  causes.reserve(equation.causes.size());
  for (const int cause : equation.causes) {
    causes.push_back(cause_coding(problem, treatment, cause));
  }
  const Controls controls(sample, equation.controls);
  std::optional<Regressor> flexible;
  if (equation.has_confounded_controls) {
    flexible.emplace(problem, equation.controls, control);
  }
  const auto left_of = [&](Eigen::MatrixXd columns) {
    control.checkpoint();
    columns = controls.residuals(std::move(columns));
    if (!flexible) {
      return columns;
    }
    for (auto column : columns.colwise()) {
      column -= (*flexible)(column).matrix();
    }
    return controls.residuals(std::move(columns));
  };
  const auto outcome = view(problem.variable(equation.outcome).values);
  return {.outcome = left_of((outcome - average(sample, outcome)).matrix()),
          .causes = left_of(columns_of(sample, causes)),
          .instruments = left_of(instrument_columns(problem, equation, treatment)),
          .checks = left_of(bend_columns(sample, equation, controls)),
          .controls = controls.size()};
}

Interval operator+(const Interval& left, const Interval& right) {
  return {.low = left.low + right.low, .high = left.high + right.high};
}

Interval only(double value) { return {.low = value, .high = value}; }

}  // namespace

LinearEffect::LinearEffect(const Problem& problem, std::vector<LinearEquation> equations,
                           Coding coding, Control& control)
    : problem_(&problem), equations_(std::move(equations)), coding_(std::move(coding)) {
  std::map<int, std::vector<Estimate>> rates;
  for (const LinearEquation& equation : equations_) {
    const TwoStage& fit =
        fits_.emplace_back(*problem.sample, partial_out(problem, equation, coding_, control));
    if (!fit.is_identified()) {
      return;
    }
    std::vector<Estimate>& own = rates[equation.outcome];
    own.resize(coding_.size());
    loadings_.setZero(std::ssize(fit.coefficients()), coding_.size());
    Eigen::Index place = 0;
    for (const int cause : equation.causes) {
      const bool is_treatment = cause == problem.treatment;
      const double unit = is_treatment ? 1 : Coding(*problem.sample, cause).rate();
      for (Eigen::Index column = 0; column < coding_.size(); ++column) {
        const Eigen::Index index = place + (is_treatment ? column : 0);
        const Estimate loading = is_treatment ? exactly(1) : unit * rates[cause][column];
        own[column] = own[column] + fit.coefficients()[index] * loading;
        loadings_(index, column) = loading.value;
      }
      place += is_treatment ? coding_.size() : 1;
    }
  }
  rates_ = std::move(rates[problem.outcome]);
}

double LinearEffect::strength() const {
  return std::ranges::min_element(fits_, {}, &TwoStage::strength)->strength();
}

FitTest LinearEffect::test() const {
  FitTest worst;
  double tests = 0;
  for (std::size_t index = 0; index < fits_.size(); ++index) {
    const LinearEquation& equation = equations_[index];
    const FitTest found = fits_[index].test(
        "the mean of the noise in the equation for " + problem_->diagram.names[equation.outcome] +
        " must not depend on " + problem_->diagram.list(equation.instruments));
    if (!found.constraint.empty() && (++tests == 1 || found.p_value < worst.p_value)) {
      worst = found;
    }
  }
  worst.p_value = std::min(1.0, worst.p_value * std::max(tests, 1.0));
  return worst;
}

std::vector<Estimate> LinearEffect::taken_among(const Flags& rows) const {
  std::vector<Estimate> means;
  means.reserve(coding_.size());
  for (Eigen::Index column = 0; column < coding_.size(); ++column) {
    means.push_back(mean_among(
        *problem_->sample, [&](Eigen::Index row) { return coding_.entry(row, column); }, rows));
  }
  return means;
}

Values LinearEffect::outcome_weights(const Query& query, double to) const {
  if (query.kind != QueryKind::mean) {
    return fits_.back().outcome_weights(loadings_ *
                                        (coding_.at(to) - coding_.at(query.from)).transpose());
  }
  const Flags rows = rows_in(*problem_, query);
  Eigen::VectorXd step = coding_.at(to);
  const std::vector<Estimate> taken = taken_among(rows);
  for (Eigen::Index column = 0; column < step.size(); ++column) {
    step[column] -= taken[column].value;
  }
  return fits_.back().outcome_weights(loadings_ * step) +
         rows.cast<double>() / share(*problem_->sample, rows);
}

Interval LinearEffect::rate_confidence(double level) const {
  double coefficients = 0;
  for (const LinearEquation& equation : equations_) {
    coefficients += static_cast<double>(equation.causes.size());
  }
  std::map<int, Interval> rates = {{problem_->treatment, only(1)}};
  for (std::size_t index = 0; index < fits_.size(); ++index) {
    const VariableSet& causes = equations_[index].causes;
    Interval sum = only(0);
    for (std::size_t position = 0; position < causes.size(); ++position) {
      const int cause = causes[position];
      const double unit =
          cause == problem_->treatment ? 1 : Coding(*problem_->sample, cause).rate();
      sum = sum + product(fits_[index].confidence(position, 1 - ((1 - level) / coefficients)),
                          product(rates[cause], only(unit)));
    }
    rates[equations_[index].outcome] = sum;
  }
  return rates[problem_->outcome];
}

Interval LinearEffect::robust_confidence(const Query& query, double to, const Flags& rows) const {
  // The rate and the mean at the average treatment share the error between them.
  const Sample& sample = *problem_->sample;
  const double level = (1 + query.level) / 2;
  const Interval rate = rate_confidence(level);
  const auto bounded = [&](const Estimate& mean) {
    return effect_of(sample, point(mean), (1 + level) / 2).confidence;
  };
  const Interval outcome =
      bounded(mean_among(sample, view(problem_->variable(problem_->outcome).values), rows));
  const Interval offset = bounded(-1 * taken_among(rows)[0]);
  const auto mean_at = [&](double value) {
    return outcome + product(rate, offset + only(coding_.at(value)[0]));
  };
  if (query.kind == QueryKind::mean) {
    return mean_at(to);
  }
  const Interval below = mean_at(query.from);
  const Interval change = product(rate, only(coding_.at(to)[0] - coding_.at(query.from)[0]));
  return only(1) + quotient(change, below);
}

std::vector<Effect> LinearEffect::effects(const Query& query, Control& control) const {
  const Flags rows = rows_in(*problem_, query);
  // Every unit has the same effect, so `att` and `late` equal `ace`.
  const bool is_difference = query.kind != QueryKind::mean && query.kind != QueryKind::ratio;
  Query plain = query;
  plain.kind = is_difference ? QueryKind::ace : query.kind;
  // The averages cancel in a difference.
  const Estimate outcome =
      is_difference
          ? exactly(0)
          : mean_among(*problem_->sample, view(problem_->variable(problem_->outcome).values), rows);
  const std::vector<Estimate> taken =
      is_difference ? std::vector<Estimate>(rates_.size()) : taken_among(rows);
  const Arms arms = [&](const Arm& arm) {
    const Eigen::RowVectorXd target = coding_.at(arm.value);
    Estimate mean = outcome;
    for (Eigen::Index column = 0; column < target.size(); ++column) {
      mean = mean + rates_[column] * (exactly(target[column]) - taken[column]);
    }
    return point(mean);
  };
  std::vector<Effect> result = effects_of(*problem_, arms, plain, control);
  const bool is_weak = strength() < (rates_.size() == 1 ? ample_strength : 10);
  if (rates_.size() == 1 && is_difference && (is_weak || fits_.size() == 1)) {
    const Interval rate = rate_confidence(query.level);
    for (Effect& effect : result) {
      effect.confidence = product(rate, only(coding_.at(effect.to)[0] - coding_.at(query.from)[0]));
    }
  } else if (is_weak) {
    for (Effect& effect : result) {
      effect.confidence =
          rates_.size() == 1 ? robust_confidence(query, effect.to, rows) : Interval{};
    }
  }
  return result;
}

}  // namespace acebound::estimate
