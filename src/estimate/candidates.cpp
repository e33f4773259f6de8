#include "estimate/candidates.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/dense.h"

namespace acebound {
namespace {

constexpr std::size_t most_factors = 4;
constexpr std::size_t most_parents = 64;
/// The leading products try a step in place of each factor.
constexpr std::size_t most_sharpened = 3;
constexpr Eigen::Index most_paired = 48;
constexpr std::size_t most_tripled = 12;
constexpr std::size_t shortlist_size = 20;
constexpr std::size_t longlist_size = 4 * shortlist_size;
/// Nothing in the series explains a distant term, so its score is about that which would admit it.
constexpr double least_distant_score = 9;

}  // namespace

Eigen::MatrixXf term_columns(const Design& design, const FeatureTable& table,
                             const std::vector<Term>& terms) {
  Eigen::MatrixXf columns = Eigen::MatrixXf::Ones(table.values.rows(), std::ssize(terms));
  for (Eigen::Index column = 0; column < columns.cols(); ++column) {
    for (const Factor& factor : terms[column]) {
      const auto known = std::ranges::find(table.factors, factor) - table.factors.begin();
      if (known < table.values.cols()) {
        columns.col(column).array() *= table.values.col(known).array();
        continue;
      }
      for (Eigen::Index row = 0; row < columns.rows(); ++row) {
        columns(row, column) *=
            design.inputs[factor.input].value(factor.feature, design.positions[factor.input][row]);
      }
    }
  }
  return columns;
}

std::vector<Term> Candidates::ranked_terms() const {
  std::vector<int> order(series_.terms.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](int term) {
    return term == 0 ? HUGE_VAL : std::abs(series_.coefficients[term]);
  });
  std::vector<Term> terms(order.size());
  std::ranges::transform(order, terms.begin(), [&](int term) { return series_.terms[term]; });
  return terms;
}

void Candidates::score_products(const std::vector<Term>& parents, Eigen::Index first,
                                Eigen::Index count, std::vector<Candidate>& candidates) const {
  Eigen::MatrixXf parts = term_columns(design_, table_, parents);
  parts.array().colwise() *= scores_;
  const auto features = table_.values.middleCols(first, count);
  const Eigen::ArrayXXd sums = cross_products(Columns<float>(features), parts).array().square();
  // The features are standardised, so the parent's own variance ranks its products well enough to
  // pick those that deserve their own.
  const Eigen::ArrayXf spreads = (parts.array().square().colwise() / counts_).colwise().sum();
  const Eigen::ArrayXXd rough = sums.rowwise() / (spreads.cast<double>() + 1e-20).transpose();
  std::vector<Eigen::Index> order(rough.size());
  std::ranges::iota(order, 0);
  std::erase_if(order, [&](Eigen::Index entry) {
    return !(rough(entry) > 0.25) ||
           std::ranges::count(parents[entry / count], table_.factors[first + (entry % count)].input,
                              &Factor::input) > 0;
  });
  std::ranges::stable_sort(order, std::greater(), [&](Eigen::Index entry) { return rough(entry); });
  order.resize(std::min(order.size(), longlist_size));
  for (const Eigen::Index entry : order) {
    const float variance =
        ((parts.col(entry / count).array() * features.col(entry % count).array()).square() /
         counts_)
            .sum();
    Term term = parents[entry / count];
    // Ties go to the simpler term.
    const double score = (term.empty() ? 2 : 1) * sums(entry) / (variance + 1e-20);
    const Factor& factor = table_.factors[first + (entry % count)];
    term.insert(std::ranges::upper_bound(term, factor), factor);
    candidates.push_back({.term = std::move(term), .score = score});
  }
}

Candidates::Candidate Candidates::best_step(Term parent, int input) const {
  const InputFeatures& features = design_.inputs[input];
  const Eigen::ArrayXf parts = scores_ * term_columns(design_, table_, {parent}).col(0).array();
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(features.steps());
  Eigen::ArrayXd variances = sums;
  for (Eigen::Index row = 0; row < parts.size(); ++row) {
    const int knot = design_.positions[input][row].knot;
    sums[knot] += parts[row];
    variances[knot] += parts[row] * parts[row] / counts_[row];
  }
  const double total = variances.sum() + 1e-20;
  sums -= variances * (sums.sum() / total);
  Factor step{.input = input, .feature = features.size() + 1};
  double best = 0;
  double sum = 0;
  double share = 0;
  for (int knot = 1; knot < features.steps(); ++knot) {
    sum += sums[knot - 1];
    share += variances[knot - 1] / total;
    // About a third of a step's variance is left once the smooth terms are fitted.
    const double score = 3 * sum * sum / (total * ((share * (1 - share)) + 0.01));
    if (score > best) {
      step.feature = features.size() + knot;
      best = score;
    }
  }
  parent.insert(std::ranges::upper_bound(parent, step), step);
  return {.term = std::move(parent), .score = best};
}

std::vector<Term> Candidates::near() const {
  const std::vector<Term> terms = ranked_terms();
  std::vector<Term> parents = terms;
  std::erase_if(parents, [](const Term& term) { return term.size() >= most_factors; });
  parents.resize(std::min(parents.size(), most_parents));
  std::vector<Candidate> candidates;
  score_products(parents, 0, table_.interacting, candidates);
  score_products({Term()}, table_.interacting, table_.values.cols() - table_.interacting,
                 candidates);
  for (int input = 0; input < std::ssize(design_.inputs); ++input) {
    if (design_.inputs[input].steps() > 0) {
      candidates.push_back(best_step({}, input));
    }
  }
  std::vector<Term> products = terms;
  std::erase_if(products, [](const Term& term) { return term.size() < 2; });
  products.resize(std::min(products.size(), most_sharpened));
  for (const Term& product : products) {
    for (const Factor& factor : product) {
      Term rest = product;
      std::erase(rest, factor);
      if (design_.inputs[factor.input].steps() > 0) {
        candidates.push_back(best_step(std::move(rest), factor.input));
      }
    }
  }
  return shortlist(std::move(candidates), 1);
}

std::vector<Term> Candidates::distant() const {
  const Eigen::Index all = table_.values.cols();
  const Eigen::Index count = all <= most_paired ? all : table_.interacting;
  std::vector<Term> parents;
  std::vector<Factor> lines;
  for (Eigen::Index index = 0; index < count; ++index) {
    const Factor& factor = table_.factors[index];
    if (factor.feature < design_.inputs[factor.input].always_used()) {
      lines.push_back(factor);
    }
    // The last input's features are paired from the other side.
    if (count <= most_paired && factor.input + 1 < std::ssize(design_.inputs)) {
      parents.push_back({factor});
    }
  }
  for (std::size_t first = 0; lines.size() <= most_tripled && first < lines.size(); ++first) {
    for (std::size_t second = first + 1; second + 1 < lines.size(); ++second) {
      if (lines[first].input != lines[second].input) {
        parents.push_back({lines[first], lines[second]});
      }
    }
  }
  std::vector<Candidate> candidates;
  if (!parents.empty()) {
    score_products(parents, 0, count, candidates);
  }
  return shortlist(std::move(candidates), least_distant_score);
}

std::vector<Term> Candidates::shortlist(std::vector<Candidate> candidates, double least) const {
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  std::vector<Term> terms;
  for (const Candidate& candidate : candidates) {
    if (terms.size() < shortlist_size && candidate.score > least &&
        !std::ranges::contains(terms, candidate.term) &&
        !std::ranges::contains(series_.terms, candidate.term)) {
      terms.push_back(candidate.term);
    }
  }
  return terms;
}

}  // namespace acebound
