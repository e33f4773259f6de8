#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/fit.h"
#include "report/wording.h"
#include "support/designs.h"
#include "support/error.h"
#include "support/text.h"

namespace acebound::testing {

/// A random study as a user might bring it: covariates, instruments and perhaps a mediator, each of
/// any type, with true assumptions, any query, and at times gaps, weights, clusters or a subgroup.
class MixedModel {
 public:
  MixedModel(std::uint64_t seed, int most_covariates) : seed_(seed), dice_(seed) {
    const int covariates = below(most_covariates + 1);
    const int instruments = below(3);
    is_discrete_ = chance(0.3);
    for (int index = 0; index < covariates; ++index) {
      add("C" + std::to_string(index), some_of(index, 0.15));
    }
    const double assigned = below(3) / 2.0;
    for (int index = 0; index < instruments; ++index) {
      add("Z" + std::to_string(index), some_of(covariates, assigned));
    }
    std::vector<int> causes = some_of(covariates, 0.8);
    for (int index = 0; index < instruments; ++index) {
      causes.push_back(covariates + index);
    }
    treatment_ = add("X", causes);
    causes = some_of(covariates, 0.8);
    const bool has_mediator = chance(0.4);
    if (has_mediator) {
      std::vector<int> own = some_of(covariates, 0.5);
      own.push_back(treatment_);
      causes.push_back(add("M", own));
    }
    if (!has_mediator || chance(0.4)) {
      causes.push_back(treatment_);
    }
    const int outcome = add("Y", causes);
    confound(treatment_, outcome, 0.7);
    confound(treatment_ + 1, outcome, 0.3);
    confound(treatment_, treatment_ + 1, 0.1);
    confound(std::max(treatment_ - 1, 0), treatment_, 0.15);
    confound(0, outcome, 0.15);
    has_subgroup_ = covariates > 0 && chance(0.2);
    kind_ = std::array{QueryKind::ace, QueryKind::ace, QueryKind::mean, QueryKind::att,
                       QueryKind::ratio}
                .at(below(5));
  }

  struct Trial {
    Answer answer;
    double truth = 0;
    std::string description;
  };

  /// Empty if the library refuses the sample or the question, with a reason for the user.
  [[nodiscard]] std::optional<Trial> run(int rows, const Settings& settings) {
    ProblemOptions options;
    options.settings = settings;
    const NamedColumns table = draw_table(rows, options);
    std::vector<double> taken = table[treatment_].second;
    std::ranges::sort(taken);
    const std::size_t skipped = nodes_[treatment_].shape > Shape::ordinal ? taken.size() / 4 : 0;
    const double from = taken[skipped];
    const double to = taken[taken.size() - 1 - skipped];
    QueryOptions asked;
    asked.kind = kind_;
    asked.from = kind_ == QueryKind::mean ? std::nullopt : std::optional(from);
    asked.to = {to};
    asked.where = has_subgroup_ ? "C0 > 0.5" : "";
    try {
      Control control;
      const Fit fit(make_problem(graph_, table, "X", "Y", assumptions_, options), control);
      return Trial{.answer = fit.answer(build_query(fit.problem(), asked), control),
                   .truth = truth(from, to),
                   .description = name_of(kind_) + " in " + graph_ + join(assumptions_)};
    } catch (const Error&) {
      return std::nullopt;
    }
  }

 private:
  enum class Shape : std::uint8_t { binary, ordinal, normal, skewed, zero_inflated };

  struct Node {
    std::string name;
    Shape shape = Shape::normal;
    double intercept = 0;
    std::vector<std::pair<int, double>> parents;  ///< each with its weight
    std::vector<std::pair<int, double>> hidden;
  };

  bool chance(double probability) { return dice_.coin(probability) > 0; }
  int below(int count) { return static_cast<int>(count * dice_.uniform()); }

  std::vector<int> some_of(int count, double probability) {
    std::vector<int> chosen;
    for (int index = 0; index < count; ++index) {
      if (chance(probability)) {
        chosen.push_back(index);
      }
    }
    return chosen;
  }

  int add(const std::string& name, const std::vector<int>& parents) {
    Node node;
    node.name = name;
    node.shape = static_cast<Shape>(chance(0.3) ? 0 : below(is_discrete_ ? 2 : 5));
    node.intercept = 0.7 * dice_.normal();
    graph_ += name + "; ";
    if (node.shape == Shape::ordinal) {
      assumptions_.push_back("range(" + name + ", 0, 3)");
    }
    for (const int parent : parents) {
      const bool is_covariate = nodes_[parent].name.front() == 'C';
      const double weight = dice_.normal() * (is_covariate ? 1 / std::sqrt(parents.size()) : 1.5);
      node.parents.emplace_back(parent, weight);
      const std::string edge = nodes_[parent].name + " -> " + name;
      graph_ += edge + "; ";
      if (chance(is_covariate ? 0.05 : 0.3)) {
        assumptions_.push_back((weight > 0 ? "increasing(" : "decreasing(") + edge + ")");
      }
    }
    nodes_.push_back(node);
    return static_cast<int>(nodes_.size()) - 1;
  }

  void confound(int one, int other, double probability) {
    if (chance(probability) && one != other) {
      nodes_[one].hidden.emplace_back(hidden_count_, dice_.normal());
      nodes_[other].hidden.emplace_back(hidden_count_++, dice_.normal());
      graph_ += nodes_[one].name + " <-> " + nodes_[other].name + "; ";
    }
  }

  static double shaped(Shape shape, double drive) {
    switch (shape) {
      case Shape::binary:
        return drive > 0 ? 1 : 0;
      case Shape::ordinal:
        return std::clamp(std::floor(drive + 2), 0.0, 3.0);
      case Shape::skewed:
        return std::exp(drive / 2);
      case Shape::zero_inflated:
        return std::max(drive, 0.0);
      case Shape::normal:
        break;
    }
    return drive;
  }

  /// Each node's own noise, and then each hidden cause.
  [[nodiscard]] Row draw_noise(Dice& dice) const {
    Row noise(nodes_.size() + hidden_count_);
    std::ranges::generate(noise, [&] { return dice.normal(); });
    return noise;
  }

  [[nodiscard]] Row unit(const Row& noise, std::optional<double> treatment) const {
    Row row;
    for (const Node& node : nodes_) {
      const double own = noise[row.size()];
      double drive = node.intercept + own;
      for (const auto& [parent, weight] : node.parents) {
        drive += weight * 2 * std::tanh((row[parent] - 0.5) / 2) * (1 + (std::tanh(own) / 3));
      }
      for (const auto& [cause, weight] : node.hidden) {
        drive += weight * noise[nodes_.size() + cause];
      }
      row.push_back(treatment && std::ssize(row) == treatment_ ? *treatment
                                                               : shaped(node.shape, drive));
    }
    return row;
  }

  [[nodiscard]] NamedColumns draw_table(int rows, ProblemOptions& options) {
    Design design;
    std::ranges::transform(nodes_, std::back_inserter(design.names), &Node::name);
    design.names.insert(design.names.end(), {"weight", "family"});
    options.weights = chance(0.15) ? "weight" : "";
    options.cluster = chance(0.15) ? "family" : "";
    design.draw = [&, gaps = chance(0.15) ? 0.15 : 0](Dice& dice) {
      Row row = unit(draw_noise(dice), std::nullopt);
      row.back() = dice.coin(row.back() > 0.5 ? gaps : gaps / 5) > 0 ? std::nan("") : row.back();
      row.insert(row.end(), {between(dice, 0.2, 2), std::floor(between(dice, 0, rows / 4.0))});
      return row;
    };
    return design.columns(rows, ~seed_);
  }

  [[nodiscard]] double truth(double from, double to) {
    constexpr int units = 50000;
    double count = 0;
    double before = 0;
    double after = 0;
    for (int index = 0; index < units; ++index) {
      const Row noise = draw_noise(dice_);
      const Row seen = unit(noise, std::nullopt);
      if ((!has_subgroup_ || seen.front() > 0.5) &&
          (kind_ != QueryKind::att || seen[treatment_] == to)) {
        ++count;
        before += kind_ == QueryKind::mean ? 0 : unit(noise, from).back();
        after += unit(noise, to).back();
      }
    }
    return kind_ == QueryKind::ratio ? after / before : (after - before) / count;
  }

  std::uint64_t seed_;
  Dice dice_;
  std::vector<Node> nodes_;
  std::string graph_;
  std::vector<std::string> assumptions_;
  int hidden_count_ = 0;
  int treatment_ = 0;
  bool is_discrete_ = false;
  bool has_subgroup_ = false;
  QueryKind kind_ = QueryKind::ace;
};

inline bool misses_truth(const MixedModel::Trial& trial) {
  const Interval confidence = trial.answer.effects.at(0).confidence;
  return trial.truth < confidence.low - 1e-9 || trial.truth > confidence.high + 1e-9;
}

}  // namespace acebound::testing
