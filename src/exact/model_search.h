#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "exact/program.h"

namespace acebound::exact {

/// A causal model of the whole graph that obeys the assumptions.
struct FoundModel {
  std::vector<double> means;  ///< of each piece
  /// Whether it has the very law that the bounds rest on, and not just one within noise of it.
  bool is_exact = false;
};

/// Approaches the bounds from the inside. A model that meets a proved bound shows it to be sharp.
class ModelSearch {
 public:
  /// `program` has been fitted. The arguments outlive the search.
  ModelSearch(const Problem& problem, const Question& question, const Query& query,
              const Program& program, Control& control);
  ModelSearch(const ModelSearch&) = delete;
  ModelSearch& operator=(const ModelSearch&) = delete;
  ~ModelSearch();

  /// The model with the least value that is found before one `is_enough`, new starts stop helping
  /// or the ledger's stage is spent.
  [[nodiscard]] std::optional<FoundModel> lowest(
      const Functional& functional, const std::function<bool(const FoundModel&)>& is_enough);

 private:
  struct Part;

  void formulate();
  [[nodiscard]] Part make_part(std::size_t stratum, const std::vector<Cell>& cells) const;
  [[nodiscard]] std::map<int, Interval> limited_chances(std::size_t stratum) const;
  bool improve(Part& part, const Functional& functional, int start);
  [[nodiscard]] std::optional<FoundModel> best_model() const;

  const Problem* problem_;
  const Question* question_;
  const Query* query_;
  const Program* program_;
  Control* control_;
  bool is_formulated_ = false;
  /// False if the limits on confounding are set about other odds than the law's own.
  bool can_be_exact_ = true;
  std::unique_ptr<Formulation> full_;
  std::map<int, Conditional> propensities_;  ///< for each member whose confounding is limited
  std::vector<Part> parts_;                  ///< by stratum; none if there can be no search
};

}  // namespace acebound::exact
