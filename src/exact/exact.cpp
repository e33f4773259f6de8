#include "exact/exact.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "exact/chooser.h"
#include "exact/ends.h"
#include "exact/graph_test.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound {
namespace exact {
namespace {

/// A gap below this share of the outcome's range counts as closed.
constexpr double closed_gap = 1e-5;
/// Of the time limit, for testing assumptions about the population.
constexpr double testing_share = 0.25;

/// One query on one problem, from the choice of a program to the answer.
class Analysis {
 public:
  Analysis(const Problem& problem, const Query& query, Control& control)
      : problem_(&problem),
        query_(&query),
        control_(&control),
        data_(problem),
        question_(problem, query),
        chooser_(problem, data_, question_, query, control) {}

  void prepare() {
    program_ = chooser_.best();
    program_->fit_sample();
    is_fitted_ = true;
  }

  /// Enough for the test of independences.
  void prepare_without_block() { program_ = chooser_.build(-1, false); }

  [[nodiscard]] FitTest test() {
    std::vector<FitTest> tests = test_independences(*problem_, *program_);
    std::ranges::copy(test_block(*problem_, *program_), std::back_inserter(tests));
    for (const int anchor : chooser_.other_anchors(program_->layout())) {
      if (const auto other = chooser_.try_build(anchor, false)) {
        other->fit_sample();
        std::ranges::copy(test_block(*problem_, *other), std::back_inserter(tests));
      }
    }
    if (!question_.constraints.empty() && is_fitted_) {
      Confidence& folds = confidence();
      program_->allow(testing_share);
      tests.push_back(test_constraints(*program_, question_, folds));
      is_strained_ = tests.back().statistic > 0;
    }
    return most_strained(tests);
  }

  [[nodiscard]] Answer solve(bool with_confidence) {
    Answer answer;
    answer.method = Method::exact;
    answer.guarantee = Guarantee::sharp;
    answer.notes = question_.notes;
    EndFinder finder(*program_, question_, with_confidence ? &confidence() : nullptr,
                     with_confidence ? critical_value(*data_.sample, query_->level) : 0);
    const Budget budget = Budget::of_seconds(problem_->settings.time_limit);
    const std::size_t count = question_.targets.size();
    const std::string loss = chooser_.describe_loss(*program_);
    for (std::size_t index = 0; index < count; ++index) {
      const Target& target = question_.targets[index];
      const End low = finder.lowest(target, 1, budget.share(2 * (count - index)));
      const End high = finder.lowest(target, -1, budget.share((2 * (count - index)) - 1));
      Effect& effect = answer.effects.emplace_back();
      effect.to = query_->to[index];
      effect.bounds = {.low = std::min(low.bound, -high.bound),
                       .high = std::max(low.bound, -high.bound)};
      effect.confidence = {.low = std::min(low.confidence_limit, effect.bounds.low),
                           .high = std::max(-high.confidence_limit, effect.bounds.high)};
      judge(low, high, loss, answer);
      control_->report(static_cast<double>(index + 1) / static_cast<double>(count));
    }
    if (finder.leans_inwards()) {
      answer.notes.emplace_back(
          "Many cells hold few rows, so the estimated bounds lean inwards. The confidence interval "
          "corrects for that; report it.");
    }
    return answer;
  }

  [[nodiscard]] std::string explain() const {
    const Layout& layout = program_->layout();
    if (layout.block.empty()) {
      return program_->gaps().empty()
                 ? "The data fix every factor of the effect."
                 : "The graph identifies the effect, and what the data leave open of " +
                       layout.diagram.list(program_->gaps()) + " is taken at its worst.";
    }
    const bool linear = std::ranges::all_of(program_->laws(), &StratumLaw::is_linear);
    return std::string(linear ? "A linear" : "A bilinear") +
           " program over the response functions of " + layout.diagram.list(sorted(layout.block)) +
           (layout.strata.empty() ? ""
                                  : ", in each of " + std::to_string(program_->laws().size()) +
                                        " strata of " + layout.diagram.list(layout.strata)) +
           ".";
  }

  [[nodiscard]] bool was_moved() const {
    return is_strained_ || std::ranges::any_of(program_->misfits(), [](const Misfit& misfit) {
             return misfit.deviance > 0;
           });
  }

 private:
  /// Says whether the last effect's bounds are sharp, and otherwise what is known of the gap.
  void judge(const End& low, const End& high, std::string loss, Answer& answer) const {
    Effect& effect = answer.effects.back();
    const double tolerance =
        closed_gap *
        (query_->kind == QueryKind::ratio ? 1 : problem_->limits(problem_->outcome).width());
    if (effect.bounds.width() <= tolerance) {
      return;
    }
    if (loss.empty() && low.attained && high.attained) {
      if (std::max(*low.attained - low.bound, *high.attained - high.bound) <= tolerance) {
        return;
      }
      effect.attained = effect.bounds.within({.low = std::min(*low.attained, -*high.attained),
                                              .high = std::max(*low.attained, -*high.attained)});
      loss = "the gap to the best models found did not close within the time limit";
    }
    const std::string note = "The bounds are valid but may not be sharp: " +
                             (loss.empty() ? "no model was found that attains them" : loss) + ".";
    answer.guarantee = Guarantee::valid;
    if (std::ranges::find(answer.notes, note) == answer.notes.end()) {
      answer.notes.push_back(note);
    }
  }

  Confidence& confidence() {
    if (!confidence_) {
      confidence_.emplace(*program_, problem_->settings.seed);
    }
    return *confidence_;
  }

  const Problem* problem_;
  const Query* query_;
  Control* control_;
  CodedSample data_;
  Question question_;
  Chooser chooser_;
  std::unique_ptr<Program> program_;
  bool is_fitted_ = false;
  bool is_strained_ = false;
  std::optional<Confidence> confidence_;
};

class ExactRoute : public Route {
 public:
  explicit ExactRoute(Problem problem) : problem_(std::move(problem)) {}

  [[nodiscard]] Answer answer(const Query& query, Control& control) const override {
    Analysis analysis(problem_, query, control);
    analysis.prepare();
    const FitTest fit = analysis.test();
    Answer answer;
    if (fit.p_value < falsification_level) {
      answer.status = Status::falsified;
      answer.method = Method::exact;
      answer.guarantee = Guarantee::sharp;
    } else {
      answer = analysis.solve(true);
      if (analysis.was_moved()) {
        answer.notes.push_back("The data miss the model by no more than sampling noise (p = " +
                               format_number(fit.p_value, 2) +
                               "), so the bounds are those of the nearest model.");
      }
    }
    answer.fit = fit;
    answer.explanation = analysis.explain();
    return answer;
  }

 private:
  Problem problem_;
};

}  // namespace
}  // namespace exact

std::unique_ptr<Route> make_exact_route(const Problem& problem) {
  return std::make_unique<exact::ExactRoute>(problem);
}

std::vector<Interval> exact_bounds(const Problem& problem, const Query& query, Control& control) {
  exact::Analysis analysis(problem, query, control);
  analysis.prepare();
  std::vector<Interval> bounds;
  for (const Effect& effect : analysis.solve(false).effects) {
    bounds.push_back(effect.bounds);
  }
  return bounds;
}

FitTest test_discrete_graph(const Problem& problem, const Query& query, Control& control) {
  exact::Analysis analysis(problem, query, control);
  try {
    analysis.prepare();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::limit || query.kind == QueryKind::late) {
      throw;
    }
    analysis.prepare_without_block();
  }
  return analysis.test();
}

}  // namespace acebound
