#include "adversarial/critic.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "adversarial/algebra.h"
#include "adversarial/contrasts.h"

namespace acebound::adversarial {
namespace {

/// In multiplications for each Newton step, as `Layout::cost` counts them.
constexpr double max_cost = 6e7;
/// The most features that are read jointly.
constexpr double max_joint_features = 300;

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
    : generator_(&generator) {
  const Model& model = generator.model();
  const Diagram& diagram = model.blueprint().diagram;
  const VariableSet coupled = model.blueprint().with_role({Role::coupled});
  Term laws;
  laws.reading = Reading(generator.sites(), coupled, false);
  laws.text = "the responses of " + diagram.list(coupled) +
              " must follow their observed law given " + diagram.names[model.problem().treatment];
  add_term(std::move(laws));

  for (const auto& comparer : model.comparers()) {
    const VariableSet& responses = comparer->independence().responses;
    const bool reads_levels = std::ranges::all_of(responses, [&](int variable) {
      return reads_each_level(model.problem().variable(variable));
    });
    is_saturated_ = is_saturated_ && reads_levels && comparer->has_exact_levels() &&
                    comparer->has_exact_strata();
    Term term;
    term.comparison = comparer->at(resolution.levels, resolution.strata, control);
    term.contrasts = contrast_count(*term.comparison);
    term.text = describe(diagram, comparer->independence());
    // What is too costly is read more coarsely or left out, which can only widen the bounds.
    term.reading = Reading(generator.sites(), responses, true);
    if ((reads_levels || resolution.joint) && term.reading.size() <= max_joint_features &&
        add_term(term)) {
      continue;
    }
    term.reading = Reading(generator.sites(), responses, false);
    is_complete_ = add_term(term) && !resolution.joint && is_complete_;
  }
  products_ = Products(generator, size_);
}

bool Critic::add_term(Term term) {
  term.features = static_cast<int>(term.reading.size());
  term.first = size_;
  if (term.size() == 0) {
    return true;
  }
  terms_.push_back(std::move(term));
  Layout layout = lay_out();
  if (layout.cost() > max_cost) {
    terms_.pop_back();
    return false;
  }
  size_ += terms_.back().size();
  layout_ = std::move(layout);
  return true;
}

Layout Critic::lay_out() const {
  std::vector<Run> runs = tangent_ ? products_.runs() : std::vector<Run>();
  for (const Term& term : terms_) {
    const bool is_chain = term.comparison && term.comparison->propensity.size() == 0;
    runs.push_back({.strata = term.comparison ? &term.comparison->strata : nullptr,
                    .first = term.first,
                    .length = term.contrasts * term.features,
                    .tile = (is_chain ? 1 : term.contrasts) * term.features});
  }
  return {runs, generator_->model().sample().rows()};
}

void Critic::linearise(Tangent tangent) {
  const bool is_first = !tangent_;
  tangent_ = std::move(tangent);
  if (is_first) {
    layout_ = lay_out();
  }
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

Moments Critic::moments(const Units& units, std::span<const int> rows, const Contrasts& contrasts,
                        int first_anchor) const {
  Moments moments;
  moments.first = units.first;
  Features features;
  for (int anchor = 0; anchor < units.anchors(); ++anchor) {
    for (int unit = units.first[anchor]; unit < units.first[anchor + 1]; ++unit) {
      for (std::size_t index = 0; index < terms_.size(); ++index) {
        const Term& term = terms_[index];
        term.reading.read(units, unit, features);
        for (const auto& [contrast, weight] : contrasts[index].row(first_anchor + anchor)) {
          for (const auto& [feature, value] : features) {
            moments.of_candidate.add(term.first + (contrast * term.features) + feature,
                                     weight * value);
          }
        }
      }
      if (tangent_) {
        products_.add_moments(*tangent_, units, unit, rows[first_anchor + anchor],
                              moments.of_candidate);
      }
      moments.of_candidate.end_row();
    }
    // The laws' term comes first, so its multipliers are numbered as the laws' columns are.
    for (int column = 0; column < std::min<Eigen::Index>(units.laws.cols(), size_); ++column) {
      moments.of_anchor.add(column, units.laws(anchor, column));
    }
    if (tangent_) {
      products_.add_offsets(*tangent_, rows[first_anchor + anchor], moments.of_anchor);
    }
    moments.of_anchor.end_row();
  }
  return moments;
}

Game Critic::game(const Units& units, std::span<const int> rows,
                  const Eigen::VectorXd& weights) const {
  const Contrasts all = contrasts(rows, weights);
  Game game;
  game.moments = moments(units, rows, all);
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
  if (tangent_) {
    products_.add_metric(*tangent_, game.metric);
  }
  game.blocks = layout_.blocks(rows);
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
    for (int first = 0; first < products.rows(); first += term.contrasts) {
      const Eigen::MatrixXd block = products.middleRows(first, term.contrasts);
      const Eigen::VectorXd shifts = solve_definite(block, (1e-10 * block.trace()) + 1e-300,
                                                    covariances.segment(first, term.contrasts));
      for (int contrast = 0; contrast < term.contrasts; ++contrast) {
        multipliers.segment(term.first + ((first + contrast) * term.features), term.features)
            .array() -= shifts[contrast] / term.reading.group_count();
      }
    }
  }
}

}  // namespace acebound::adversarial
