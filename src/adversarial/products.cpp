#include "adversarial/products.h"

#include <utility>

namespace acebound::adversarial {
namespace {

constexpr double max_products = 150;  // in one stratum
constexpr double observations_per_product = 5;

}  // namespace

Products::Products(const Generator& generator, int first) {
  const Sample& sample = generator.model().sample();
  double products = 0;
  for (const Separation& separation : generator.model().blueprint().separations) {
    Pair pair;
    pair.left = Reading::hats(generator, generator.sites_of({separation.variable}), true);
    pair.right = Reading::hats(generator, generator.sites_of(separation.others), true);
    pair.strata = Groups(sample.rows());
    pair.strata.refine(sample, separation.given);
    const double more = pair.left.size() * pair.right.size() * pair.strata.count;
    if (more > max_products * pair.strata.count ||
        (products + more) * observations_per_product > sample.effective_size()) {
      continue;
    }
    products += more;
    pair.lefts = static_cast<int>(pair.left.size());
    pair.rights = static_cast<int>(pair.right.size());
    pair.mass = Eigen::VectorXd::Zero(pair.strata.count);
    for (std::size_t row = 0; row < sample.rows(); ++row) {
      pair.mass[pair.strata.of_row[row]] += sample.weights[row];
    }
    pair.first = first + size_;
    pair.first_law = law_count_;
    size_ = pair.start(pair.strata.count) - first;
    law_count_ = pair.law(pair.strata.count);
    pairs_.push_back(std::move(pair));
  }
}

std::vector<Run> Products::runs() const {
  std::vector<Run> runs;
  for (const Pair& pair : pairs_) {
    const int length = pair.start(1) - pair.start(0);
    runs.push_back({.strata = &pair.strata, .first = pair.first, .length = length, .tile = length});
  }
  return runs;
}

void Products::refine(Groups& groups) const {
  for (const Pair& pair : pairs_) {
    groups.refine(pair.strata.count, [&](std::size_t row) { return pair.strata.of_row[row]; });
  }
}

int Products::feature_count() const {
  int count = 0;
  for (const Pair& pair : pairs_) {
    count += pair.start(1) - pair.start(0);
  }
  return count;
}

int Products::width() const {
  int width = 0;
  for (const Pair& pair : pairs_) {
    width += pair.width();
  }
  return width;
}

std::vector<Entry> Products::Pair::read(const Units& units, int unit, int row) const {
  std::vector<Entry> features(left.width() + right.width());
  left.read(units, {.first_unit = unit, .row = row, .features = features.data()}, 0);
  right.read(units, {.first_unit = unit, .row = row, .features = features.data() + left.width()},
             lefts);
  return features;
}

void Products::read(const Tangent& tangent, const Units& units, int unit, int row, int first,
                    std::span<Entry> features) const {
  std::size_t written = 0;
  const auto add = [&](double value) {
    if (value != 0) {
      features[written++] = {.column = first, .value = value};
    }
    ++first;
  };
  for (const Pair& pair : pairs_) {
    Eigen::VectorXd own = Eigen::VectorXd::Zero(pair.lefts + pair.rights);
    for (const auto& [feature, value] : pair.read(units, unit, row)) {
      own[feature] += value;
    }
    const auto laws = tangent.laws.segment(pair.law(pair.strata.of_row[row]), own.size());
    for (int left = 0; left < pair.lefts; ++left) {
      for (int right = pair.lefts; right < own.size(); ++right) {
        add((own[left] * (own[right] - laws[right])) - (laws[left] * own[right]));
      }
    }
    for (const double value : own) {
      add(tangent.stiffness > 0 ? value : 0);
    }
  }
}

void Products::add_links(int row, int first_feature, RaggedRows<Link>& links) const {
  for (const Pair& pair : pairs_) {
    const int length = pair.start(1) - pair.start(0);
    links.add({.feature = first_feature,
               .multiplier = pair.start(pair.strata.of_row[row]),
               .length = length,
               .weight = 1});
    first_feature += length;
  }
}

void Products::add_offsets(const Tangent& tangent, int row, SparseRows& offsets) const {
  for (const Pair& pair : pairs_) {
    const int stratum = pair.strata.of_row[row];
    const auto laws = tangent.laws.segment(pair.law(stratum), pair.lefts + pair.rights);
    int column = pair.start(stratum);
    for (const double left : laws.head(pair.lefts)) {
      for (const double right : laws.tail(pair.rights)) {
        offsets.add({.column = column++, .value = -left * right});
      }
    }
    for (const double law : laws) {
      offsets.add({.column = column++, .value = tangent.stiffness > 0 ? law : 0});
    }
  }
}

void Products::add_metric(const Tangent& tangent, SparseRows& metric) const {
  for (const Pair& pair : pairs_) {
    const int products = pair.lefts * pair.rights;
    for (int stratum = 0; stratum < pair.strata.count; ++stratum) {
      for (int column = pair.start(stratum); column < pair.start(stratum + 1); ++column) {
        const bool holds = tangent.stiffness > 0 && column - pair.start(stratum) >= products;
        metric.add({.column = column,
                    .value = pair.mass[stratum] / (holds ? tangent.stiffness : products)});
        metric.end_row();
      }
    }
  }
}

Eigen::VectorXd Products::laws(const Units& units, std::span<const int> rows,
                               const Eigen::VectorXd& weights) const {
  Eigen::VectorXd laws = Eigen::VectorXd::Zero(law_count_);
  for (const Pair& pair : pairs_) {
    for (int anchor = 0; anchor < units.anchors(); ++anchor) {
      const int stratum = pair.strata.of_row[rows[anchor]];
      for (int unit = units.first[anchor]; unit < units.first[anchor + 1]; ++unit) {
        for (const auto& [feature, value] : pair.read(units, unit, rows[anchor])) {
          laws[pair.law(stratum) + feature] += weights[unit] * value / pair.mass[stratum];
        }
      }
    }
  }
  return laws;
}

Eigen::VectorXd Products::normalised(Eigen::VectorXd laws) const {
  for (const Pair& pair : pairs_) {
    for (int stratum = 0; stratum < pair.strata.count; ++stratum) {
      for (auto law : {laws.segment(pair.law(stratum), pair.lefts),
                       laws.segment(pair.law(stratum) + pair.lefts, pair.rights)}) {
        law /= law.sum();
      }
    }
  }
  return laws;
}

Products::Move Products::measure(const Eigen::VectorXd& step,
                                 const Eigen::VectorXd& multipliers) const {
  Move move;
  for (const Pair& pair : pairs_) {
    for (int stratum = 0; stratum < pair.strata.count; ++stratum) {
      const auto own = step.segment(pair.law(stratum), pair.lefts + pair.rights);
      const Eigen::Map<const Eigen::MatrixXd> prices(&multipliers[pair.start(stratum)], pair.rights,
                                                     pair.lefts);
      move.squared_length += pair.mass[stratum] * own.squaredNorm();
      move.error += pair.mass[stratum] *
                    std::abs(own.tail(pair.rights).dot(prices.lazyProduct(own.head(pair.lefts))));
    }
  }
  return move;
}

void Products::keep_products(Eigen::VectorXd& moments) const {
  for (const Pair& pair : pairs_) {
    for (int stratum = 0; stratum < pair.strata.count; ++stratum) {
      moments.segment(pair.start(stratum) + (pair.lefts * pair.rights), pair.lefts + pair.rights)
          .setZero();
    }
  }
}

}  // namespace acebound::adversarial
