#pragma once

#include <vector>

#include "estimate/series.h"

namespace acebound {

/// Each term's value at the training rows.
[[nodiscard]] Eigen::MatrixXf term_columns(const Design& design, const FeatureTable& table,
                                           const std::vector<Term>& terms);

/// Shortlists new terms for a series, by their scores as if they were orthogonal to it.
class Candidates {
 public:
  /// `scores` are the rows' weighted residuals. The arguments must outlive it.
  Candidates(const Design& design, const FeatureTable& table, const Series& series,
             const Eigen::ArrayXf& scores, const Eigen::ArrayXf& counts)
      : design_(design), table_(table), series_(series), scores_(scores), counts_(counts) {}

  /// Curves, steps, and products that change a term of the series by one factor.
  [[nodiscard]] std::vector<Term> near() const;
  /// Products whose parts show no effect of their own, so that no term leads to them: pairs of
  /// curves and triples of lines, as far as the inputs are few.
  [[nodiscard]] std::vector<Term> distant() const;

 private:
  struct Candidate {
    Term term;
    double score = 0;
  };

  /// The series' terms, the intercept first and then by the size of their coefficients.
  [[nodiscard]] std::vector<Term> ranked_terms() const;
  /// Scores the product of each parent with each of `count` features from `first` on.
  void score_products(const std::vector<Term>& parents, Eigen::Index first, Eigen::Index count,
                      std::vector<Candidate>& candidates) const;
  /// The parent times the step at which the running sum of its scores peaks.
  [[nodiscard]] Candidate best_step(Term parent, int input) const;
  [[nodiscard]] std::vector<Term> shortlist(std::vector<Candidate> candidates, double least) const;

  const Design& design_;
  const FeatureTable& table_;
  const Series& series_;
  const Eigen::ArrayXf& scores_;
  const Eigen::ArrayXf& counts_;
};

}  // namespace acebound
