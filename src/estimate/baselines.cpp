#include "estimate/baselines.h"

#include <cmath>
#include <functional>

#include "estimate/algebra.h"
#include "estimate/linear_effect.h"
#include "estimate/subgroup.h"

namespace acebound {
namespace {

using namespace estimate;

/// Logistic regression by Newton's method.
Values logistic_fit(const Sample& sample, const Eigen::MatrixXd& design, const Values& target) {
  Values logit = Values::Zero(target.size());
  Values chance = Values::Constant(target.size(), 0.5);
  for (int iteration = 0; iteration < 25; ++iteration) {
    const Eigen::MatrixXd weighted = (chance * (1 - chance)).matrix().asDiagonal() * design;
    const Eigen::VectorXd gradient = moments(sample, design, (target - chance).matrix());
    const Eigen::VectorXd step = inverse(moments(sample, design, weighted)) * gradient;
    logit += (design * step).array();
    chance = 1 / (1 + (-logit.max(-30).min(30)).exp());
    if (step.dot(gradient) < 1e-18) {
      break;
    }
  }
  return chance;
}

/// Normalised inverse-propensity weighting. Taking the weights as known is conservative for `ace`.
Estimate weighted_mean(const Problem& problem, const Eigen::MatrixXd& design, const Arm& arm) {
  const Sample& sample = *problem.sample;
  const auto chance_of = [&](const Flags& rows) {
    return logistic_fit(sample, design, rows.cast<double>());
  };
  const Flags exposed = rows_of(problem, {.value = arm.value, .among = arm.value});
  Values weights = exposed.select(1 / chance_of(exposed), 0);
  if (arm.among) {
    weights *= chance_of(rows_of(problem, arm));
  }
  return mean_of(sample, weights * view(problem.variable(problem.outcome).values)) /
         mean_of(sample, weights);
}

/// Hirano and Imbens (2004): the outcome is quadratic in the treatment and in its normal density
/// given the covariates.
class GeneralisedScore {
 public:
  GeneralisedScore(const Problem& problem, const VariableSet& covariates,
                   const Eigen::MatrixXd& design)
      : problem_(problem),
        design_(design),
        coding_(*problem.sample, problem.treatment),
        taken_(coding_.columns()),
        noise_(Controls(*problem.sample, covariates).residuals(taken_.matrix())),
        spread_(std::max(deviation(*problem.sample, noise_), 1e-9)) {}

  /// The score's own sampling error enters through a numerical derivative.
  [[nodiscard]] Estimate mean(double value) const {
    constexpr double nudge = 1e-4;
    const Sample& sample = *problem_.sample;
    const Values centre = taken_ - noise_;
    Estimate result = mean_given(value, centre, spread_);
    const auto rate = [&](const Values& shift, double stretch) {
      return (mean_given(value, centre + nudge * shift, spread_ + (nudge * stretch)).value -
              mean_given(value, centre - nudge * shift, spread_ - (nudge * stretch)).value) /
             (2 * nudge);
    };
    Eigen::VectorXd rates(design_.cols());
    for (Eigen::Index column = 0; column < rates.size(); ++column) {
      rates[column] = rate(spread_ * design_.col(column), 0) / spread_;
    }
    rates = inverse(moments(sample, design_, design_)) * rates;
    const Values scores = (design_ * rates).array() * noise_ +
                          rate(0 * centre, spread_) * (noise_ / spread_).square() / 2;
    return result + with_scores(sample, 0, std::cref(scores));
  }

 private:
  static Eigen::MatrixXd terms(const Values& dose, const Values& centre, double spread) {
    const Values score = (-((dose - centre) / spread).square() / 2).exp();
    Eigen::MatrixXd columns(dose.size(), 6);
    columns << Values::Ones(dose.size()), dose, dose.square(), score, score.square(), dose * score;
    return columns;
  }

  [[nodiscard]] Estimate mean_given(double value, const Values& centre, double spread) const {
    const Sample& sample = *problem_.sample;
    const Eigen::VectorXd outcome = view(problem_.variable(problem_.outcome).values);
    const Eigen::MatrixXd seen = terms(taken_, centre, spread);
    const Eigen::MatrixXd set =
        terms(Values::Constant(taken_.size(), coding_.at(value)[0]), centre, spread);
    const Eigen::MatrixXd precision = inverse(moments(sample, seen, seen));
    const Eigen::VectorXd slopes = precision * moments(sample, seen, outcome);
    const Eigen::VectorXd pull = precision * (set.transpose() * view(sample.weights).matrix());
    return mean_of(
        sample, (set * slopes).array() + (seen * pull).array() * (outcome - seen * slopes).array());
  }

  const Problem& problem_;
  const Eigen::MatrixXd& design_;
  Coding coding_;
  Values taken_;
  Values noise_;
  double spread_;
};

void append(std::vector<Baseline>& all, const std::string& method, const std::string& assumption,
            const std::vector<Effect>& effects) {
  for (const Effect& effect : effects) {
    if (std::isfinite(effect.bounds.low)) {
      all.push_back({.method = method,
                     .to = effect.to,
                     .estimate = effect.bounds.low,
                     .confidence = effect.confidence,
                     .assumption = assumption});
    }
  }
}

}  // namespace

std::vector<Baseline> baselines(const Problem& problem, const Query& query, Control& control) {
  Problem part = in_subgroup(problem, query);
  const Flags complete = !view(part.variable(part.outcome).values).isNaN();
  if (!complete.any()) {
    return {};
  }
  part = complete.all() ? part : on_rows(part, complete);
  Query plain = query;
  plain.subgroup.reset();
  plain.kind = query.kind == QueryKind::late ? QueryKind::ace : query.kind;

  const Diagram& diagram = problem.diagram;
  const int treatment = problem.treatment;
  const VariableSet paths =
      unite(causal_paths(diagram, treatment, problem.outcome), {problem.outcome});
  LinearEquation instrumented =
      find_instruments(diagram, subtract(paths, {treatment}), {treatment});
  instrumented.causes = {treatment};
  instrumented.instruments = subtract(instrumented.instruments, diagram.descendants({treatment}));
  instrumented.has_confounded_controls = false;
  const std::optional<AdjustmentSets> sets = find_adjustment(diagram, treatment, problem.outcome);
  const VariableSet covariates =
      sets ? sets->efficient
           : subtract(prior_causes(diagram, treatment, problem.outcome), instrumented.instruments);
  const std::string unconfounded =
      covariates.empty() ? "no confounding" : "no confounding beyond " + diagram.list(covariates);

  std::vector<Baseline> all;
  const auto append_linear = [&](const std::string& method, const std::string& assumption,
                                 const LinearEquation& equation) {
    const LinearEffect fit(part, {equation}, Coding(*part.sample, treatment), control);
    if (fit.is_identified()) {
      append(all, method, assumption, fit.effects(plain, control));
    }
  };
  append_linear("regression", unconfounded + ", and a linear outcome",
                {.outcome = problem.outcome,
                 .causes = {treatment},
                 .controls = covariates,
                 .instruments = {treatment}});
  if (!instrumented.instruments.empty()) {
    append_linear("instrument",
                  "one linear effect for all units, with " +
                      diagram.list(instrumented.instruments) + " as instrument",
                  instrumented);
  }
  const Eigen::MatrixXd design = design_of(*part.sample, covariates);
  const Variable& taken = part.variable(treatment);
  if (!taken.is_discrete()) {
    const GeneralisedScore score(part, covariates, design);
    append(
        all, "propensity",
        unconfounded + ", a normal linear treatment, and an outcome quadratic in it and its score",
        effects_of(
            part, [&](const Arm& arm) { return point(score.mean(arm.value)); }, plain, control));
  } else if (const auto occurs = [&](double level) { return (view(taken.values) == level).any(); };
             occurs(plain.from) || plain.kind == QueryKind::mean) {
    std::erase_if(plain.to, std::not_fn(occurs));
    append(all, "propensity", unconfounded + ", and a logistic propensity",
           effects_of(
               part, [&](const Arm& arm) { return point(weighted_mean(part, design, arm)); }, plain,
               control));
  }
  return all;
}

}  // namespace acebound
