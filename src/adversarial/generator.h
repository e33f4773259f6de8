#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "adversarial/curves.h"
#include "adversarial/model.h"
#include "adversarial/units.h"

namespace acebound::adversarial {

/// Distances from a guide at which a response is also read, and tried.
struct Ruler {
  const Guide* guide = nullptr;
  std::vector<double> knots;
};

/// One generated weight: a searched variable's value at one setting of its inputs.
struct Site {
  std::size_t equation = 0;
  int variable = 0;
  bool is_coupled = false;
  /// The setting, in a table. Otherwise empty, and the inputs are those of `world`.
  std::vector<double> setting;
  std::size_t world = 0;  ///< 0 for `to`, 1 for `from`
  /// The treatment value that the site answers to, unless it serves every one.
  std::optional<double> treatment;
  /// Where the critic reads the response, and the values that the generator tries.
  std::vector<double> knots;
  std::vector<double> grid;
  std::vector<Ruler> rulers;
};

/// Whether the critic reads a response level by level, and not at knots.
[[nodiscard]] bool reads_each_level(const Variable& variable);

/// The gradient of sum(`outcome_shares` * outcomes) + sum(`law_shares` * laws).
using PullBack =
    std::function<Gradient(const Outcomes& outcome_shares, const Eigen::MatrixXd& law_shares)>;

/// Runs the structural equations on every candidate unit, under both treatment values.
class Generator {
 public:
  /// `knots` is the critic's resolution on continuous responses; 0 if there is no critic. It
  /// reads them together if `joint`.
  Generator(const Model& model, const Objective& objective, int knots, bool joint = false);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Objective& objective() const { return *objective_; }
  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] std::vector<int> sites_of(const VariableSet& variables) const;
  /// Null unless the equation's sites are points on one polynomial.
  [[nodiscard]] const Curves* curves(std::size_t equation) const;
  /// The most candidates that one anchor can have.
  [[nodiscard]] double candidate_count() const;
  /// How many a row has on average, from a few of them.
  [[nodiscard]] double mean_candidates() const;
  /// How many anchors to propose for at once, to bound the memory in use.
  [[nodiscard]] std::size_t batch_size() const;

  /// Frozen variables are averaged over. With `pull_back`, the autograd graph is kept in it.
  [[nodiscard]] Units propose(std::span<const int> rows, PullBack* pull_back = nullptr) const;
  /// The same for any number of rows, in batches.
  [[nodiscard]] Units propose_all(std::span<const int> rows, Control& control) const;
  /// Frozen variables are drawn instead, by one uniform for each row and equation.
  [[nodiscard]] Units draw(std::span<const int> rows, const Eigen::MatrixXd& uniforms) const;

 private:
  void add_sites(std::size_t equation, int knots);
  [[nodiscard]] Site first_site(std::size_t equation, int knots) const;
  [[nodiscard]] std::vector<double> queried_values() const;
  [[nodiscard]] std::optional<Curves> choose_curves(const Site& site, bool has_critic) const;

  const Model* model_;
  const Objective* objective_;
  bool is_joint_;
  std::vector<Site> sites_;
  std::map<std::size_t, Curves> curves_;
  bool has_tied_mediator_ = false;
  mutable std::atomic<double> mean_candidates_ = 0;  ///< until it is asked for
};

}  // namespace acebound::adversarial
