#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "exact/expectation.h"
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
};

/// The response-function programs of one layout and one question.
class Program {
 public:
  /// The arguments outlive the program. Throws a `limit` error if it would be too large.
  Program(const Problem& problem, const CodedSample& data, Layout layout, const Question& question,
          const Query& query, Control& control);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() = default;

  [[nodiscard]] const CodedSample& data() const { return *data_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Population& population() const { return population_; }
  [[nodiscard]] const std::optional<Block>& block() const { return block_; }
  [[nodiscard]] const Products& products() const { return products_; }
  /// The variables outside the block whose laws the data leave partly open.
  [[nodiscard]] VariableSet gaps() const;
  [[nodiscard]] bool is_plain() const {
    return products_.all.empty() && question_->constraints.empty();
  }
  /// An estimate of the microseconds that one pass over the strata takes.
  [[nodiscard]] double work() const;

  /// Gives the next stage this share of the time limit, as counted work, for programs with
  /// products. Past it they are left out, which widens the result.
  void allow(double share);

  /// The setting of its member's pillow at each branch of a stratum; -1 if it never occurs.
  [[nodiscard]] const std::vector<int>& settings(std::size_t stratum) const {
    return settings_[stratum];
  }
  /// Each stratum's frequencies if the sample's rows had these weights.
  [[nodiscard]] std::vector<Frequencies> frequencies(std::span<const double> row_weights) const;
  /// A law that serves only to choose a dual solution.
  [[nodiscard]] StratumLaw training_law(const Frequencies& frequencies);

  /// Fits the whole sample, and finds the share of the units that each piece keeps.
  void fit_sample();
  [[nodiscard]] const Laws& laws() const { return laws_; }
  [[nodiscard]] const std::vector<Misfit>& misfits() const { return misfits_; }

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
  [[nodiscard]] std::optional<Gap> find_conflict(std::size_t stratum, const Functional& functional,
                                                 const Attempt& attempt, Choices& made) const;
  [[nodiscard]] Attempt best_attempt(const Laws& laws, std::size_t stratum,
                                     const Functional& functional, const Budget& budget,
                                     bool with_slopes);
  void add_means(std::size_t stratum, const Functional& functional, const Attempt& attempt,
                 std::vector<double>& means, Sensitivity* sensitivity) const;

  const CodedSample* data_;
  const Question* question_;
  Control* control_;
  double time_limit_;
  double few_units_;  ///< as a weight
  Layout layout_;
  Population population_;
  std::optional<Block> block_;
  Products products_;
  std::vector<Expectation> expectations_;
  bool has_gaps_ = false;
  std::optional<Master> master_;
  std::vector<std::vector<int>> settings_;
  Laws laws_;
  std::vector<Misfit> misfits_;
  std::vector<double> centres_;
  std::vector<double> shares_;
};

}  // namespace acebound::exact
