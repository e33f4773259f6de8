#include "adversarial/adversarial.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "adversarial/effect.h"
#include "adversarial/explanation.h"

namespace acebound {
namespace adversarial {
namespace {

/// The share of the progress bar that fitting the frozen and shared equations takes.
constexpr double model_share = 0.2;

class AdversarialRoute : public Route {
 public:
  explicit AdversarialRoute(Problem problem) : problem_(std::move(problem)) {}

  [[nodiscard]] Answer answer(const Query& query, Control& control) const override {
    require_supported(query);
    const Model& model = model_for(query, control);
    control.report(model_share);
    std::vector<Searched> searches(query.to.size());
    std::atomic<std::size_t> done = 0;
    control.for_each(searches.size(), [&](std::size_t index) {
      searches[index] = search_effect(model, query, query.to[index], control);
      control.report(std::lerp(model_share, 1,
                               static_cast<double>(++done) / static_cast<double>(searches.size())));
    });

    Answer answer;
    answer.explanation = explain(model);
    answer.notes = unused_assumptions(model);
    answer.fit = combined_fit(model, searches);
    if (answer.fit.p_value < falsification_level) {
      answer.status = Status::falsified;
      return answer;
    }
    if (!std::ranges::all_of(searches, has_converged)) {
      answer.status = Status::unconverged;
      answer.notes.push_back("A search did not converge in " +
                             std::to_string(problem_.settings.max_steps) +
                             " steps, so its bounds are those that the range alone gives. Allow "
                             "more steps, or simplify the graph.");
    }
    for (const Searched& searched : searches) {
      answer.effects.push_back(to_effect(model, query, searched, !has_converged(searched)));
    }
    explain_infinite_ends(answer);
    return answer;
  }

 private:
  const Model& model_for(const Query& query, Control& control) const {
    const VariableSet conditioned = conditioned_variables(problem_, query);
    const std::scoped_lock lock(mutex_);
    return models_.try_emplace(conditioned, problem_, conditioned, control).first->second;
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
  mutable std::map<VariableSet, Model> models_;
};

}  // namespace
}  // namespace adversarial

std::unique_ptr<Route> make_adversarial_route(const Problem& problem) {
  return std::make_unique<adversarial::AdversarialRoute>(problem);
}

}  // namespace acebound
