#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "exact/formulation.h"
#include "exact/nearest.h"

namespace acebound::exact {

/// One law for each stratum; empty if there is no block.
using Laws = std::vector<StratumLaw>;

/// How a minimum moves with the data, to first order.
struct Sensitivity {
  double constant = 0;
  std::vector<StratumOptimum> strata;
  std::vector<std::vector<double>> cells;  ///< by variable outside the block, and then by cell
  std::vector<double> roots;               ///< by root
  std::vector<double> subgroup_roots;      ///< added for the rows in the subgroup
};

struct Optimum {
  double bound = 0;           ///< proved
  std::vector<double> means;  ///< each piece under the best distribution found
  bool is_model = true;       ///< whether that distribution obeys the products and has no conflict
  bool is_convex = true;      ///< whether mixtures of models are models
  VariableSet gaps{};         ///< the variables at whose gaps some of its units arrive
};

/// The response-function programs of one layout and one question.
class Program : public Formulation {
 public:
  /// The arguments outlive the program. Throws a `limit` error if it would be too large.
  Program(const Problem& problem, const CodedSample& data, Layout layout, const Question& question,
          const Query& query, Control& control, Ledger& ledger);

  [[nodiscard]] const Products& products() const { return products_; }
  [[nodiscard]] Ledger& ledger() const { return *ledger_; }
  [[nodiscard]] bool is_plain() const {
    return products_.all.empty() && question_->constraints.empty();
  }
  /// An estimate of the microseconds that one pass over the strata takes.
  [[nodiscard]] double work() const;

  /// A law that serves only to choose a dual solution.
  [[nodiscard]] StratumLaw training_law(const Frequencies& frequencies);

  /// Fits the whole sample, and finds the share of the units that each piece keeps.
  void fit_sample();
  [[nodiscard]] const Laws& laws() const { return laws_; }
  [[nodiscard]] const std::vector<Misfit>& misfits() const { return misfits_; }
  [[nodiscard]] const std::vector<double>& shares() const { return shares_; }
  [[nodiscard]] bool is_linear() const;
  /// Whether the data fit no model, so that the laws are those of the nearest.
  [[nodiscard]] bool was_moved() const;
  /// Whether the fit had to go on without the products in some stratum.
  [[nodiscard]] bool dropped_products() const;

  /// Expands each conditional mean about its value here, so that derivatives allow for the noise in
  /// its denominator.
  void centre_at(const std::vector<double>& means);
  [[nodiscard]] Optimum minimise(const Laws& laws, const Functional& functional,
                                 const Budget& budget, Sensitivity* sensitivity = nullptr);

 private:
  struct Attempt {
    StratumOptimum optimum;
    Choices fixed;
  };

  void measure_pieces();
  [[nodiscard]] Pass pass_for(std::size_t piece, const Functional& functional,
                              const Choices& fixed) const;
  [[nodiscard]] Attempt attempt(const Laws& laws, std::size_t stratum, const Functional& functional,
                                Choices fixed, const Budget& budget, bool with_slopes);
  void note_gaps(std::size_t stratum, const Functional& functional, const Attempt& attempt,
                 GapLog& log) const;
  [[nodiscard]] Attempt best_attempt(const Laws& laws, std::size_t stratum,
                                     const Functional& functional, const Budget& budget,
                                     bool with_slopes);
  void add_means(std::size_t stratum, const Functional& functional, const Attempt& attempt,
                 std::vector<double>& means, Sensitivity* sensitivity) const;

  const Question* question_;
  Control* control_;
  Ledger* ledger_;
  double few_units_;  ///< as a weight
  bool has_gaps_;
  Products products_;
  std::optional<Master> master_;
  Laws laws_;
  std::vector<Misfit> misfits_;
  std::vector<double> centres_;
  std::vector<double> shares_;
};

}  // namespace acebound::exact
