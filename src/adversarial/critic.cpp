#include "adversarial/critic.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "adversarial/algebra.h"
#include "adversarial/contrasts.h"

namespace acebound::adversarial {
namespace {

/// The most multipliers in one stratum with which discrete responses are still read jointly.
constexpr double max_joint_size = 800;

std::string describe(const Diagram& diagram, const Independence& independence) {
  return "the response of " + diagram.list(independence.responses) + " must not depend on " +
         diagram.list(independence.instruments) +
         (independence.given.empty() ? "" : ", given " + diagram.list(independence.given));
}

/// The weighted products of the contrasts: row stratum * count + contrast, column contrast.
Eigen::MatrixXd contrast_products(const Critic::Term& term, const SparseRows& contrasts,
                                  const Eigen::VectorXd& weights) {
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(term.strata() * term.contrasts, term.contrasts);
  for (int anchor = 0; anchor < weights.size(); ++anchor) {
    for (const auto& one : contrasts.row(anchor)) {
      for (const auto& other : contrasts.row(anchor)) {
        products(one.column, other.column % term.contrasts) +=
            weights[anchor] * one.value * other.value;
      }
    }
  }
  return products;
}

}  // namespace

Critic::Critic(const Generator& generator, const Resolution& resolution, Control& control)
    : sites_(&generator.sites()) {
  const Model& model = generator.model();
  const Diagram& diagram = model.blueprint().diagram;
  Term laws;
  VariableSet coupled;
  for (int site = 0; site < std::ssize(*sites_); ++site) {
    if ((*sites_)[site].is_coupled) {
      laws.sites.push_back(site);
      coupled = unite(coupled, {(*sites_)[site].variable});
    }
  }
  laws.text = "the responses of " + diagram.list(coupled) +
              " must follow their observed law given " + diagram.names[model.problem().treatment];
  add_term(std::move(laws));

  for (const auto& comparer : model.comparers()) {
    Term term;
    term.comparison = comparer->at(resolution.levels, resolution.strata, control);
    term.contrasts = contrast_count(*term.comparison);
    term.text = describe(diagram, comparer->independence());
    bool reads_levels = true;
    double joint_size = term.contrasts;
    for (int site = 0; site < std::ssize(*sites_); ++site) {
      const Site& own = (*sites_)[site];
      if (contains(comparer->independence().responses, own.variable)) {
        term.sites.push_back(site);
        joint_size *= static_cast<double>(own.knots.size());
        reads_levels = reads_levels && reads_each_level(model.problem().variable(own.variable));
      }
    }
    term.joint = (reads_levels || resolution.joint) && joint_size <= max_joint_size;
    is_saturated_ = is_saturated_ && reads_levels && comparer->has_exact_levels() &&
                    comparer->has_exact_strata();
    add_term(std::move(term));
  }
}

void Critic::add_term(Term term) {
  term.features = feature_count(term);
  term.first = size_;
  if (term.size() > 0) {
    size_ += term.size();
    terms_.push_back(std::move(term));
  }
}

int Critic::feature_count(const Term& term) const {
  int count = term.joint ? 1 : 0;
  for (const int site : term.sites) {
    const int knots = static_cast<int>((*sites_)[site].knots.size());
    count = term.joint ? count * knots : count + knots;
  }
  return count;
}

int Critic::block_size() const { return terms_.size() == 1 ? size_ / terms_[0].strata() : size_; }

int Critic::tile() const {
  const bool is_chain =
      terms_.size() == 1 && terms_[0].comparison && terms_[0].comparison->propensity.size() == 0;
  return is_chain ? terms_[0].features : block_size();
}

Critic::Contrasts Critic::contrasts(std::span<const int> rows,
                                    const Eigen::VectorXd& weights) const {
  Contrasts all;
  for (const Term& term : terms_) {
    all.push_back(term.comparison ? contrast_rows(*term.comparison, rows, weights) : SparseRows());
    while (all.back().rows() < weights.size()) {
      all.back().add(0, 1);
      all.back().end_row();
    }
  }
  return all;
}

/// Hat functions on each site's knots: side by side, or multiplied out if the term is joint.
void Critic::read_features(const Term& term, const Units& units, int unit,
                           std::vector<SparseRows::Entry>& features) const {
  features.assign(term.joint ? 1 : 0, {.column = 0, .value = 1});
  int before = 0;
  for (const int site : term.sites) {
    const std::vector<double>& knots = (*sites_)[site].knots;
    const int count = static_cast<int>(knots.size());
    KnotMix mix = mix_between(knots, units.responses(unit, site));
    if (mix.right_share > 1 - 1e-9) {
      mix = {.left = mix.left + 1, .right_share = 0};
    }
    if (!term.joint) {
      features.push_back({.column = 0, .value = 1});
    }
    const std::size_t end = features.size();
    for (std::size_t index = term.joint ? 0 : end - 1; index < end; ++index) {
      const auto [column, value] = features[index];
      const int left = (term.joint ? column * count : before) + mix.left;
      features[index] = {.column = left, .value = value};
      if (mix.right_share > 1e-9) {
        features[index].value *= 1 - mix.right_share;
        features.push_back({.column = left + 1, .value = value * mix.right_share});
      }
    }
    before += count;
  }
}

Moments Critic::moments(const Units& units, const Contrasts& contrasts, int first_anchor) const {
  Moments moments;
  moments.first = units.first;
  std::vector<SparseRows::Entry> features;
  for (int anchor = 0; anchor < units.anchors(); ++anchor) {
    for (int unit = units.first[anchor]; unit < units.first[anchor + 1]; ++unit) {
      for (std::size_t index = 0; index < terms_.size(); ++index) {
        const Term& term = terms_[index];
        read_features(term, units, unit, features);
        for (const auto& [contrast, weight] : contrasts[index].row(first_anchor + anchor)) {
          for (const auto& [feature, value] : features) {
            moments.of_candidate.add(term.first + (contrast * term.features) + feature,
                                     weight * value);
          }
        }
      }
      moments.of_candidate.end_row();
    }
    // The laws' term comes first, so its multipliers are numbered as the laws' columns are.
    for (int column = 0; column < std::min<Eigen::Index>(units.laws.cols(), size_); ++column) {
      moments.of_anchor.add(column, units.laws(anchor, column));
    }
    moments.of_anchor.end_row();
  }
  return moments;
}

Game Critic::game(const Units& units, std::span<const int> rows,
                  const Eigen::VectorXd& weights) const {
  const Contrasts all = contrasts(rows, weights);
  Game game;
  game.moments = moments(units, all);
  game.weights = weights;
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const Term& term = terms_[index];
    const Eigen::MatrixXd products = contrast_products(term, all[index], weights);
    for (int multiplier = 0; multiplier < term.size(); ++multiplier) {
      const int contrast = multiplier / term.features;
      const int own = contrast % term.contrasts;
      for (int other = 0; other < term.contrasts; ++other) {
        if (products(contrast, other) != 0) {
          game.metric.add(term.first + multiplier + ((other - own) * term.features),
                          products(contrast, other) / term.features);
        }
      }
      game.metric.end_row();
    }
  }
  game.tile = tile();
  const bool by_stratum = block_size() < size_;
  for (int first = 0; first < std::max(size_, 1); first += std::max(block_size(), 1)) {
    game.blocks.push_back({.anchors = {}, .first_multiplier = first, .multipliers = block_size()});
  }
  for (int anchor = 0; anchor < weights.size(); ++anchor) {
    game.blocks[by_stratum ? terms_[0].comparison->strata.of_row[rows[anchor]] : 0]
        .anchors.push_back(anchor);
  }
  return game;
}

void Critic::centre(Eigen::VectorXd& multipliers, const Game& game, std::span<const int> rows,
                    const Eigen::VectorXd& payoff) const {
  for (const Term& term : terms_) {
    if (!term.comparison) {
      continue;
    }
    const SparseRows own = contrast_rows(*term.comparison, rows, game.weights);
    const Eigen::MatrixXd products = contrast_products(term, own, game.weights);
    Eigen::VectorXd covariances = Eigen::VectorXd::Zero(products.rows());
    for (int anchor = 0; anchor < game.weights.size(); ++anchor) {
      const double score = game.moments.best_score(anchor, payoff, multipliers);
      for (const auto& [contrast, value] : own.row(anchor)) {
        covariances[contrast] += game.weights[anchor] * value * score;
      }
    }
    const double feature_total = term.joint ? 1 : static_cast<double>(term.sites.size());
    for (int first = 0; first < products.rows(); first += term.contrasts) {
      const Eigen::MatrixXd block = products.middleRows(first, term.contrasts);
      const Eigen::VectorXd shifts = solve_definite(block, (1e-10 * block.trace()) + 1e-300,
                                                    covariances.segment(first, term.contrasts));
      for (int contrast = 0; contrast < term.contrasts; ++contrast) {
        multipliers.segment(term.first + ((first + contrast) * term.features), term.features)
            .array() -= shifts[contrast] / feature_total;
      }
    }
  }
}

}  // namespace acebound::adversarial
