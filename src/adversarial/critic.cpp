#include "adversarial/critic.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "adversarial/algebra.h"
#include "support/error.h"

namespace acebound::adversarial {
namespace {

/// In multiplications for each Newton step, as `Layout::cost` counts them.
constexpr double max_cost = 6e7;
constexpr double observations_per_multiplier = 10;

/// The weighted products of the contrasts: row stratum * count + contrast, column contrast.
Eigen::MatrixXd contrast_products(const Term& term, const SparseRows& contrasts,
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

double most_multipliers(const Model& model) {
  return model.sample().effective_size() / observations_per_multiplier;
}

Critic::Critic(const Generator& generator, const Resolution& resolution, Control& control)
    : generator_(&generator) {
  add_terms({law_term(generator)}, infinity);
  for (const auto& comparer : generator.model().comparers()) {
    // What is too costly is read more coarsely or left out, which can only widen the bounds.
    const std::vector<Check> checks = checks_of(generator, *comparer, resolution, control);
    const auto added = std::ranges::find_if(checks, [&](const Check& check) {
      const bool has_fallback = !check.is_saturated && &check != &checks.back();
      return add_terms(check.terms, has_fallback ? most_multipliers(generator.model()) : infinity);
    });
    is_complete_ = is_complete_ && added != checks.end() && added->is_as_asked;
    is_saturated_ = is_saturated_ && checks.front().is_saturated;
    if (added == checks.end() && comparer->constraint().claim != Claim::independent &&
        resolution == Resolution()) {
      throw Error(ErrorKind::limit, "the adversarial search has too many cells to honour " +
                                        comparer->constraint().text);
    }
  }
  products_ = Products(generator, size_);
}

bool Critic::add_terms(std::vector<Term> terms, double most_size) {
  const std::size_t before = terms_.size();
  int size = size_;
  int feature_count = feature_count_;
  for (Term& term : terms) {
    term.features = static_cast<int>(term.reading.size()) / (term.reading.reads_outcomes() ? 2 : 1);
    term.first_feature = feature_count;
    term.contrasts = term.comparison ? contrast_count(*term.comparison, term.rule) : 1;
    term.first = size;
    size += term.size();
    if (term.size() > 0) {
      feature_count += static_cast<int>(term.reading.size());
      terms_.push_back(std::move(term));
    }
  }
  if (size == size_) {
    return true;
  }
  Layout layout = lay_out();
  if (size > most_size || layout.cost() > max_cost * generator_->model().growth()) {
    terms_.resize(before);
    return false;
  }
  size_ = size;
  feature_count_ = feature_count;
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
    all.push_back(term.comparison ? contrast_rows(*term.comparison, term.rule, rows, weights)
                                  : SparseRows());
    while (all.back().rows() < weights.size()) {
      all.back().add({.column = 0, .value = 1});
      all.back().end_row();
    }
  }
  return all;
}

std::vector<const Comparison*> Critic::comparisons() const {
  std::vector<const Comparison*> all;
  for (const Term& term : terms_) {
    if (term.comparison && (all.empty() || all.back() != term.comparison.get())) {
      all.push_back(term.comparison.get());
    }
  }
  return all;
}

std::shared_ptr<const FeatureTable> Critic::features(const Units& units,
                                                     std::span<const int> rows) const {
  const auto table = std::make_shared<FeatureTable>();
  std::vector<int> starts = {0};
  for (const Term& term : terms_) {
    starts.push_back(starts.back() + term.reading.width());
  }
  table->count = feature_count_ + (tangent_ ? products_.feature_count() : 0);
  table->width = starts.back() + (tangent_ ? products_.width() : 0);
  table->entries.resize(static_cast<std::size_t>(units.first.back()) * table->width);
  const auto width = static_cast<std::size_t>(table->width);
  for (int anchor = 0; anchor < units.anchors(); ++anchor) {
    const int first = units.first[anchor];
    for (std::size_t index = 0; index < terms_.size(); ++index) {
      terms_[index].reading.read(
          units,
          {.first_unit = first,
           .count = units.first[anchor + 1] - first,
           .row = rows[anchor],
           .features = table->entries.data() + (first * width) + starts[index],
           .stride = width},
          terms_[index].first_feature);
    }
    for (int unit = first; tangent_ && unit < units.first[anchor + 1]; ++unit) {
      products_.read(*tangent_, units, unit, rows[anchor], feature_count_,
                     std::span(table->entries).subspan((unit * width) + starts.back()));
    }
  }
  return table;
}

Moments Critic::moments(const Units& units, std::shared_ptr<const FeatureTable> features,
                        std::span<const int> rows, const Contrasts& contrasts,
                        int first_anchor) const {
  Moments moments;
  moments.first = units.first;
  moments.features = std::move(features);
  for (int anchor = 0; anchor < units.anchors(); ++anchor) {
    for (std::size_t index = 0; index < terms_.size(); ++index) {
      const Term& term = terms_[index];
      for (const auto& [contrast, weight] : contrasts[index].row(first_anchor + anchor)) {
        // An outcome known only to an interval is read at the end that keeps a true mean positive.
        const bool reads_greatest = term.reading.reads_outcomes() && weight > 0;
        moments.links.add({.feature = term.first_feature + (reads_greatest ? term.features : 0),
                           .multiplier = term.first + (contrast * term.features),
                           .length = term.features,
                           .weight = weight});
      }
    }
    if (tangent_) {
      products_.add_links(rows[anchor], feature_count_, moments.links);
    }
    moments.links.end_row();
    // The laws' term comes first, so its multipliers are numbered as the laws' columns are.
    for (int column = 0; column < std::min<Eigen::Index>(units.laws.cols(), size_); ++column) {
      moments.of_anchor.add({.column = column, .value = units.laws(anchor, column)});
    }
    if (tangent_) {
      products_.add_offsets(*tangent_, rows[anchor], moments.of_anchor);
    }
    moments.of_anchor.end_row();
  }
  return moments;
}

Game Critic::game(const Units& units, std::shared_ptr<const FeatureTable> features,
                  std::span<const int> rows, const Eigen::VectorXd& weights) const {
  const Contrasts all = contrasts(rows, weights);
  Game game;
  game.moments = moments(units, std::move(features), rows, all);
  game.weights = weights;
  game.is_one_sided.resize(size());
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const Term& term = terms_[index];
    const Eigen::MatrixXd products = contrast_products(term, all[index], weights);
    for (int multiplier = 0; multiplier < term.size(); ++multiplier) {
      const int contrast = multiplier / term.features;
      const int own = contrast % term.contrasts;
      for (int other = 0; other < term.contrasts; ++other) {
        if (products(contrast, other) != 0 && (other == own || !term.rule.is_one_sided())) {
          game.metric.add({.column = term.first + multiplier + ((other - own) * term.features),
                           .value = products(contrast, other) / term.features});
        }
      }
      // Nothing else would hold back the multiplier of a cell that is empty.
      if (products(contrast, own) == 0) {
        game.metric.add({.column = term.first + multiplier, .value = 1});
      }
      game.metric.end_row();
      game.is_one_sided[term.first + multiplier] = term.rule.is_one_sided();
    }
  }
  if (tangent_) {
    products_.add_metric(*tangent_, game.metric);
  }
  game.blocks = layout_.blocks(rows);
  return game;
}

Eigen::RowVector4d Critic::outcome_prices(std::span<const Link> links,
                                          const Eigen::VectorXd& multipliers) const {
  Eigen::RowVector4d prices = Eigen::RowVector4d::Zero();
  for (const Term& term : terms_) {
    for (const Link& link : term.reading.reads_outcomes() ? links : links.first(0)) {
      const bool is_own =
          link.multiplier >= term.first && link.multiplier < term.first + term.size();
      for (int world = 0; is_own && world < link.length; ++world) {
        prices[outcome_column(world, link.weight > 0 ? Side::upper : Side::lower)] +=
            multipliers[link.multiplier + world] * link.weight * term.reading.slope();
      }
    }
  }
  return prices;
}

void Critic::centre(Eigen::VectorXd& multipliers, const Game& game, std::span<const int> rows,
                    const Eigen::VectorXd& shares) const {
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const Term& term = terms_[index];
    if (!term.comparison || term.rule.is_one_sided() || term.reading.total() == 0) {
      continue;
    }
    const int start = terms_[term.is_centring ? index - 1 : index].first;
    const int length = term.first + term.size() - start;
    Eigen::VectorXd part = Eigen::VectorXd::Zero(multipliers.size());
    part.segment(start, length) = multipliers.segment(start, length);
    const Eigen::VectorXd parts =
        game.moments.scores(Eigen::VectorXd::Zero(shares.size()), part).cwiseProduct(shares);
    const SparseRows own = contrast_rows(*term.comparison, term.rule, rows, game.weights);
    const Eigen::MatrixXd products = contrast_products(term, own, game.weights);
    Eigen::VectorXd covariances = Eigen::VectorXd::Zero(products.rows());
    for (int anchor = 0; anchor < game.weights.size(); ++anchor) {
      const int first = game.moments.first[anchor];
      const double score = parts.segment(first, game.moments.first[anchor + 1] - first).sum();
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
            .array() -= shifts[contrast] / term.reading.total();
      }
    }
  }
}

}  // namespace acebound::adversarial
