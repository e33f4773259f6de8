#include "adversarial/adversarial.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "adversarial/effect.h"
#include "adversarial/explanation.h"
#include "adversarial/subsample.h"
#include "support/text.h"

namespace acebound {
namespace adversarial {
namespace {

/// The share of the progress bar that fitting the frozen and shared equations takes.
constexpr double model_share = 0.2;

class AdversarialRoute : public Route {
 public:
  explicit AdversarialRoute(Problem problem) : problem_(std::move(problem)) {}

  [[nodiscard]] Answer answer(const Query& whole_query, Control& control) const override {
    require_supported(whole_query);
    const Fitted& fitted = fitted_for(whole_query, control);
    const Model& model = fitted.model;
    const Query query = fitted.subsample.restrict(whole_query);
    control.report(model_share);
    Answer answer;
    answer.explanation = explain(model);
    answer.notes = unused_assumptions(model);
    if (Subsample::is_needed(problem_)) {
      answer.notes.push_back("The search read a stratified sample of " +
                             counted(model.sample().rows(), "row") +
                             ", and its confidence interval is that sample's.");
    }
    if (model.is_cramped()) {
      return without_search(std::move(answer), model, query);
    }
    const std::vector<Searched> searches = search_effects(
        model, query, [&](double share) { control.report(std::lerp(model_share, 1, share)); },
        control);
    answer.fit = combined_fit(model, searches);
    if (answer.fit.p_value < falsification_level) {
      answer.status = Status::falsified;
      return answer;
    }
    if (!std::ranges::all_of(searches, has_converged)) {
      answer.status = Status::unconverged;
      answer.notes.push_back("A search did not converge within " +
                             counted(problem_.settings.max_steps, "step") +
                             " and its network size, so its bounds are those that the range alone "
                             "gives. Allow more steps or a larger network, or simplify the graph.");
    }
    for (const Searched& searched : searches) {
      answer.effects.push_back(to_effect(model, query, searched, !has_converged(searched)));
    }
    explain_infinite_ends(answer);
    return answer;
  }

 private:
  struct Fitted {
    Subsample subsample;
    Model model;

    Fitted(const Problem& problem, const Query& query, Control& control)
        : subsample(problem, query.subgroup),
          model(subsample.problem(), conditioned_variables(problem, query), control) {}
  };

  const Fitted& fitted_for(const Query& query, Control& control) const {
    const std::pair key(
        conditioned_variables(problem_, query),
        query.subgroup && Subsample::is_needed(problem_) ? query.subgroup->text : "");
    const std::scoped_lock lock(mutex_);
    return fits_.try_emplace(key, problem_, query, control).first->second;
  }

  /// A fit that is too stiff would bias even the bounds that need no critic.
  static Answer without_search(Answer answer, const Model& model, const Query& query) {
    answer.status = Status::unconverged;
    answer.notes.emplace_back(
        "The data call for a larger network than was allowed, so the bounds are all that the "
        "outcome's range permits. Raise the network size.");
    for (const double to : query.to) {
      Effect& effect = answer.effects.emplace_back();
      effect.to = to;
      effect.bounds = effect.confidence = possible_values(model, query, to);
    }
    return answer;
  }

  static bool has_converged(const Searched& searched) {
    return std::ranges::all_of(searched.bounds.by_side,
                               [](const Bound& bound) { return bound.report.converged; });
  }

  /// The least favourable test, with Bonferroni's allowance for their number.
  static FitTest combined_fit(const Model& model, const std::vector<Searched>& searches) {
    FitTest worst = model.shared_fit();
    double tests = worst.constraint.empty() ? 0 : 1;
    for (const Searched& searched : searches) {
      const FitTest& test = searched.bounds.fit;
      tests += test.constraint.empty() ? 0 : 1;
      worst = test.p_value < worst.p_value || worst.constraint.empty() ? test : worst;
    }
    worst.p_value = std::min(worst.p_value * std::max(tests, 1.0), 1.0);
    return worst;
  }

  static void explain_infinite_ends(Answer& answer) {
    const auto any = [&](Interval Effect::* part) {
      return std::ranges::any_of(answer.effects,
                                 [&](const Effect& effect) { return !(effect.*part).is_finite(); });
    };
    if (any(&Effect::bounds)) {
      answer.notes.emplace_back(
          "A bound is infinite: the effect is not identified, and no range or slope limits it.");
    } else if (any(&Effect::confidence)) {
      answer.notes.emplace_back("The confidence interval is infinite: the instruments are weak.");
    }
  }

  Problem problem_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<VariableSet, std::string>, Fitted> fits_;
};

}  // namespace
}  // namespace adversarial

std::unique_ptr<Route> make_adversarial_route(const Problem& problem) {
  return std::make_unique<adversarial::AdversarialRoute>(problem);
}

}  // namespace acebound
