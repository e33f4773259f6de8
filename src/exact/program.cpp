#include "exact/program.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "support/error.h"

namespace acebound::exact {
namespace {

/// The most choices of levels for gaps that are tried in one stratum.
constexpr int max_attempts = 64;
/// Later strata start from the types of earlier ones, so the estimate of work can be this much
/// high.
constexpr double estimate_margin = 3;
constexpr double few_units = 5;
/// Nodes of an expectation that are walked in a unit of work.
constexpr double paths_per_work = 100;

}  // namespace

Program::Program(const Problem& problem, const CodedSample& data, Layout layout,
                 const Question& question, const Query& query, Control& control, Ledger& ledger)
    : Formulation(problem, data, std::move(layout), question, query, control),
      question_(&question),
      control_(&control),
      ledger_(&ledger),
      few_units_(few_units / data.sample->effective_size()),
      has_gaps_(!gaps().empty()),
      centres_(question.pieces.size()),
      shares_(question.pieces.size(), 1) {
  if (block_) {
    products_ = make_products(problem, data, layout_, *block_);
    master_.emplace(block_->space(), control, ledger);
    const auto solves = population_.strata.size() * (1 + question.constraints.size());
    ledger.require(master_->expected_work(static_cast<double>(block_->nodes())) *
                   static_cast<double>(solves) / estimate_margin);
  }
}

bool Program::is_linear() const { return std::ranges::all_of(laws_, &StratumLaw::is_linear); }

bool Program::was_moved() const {
  return std::ranges::any_of(misfits_, [](const Misfit& misfit) { return misfit.deviance > 0; });
}

bool Program::dropped_products() const {
  return !products_.all.empty() &&
         std::ranges::any_of(laws_, [](const StratumLaw& law) { return law.box.empty(); });
}

double Program::work() const {
  const auto rows = static_cast<double>(block_->nodes() + products_.all.size());
  return master_->expected_work(rows) * static_cast<double>(population_.strata.size());
}

/// Limited confounding lets a few units stand for many, which makes a valid but very noisy bound.
/// So the limit is left out where a treatment level is rare.
StratumLaw Program::training_law(const Frequencies& frequencies) {
  std::vector<Product> products = products_.all;
  for (const Block::Branch& branch : block_->branches()) {
    const std::span levels(&frequencies.nodes[branch.first_node], block_->size_of(branch));
    if (std::ranges::min(levels) < few_units_) {
      const int entry = block_->entry(branch.member, branch.values);
      std::erase_if(products, [&](const Product& product) { return product.limited == entry; });
    }
  }
  StratumLaw law;
  law.cells = block_->cells(frequencies);
  static_cast<void>(fit_stratum(products, true, *master_, law));
  return law;
}

void Program::fit_sample() {
  for (const Frequencies& own : frequencies(data_->sample->weights)) {
    laws_.emplace_back().cells = block_->cells(own);
    misfits_.push_back(fit_stratum(products_.all, false, *master_, laws_.back()));
  }
  if (std::ranges::any_of(question_->pieces, &Piece::is_conditional)) {
    measure_pieces();
  }
  centre_at(std::vector<double>(centres_.size(), 0.5));
}

/// Lowering the centre by 1 adds the share of the units kept, which is the same in every model.
void Program::measure_pieces() {
  std::vector<double> sums(shares_.size());
  std::vector<double> raised(shares_.size());
  for (std::size_t stratum = 0; stratum < population_.strata.size(); ++stratum) {
    const Attempt any = attempt(laws_, stratum, {}, {}, Budget::brief(), false);
    std::ranges::fill(centres_, -1);
    add_means(stratum, {}, any, raised, nullptr);
    std::ranges::fill(centres_, 0);
    add_means(stratum, {}, any, sums, nullptr);
  }
  for (std::size_t piece = 0; piece < shares_.size(); ++piece) {
    if (question_->pieces[piece].is_conditional()) {
      shares_[piece] = raised[piece] - sums[piece];
    }
    if (shares_[piece] < 1e-12) {
      throw Error(ErrorKind::data,
                  "no row is in the group that the query asks about; widen the subgroup or choose "
                  "another treatment value");
    }
  }
}

void Program::centre_at(const std::vector<double>& means) {
  for (std::size_t piece = 0; piece < centres_.size(); ++piece) {
    centres_[piece] = question_->pieces[piece].is_conditional() ? means[piece] : 0;
  }
}

Pass Program::pass_for(std::size_t piece, const Functional& functional,
                       const Choices& fixed) const {
  return {.factor = functional.weight(piece) / shares_[piece],
          .centre = centres_[piece],
          .fixed = &fixed};
}

Program::Attempt Program::attempt(const Laws& laws, std::size_t stratum,
                                  const Functional& functional, Choices fixed, const Budget& budget,
                                  bool with_slopes) {
  control_->checkpoint();
  ledger_->charge_essential(static_cast<double>(paths_) / paths_per_work /
                            static_cast<double>(population_.strata.size()));
  std::vector<double> costs(block_ ? master_->events() : 1);
  for (std::size_t piece = 0; piece < expectations_.size(); ++piece) {
    Pass pass = pass_for(piece, functional, fixed);
    pass.costs = &costs;
    if (pass.factor != 0) {
      walk(stratum, piece, pass);
    }
  }
  StratumOptimum optimum;
  if (block_) {
    optimum = minimise_stratum(laws[stratum], std::move(costs), budget, with_slopes, *master_);
  } else {
    optimum.bound = optimum.level = costs.front();
    optimum.masses = {1};
    optimum.obeys_products = true;
  }
  if (!std::isfinite(optimum.bound) || optimum.masses.empty()) {
    solver_failed();
  }
  return {.optimum = std::move(optimum), .fixed = std::move(fixed)};
}

void Program::note_gaps(std::size_t stratum, const Functional& functional, const Attempt& attempt,
                        GapLog& log) const {
  for (std::size_t piece = 0; has_gaps_ && piece < expectations_.size(); ++piece) {
    Pass pass = pass_for(piece, functional, attempt.fixed);
    pass.masses = &attempt.optimum.masses;
    pass.log = &log;
    walk(stratum, piece, pass);
  }
}

/// Best-first branching on the gaps whose worst levels conflict.
Program::Attempt Program::best_attempt(const Laws& laws, std::size_t stratum,
                                       const Functional& functional, const Budget& budget,
                                       bool with_slopes) {
  std::multimap<double, Attempt> open;
  int attempts = 0;
  const auto add = [&](Choices fixed) {
    Attempt next = attempt(laws, stratum, functional, std::move(fixed),
                           budget.share(has_gaps_ ? 4 : 1), with_slopes);
    open.emplace(next.optimum.bound, std::move(next));
    ++attempts;
  };
  add({});
  while (true) {
    Attempt best = std::move(open.extract(open.begin()).mapped());
    GapLog log;
    note_gaps(stratum, functional, best, log);
    const std::optional<Gap> gap = log.conflict;
    if (!gap || attempts >= max_attempts || ledger_->is_spent()) {
      return best;
    }
    for (int level = 0; level < data_->sizes[gap->first]; ++level) {
      best.fixed[*gap] = level;
      add(best.fixed);
    }
  }
}

void Program::add_means(std::size_t stratum, const Functional& functional, const Attempt& attempt,
                        std::vector<double>& means, Sensitivity* sensitivity) const {
  for (std::size_t piece = 0; piece < expectations_.size(); ++piece) {
    Pass pass = pass_for(piece, functional, attempt.fixed);
    pass.masses = &attempt.optimum.masses;
    pass.gradient = sensitivity == nullptr ? nullptr : &sensitivity->cells;
    for (const int root : population_.strata[stratum].roots) {
      const Expectation& expectation = expectations_[piece];
      const double mean = expectation.walk_root(root, pass);
      means[piece] += expectation.weight_of(population_.roots[root]) * mean / shares_[piece];
      if (sensitivity != nullptr) {
        const bool in_subgroup = question_->pieces[piece].in_subgroup;
        (in_subgroup ? sensitivity->subgroup_roots : sensitivity->roots)[root] +=
            pass.factor * mean;
      }
    }
  }
}

Optimum Program::minimise(const Laws& laws, const Functional& functional, const Budget& budget,
                          Sensitivity* sensitivity) {
  Optimum optimum{.bound = functional.at(centres_), .means = centres_};
  if (sensitivity != nullptr) {
    *sensitivity = {};
    sensitivity->constant = optimum.bound;
    sensitivity->roots.resize(population_.roots.size());
    sensitivity->subgroup_roots.resize(population_.roots.size());
    for (const std::optional<Conditional>& table : population_.tables) {
      sensitivity->cells.emplace_back(table ? table->weights.size() : 0);
    }
  }
  GapLog log;
  const std::size_t strata = population_.strata.size();
  for (std::size_t stratum = 0; stratum < strata; ++stratum) {
    Attempt best = best_attempt(laws, stratum, functional, budget.share(strata - stratum),
                                sensitivity != nullptr);
    optimum.bound += best.optimum.bound;
    optimum.is_model = optimum.is_model && best.optimum.obeys_products;
    note_gaps(stratum, functional, best, log);
    optimum.is_convex = optimum.is_convex && (!block_ || laws[stratum].is_linear());
    add_means(stratum, functional, best, optimum.means, sensitivity);
    if (sensitivity != nullptr) {
      best.optimum.masses = {};
      sensitivity->strata.push_back(std::move(best.optimum));
    }
  }
  optimum.is_model = optimum.is_model && !log.conflict && !log.lost_units;
  optimum.is_convex = optimum.is_convex && log.met.empty();
  optimum.gaps = std::move(log.met);
  return optimum;
}

}  // namespace acebound::exact
