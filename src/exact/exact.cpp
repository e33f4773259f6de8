#include "exact/exact.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "estimate/manski.h"
#include "estimate/subgroup.h"
#include "exact/end_limits.h"
#include "exact/graph_test.h"
#include "inference/sampling.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound {
namespace exact {
namespace {

/// A gap below this share of the outcome's range counts as closed.
constexpr double closed_gap = 1e-5;
/// Of the time that is left: for the fit, and for each further part of the test.
constexpr double fitting_share = 0.4;
constexpr double testing_share = 0.15;

/// Says whether the last effect's bounds are sharp, and otherwise what is known of the gap.
void judge(const std::array<End, 2>& ends, Answer& answer) {
  const auto& [low, high] = ends;
  if (low.is_sharp && high.is_sharp) {
    return;
  }
  Effect& effect = answer.effects.back();
  if (low.attained || high.attained) {
    const auto inside = [&](double value) {
      return std::clamp(value, effect.bounds.low, effect.bounds.high);
    };
    const double one = inside(low.attained ? *low.attained : -*high.attained);
    const double other = high.attained ? inside(-*high.attained) : one;
    effect.attained = {.low = std::min(one, other), .high = std::max(one, other)};
  }
  std::string reason = low.is_sharp || low.loss.empty() ? high.loss : low.loss;
  if (reason.empty()) {
    reason = effect.attained
                 ? "the gap to the best models found did not close within the time limit"
                 : "no model was found that attains them";
  }
  answer.guarantee = Guarantee::valid;
  add_once(answer.notes, "The bounds are valid but may not be sharp: " + reason + ".");
}

/// One query on one problem, from the choice of a program to the answer.
class Analysis {
 public:
  Analysis(const Problem& problem, const Query& query, Control& control)
      : problem_(&problem),
        query_(&query),
        control_(&control),
        ledger_(problem.settings.time_limit),
        data_(problem),
        question_(problem, query),
        chooser_(problem, data_, question_, query, control, ledger_) {}

  void prepare() {
    program_ = chooser_.best();
    ledger_.allow(fitting_share);
    program_->fit_sample();
    is_fitted_ = true;
  }

  /// Enough for the test of independences.
  void prepare_without_block() { program_ = chooser_.build(-1, false); }

  /// Notes each c-component whose constraints it could not test in full.
  [[nodiscard]] FitTest test(std::vector<std::string>& notes) {
    std::vector<FitTest> tests = test_independences(*problem_, *program_);
    VariableSet skipped = is_fitted_ ? VariableSet{} : VariableSet{problem_->treatment};
    const auto add_block = [&](const Program& program) {
      std::ranges::copy(test_block(*problem_, program), std::back_inserter(tests));
      if (program.dropped_products()) {
        skipped = unite(skipped, sorted(program.layout().block));
      }
    };
    add_block(*program_);
    for (const int anchor : chooser_.other_anchors(program_->layout())) {
      if (const auto other = chooser_.try_build(anchor, false)) {
        ledger_.allow(testing_share);
        other->fit_sample();
        add_block(*other);
      } else {
        skipped = unite(skipped, {anchor});
      }
    }
    if (!skipped.empty()) {
      notes.push_back("The test of the graph left out constraints on " +
                      problem_->diagram.list(skipped) +
                      ", which were too many for the limits on size and time.");
    }
    if (!question_.constraints.empty()) {
      test_orderings(tests, notes);
    }
    return most_strained(tests);
  }

  [[nodiscard]] Answer solve(bool with_confidence) {
    Answer answer;
    answer.method = Method::exact;
    answer.guarantee = Guarantee::sharp;
    answer.notes = question_.notes;
    ModelSearch search(*problem_, question_, *query_, *program_, *control_);
    const double scale =
        query_->kind == QueryKind::ratio ? 1 : problem_->limits(problem_->outcome).width();
    EndFinder finder(*program_, question_, chooser_, search, closed_gap * scale);
    std::optional<LimitFinder> limits;
    std::vector<Effect> simple(query_->to.size());
    if (with_confidence) {
      const double z = critical_value(*data_.sample, query_->level);
      limits.emplace(*program_, question_, confidence(), z);
      simple = simple_effects(z + second_look);
    }
    for (std::size_t index = 0; index < simple.size(); ++index) {
      const std::size_t left = simple.size() - index;
      const auto ends = finder.find(question_.targets[index], simple[index].confidence, left);
      Effect& effect = answer.effects.emplace_back();
      effect.to = query_->to[index];
      effect.bounds = {.low = std::min(ends[0].bound, -ends[1].bound),
                       .high = std::max(ends[0].bound, -ends[1].bound)};
      if (limits) {
        effect.confidence.low = limits->lower_limit(ends[0], 2 * left);
        effect.confidence.high = -limits->lower_limit(ends[1], (2 * left) - 1);
        effect.confidence =
            effect.confidence.within(simple[index].confidence).joined(effect.bounds);
      }
      judge(ends, answer);
      control_->report(static_cast<double>(index + 1) / static_cast<double>(simple.size()));
    }
    if (limits && limits->leans_inwards()) {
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
    return std::string(program_->is_linear() ? "A linear" : "A bilinear") +
           " program over the response functions of " + layout.diagram.list(sorted(layout.block)) +
           (layout.strata.empty() ? ""
                                  : ", in each of " + std::to_string(program_->laws().size()) +
                                        " strata of " + layout.diagram.list(layout.strata)) +
           ".";
  }

  [[nodiscard]] bool was_moved() const { return is_strained_ || program_->was_moved(); }

 private:
  void test_orderings(std::vector<FitTest>& tests, std::vector<std::string>& notes) {
    if (is_fitted_) {
      Confidence& folds = confidence();
      ledger_.allow(testing_share);
      tests.push_back(test_constraints(*program_, question_, folds));
      is_strained_ = tests.back().statistic > 0;
    }
    if (!is_fitted_ || ledger_.is_spent()) {
      notes.push_back("The test of " + question_.constraints.front().text +
                      " was cut short by the limits on size and time.");
    }
  }

  /// Manski's bounds hold in every graph, and on a sparse table they are far less noisy than a
  /// formula over all its cells. Their interval has this critical value.
  [[nodiscard]] std::vector<Effect> simple_effects(double z) const {
    if (query_->kind == QueryKind::late) {
      return std::vector<Effect>(query_->to.size());
    }
    Query cautious = *query_;
    cautious.level = 1 - (2 * std::max(student_upper_tail(z, error_degrees(*data_.sample)), 1e-14));
    return estimate::manski_effects(estimate::in_subgroup(*problem_, cautious), cautious,
                                    *control_);
  }

  Confidence& confidence() {
    if (!confidence_) {
      confidence_.emplace(*program_);
    }
    return *confidence_;
  }

  const Problem* problem_;
  const Query* query_;
  Control* control_;
  Ledger ledger_;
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
    std::vector<std::string> notes;
    const FitTest fit = analysis.test(notes);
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
    answer.notes.insert(answer.notes.end(), notes.begin(), notes.end());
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

FitTest test_discrete_graph(const Problem& problem, const Query& query, Control& control,
                            std::vector<std::string>& notes) {
  exact::Analysis analysis(problem, query, control);
  try {
    analysis.prepare();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::limit || query.kind == QueryKind::late) {
      throw;
    }
    analysis.prepare_without_block();
  }
  return analysis.test(notes);
}

}  // namespace acebound
