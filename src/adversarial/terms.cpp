#include "adversarial/terms.h"

#include <algorithm>
#include <utility>

namespace acebound::adversarial {
namespace {

/// The most features that are read jointly.
constexpr double max_joint_features = 300;

class CheckWriter {
 public:
  CheckWriter(const Generator& generator, const Comparer& comparer, const Resolution& resolution,
              Control& control)
      : generator_(&generator),
        constraint_(&comparer.constraint()),
        comparison_(comparer.at(resolution.levels, resolution.strata, control)),
        is_exact_(comparer.has_exact_levels() && comparer.has_exact_strata()),
        asks_joint_(resolution.joint) {}

  [[nodiscard]] std::vector<Check> run() const {
    const VariableSet& responses = constraint_->independence.responses;
    Check check{.terms = {}, .is_as_asked = true, .is_saturated = is_exact_};
    switch (constraint_->claim) {
      case Claim::rising_mean:
        add(check, Reading::outcomes(*generator_), {.trend = constraint_->number});
        return {check};
      case Claim::common_effect:
        add(check, Reading::values(*generator_, generator_->sites_of(responses), true), {});
        return {check};
      case Claim::rising_law:
        add(check, Reading::ramps(*generator_, generator_->sites_of(responses), constraint_),
            {.trend = constraint_->number});
        check.is_saturated = false;
        return {check};
      case Claim::limited_odds:
        return odds_checks();
      case Claim::independent:
        break;
    }
    VariableSet free;
    for (const int variable : responses) {
      if (has_free_form(generator_->model().problem(), variable)) {
        free.push_back(variable);
      } else {
        add(check, Reading::values(*generator_, generator_->sites_of({variable}), false), {});
      }
    }
    Check marginal = check;
    add(marginal, Reading::hats(*generator_, generator_->sites_of(free), false), {});
    return with_joint(std::move(check), std::move(marginal), free, {});
  }

 private:
  [[nodiscard]] bool reads_levels(const VariableSet& variables) const {
    return std::ranges::all_of(variables, [&](int variable) {
      return reads_each_level(generator_->model().problem().variable(variable));
    });
  }

  void add(Check& check, Reading reading, const ContrastRule& rule) const {
    if (reading.size() == 0) {
      return;
    }
    const bool needs_centring = rule.is_one_sided() || reading.total() == 0;
    check.terms.push_back({.comparison = comparison_,
                           .rule = rule,
                           .reading = std::move(reading),
                           .text = constraint_->text});
    if (needs_centring) {
      check.terms.push_back({.comparison = comparison_,
                             .rule = {.trend = rule.trend,
                                      .odds = rule.odds > 0 ? 1.0 : 0,
                                      .tilt = rule.tilt,
                                      .is_equality = true},
                             .reading = {},
                             .text = constraint_->text,
                             .is_centring = true});
    }
  }

  /// `joint` with the variables read together, where that is called for, and then `marginal`.
  [[nodiscard]] std::vector<Check> with_joint(Check joint, Check marginal,
                                              const VariableSet& variables,
                                              const ContrastRule& rule) const {
    joint.is_saturated = marginal.is_saturated = is_exact_ && reads_levels(variables);
    marginal.is_as_asked = !asks_joint_ || variables.empty();
    Reading reading = Reading::hats(*generator_, generator_->sites_of(variables), true);
    if (!(reads_levels(variables) || asks_joint_) || reading.size() > max_joint_features) {
      return {std::move(marginal)};
    }
    add(joint, std::move(reading), rule);
    return {std::move(joint), std::move(marginal)};
  }

  /// A limit on the treatment is put to each world's responses apart, tilted towards the rows that
  /// could have missed that world. One critic then suits all propensities.
  [[nodiscard]] std::vector<Check> odds_checks() const {
    const Problem& problem = generator_->model().problem();
    const VariableSet& responses = constraint_->independence.responses;
    const std::vector<int> sites = generator_->sites_of(responses);
    const ContrastRule rule{.odds = constraint_->number};
    Check marginal;
    if (constraint_->independence.instruments.front() != problem.treatment) {
      add(marginal, Reading::hats(*generator_, sites, false), rule);
      return with_joint({}, marginal, responses, rule);
    }
    for (const int level : {0, 1}) {
      std::vector<int> own = sites;
      std::erase_if(own, [&](int site) {
        const std::optional<double>& treatment = generator_->sites()[site].treatment;
        return treatment && *treatment != problem.variable(problem.treatment).levels[level];
      });
      add(marginal, Reading::hats(*generator_, own, false, constraint_),
          {.odds = rule.odds, .tilt = 1 - level});
    }
    return with_joint(is_exact_ && reads_levels(responses) ? Check() : marginal, marginal,
                      responses, rule);
  }

  const Generator* generator_;
  const Constraint* constraint_;
  std::shared_ptr<const Comparison> comparison_;
  bool is_exact_;
  bool asks_joint_;
};

}  // namespace

std::vector<Check> checks_of(const Generator& generator, const Comparer& comparer,
                             const Resolution& resolution, Control& control) {
  return CheckWriter(generator, comparer, resolution, control).run();
}

Term law_term(const Generator& generator) {
  const Model& model = generator.model();
  const Diagram& diagram = model.blueprint().diagram;
  const VariableSet coupled = model.blueprint().with_role({Role::coupled});
  Term term;
  term.reading = Reading::hats(generator, generator.sites_of(coupled), false);
  term.text = "the responses of " + diagram.list(coupled) +
              " must follow their observed law given " + diagram.names[model.problem().treatment];
  return term;
}

}  // namespace acebound::adversarial
