#include "exact/confidence.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "inference/sampling.h"
#include "support/random.h"

namespace acebound::exact {
namespace {

constexpr int max_splits = 8;
/// Microseconds, as `Program::work` estimates them, that repeated splits may take in one pass.
constexpr double split_work = 2e4;
/// Products and constraints take about this many solves where plain rows take one.
constexpr double solves_if_not_plain = 30;
/// Of the time that is left, for fitting all training halves.
constexpr double training_share = 0.3;
/// Observations' worth of the pooled law that each training branch borrows.
constexpr double prior_observations = 2;

/// With one seed for all samples, each cell's count would split with the same lean every time, and
/// the halves would not be independent. So the counts choose the seed, which the user cannot.
std::uint64_t seed_of(const Sample& sample) {
  constexpr std::uint64_t mixer = 0x9e3779b97f4a7c15;
  std::uint64_t seed = fold_seed;
  for (const double count : sample.counts) {
    seed = (std::rotl(seed, 23) ^ std::bit_cast<std::uint64_t>(count)) * mixer;
  }
  return seed;
}

/// Turns derivatives by share into each row's influence. A line with few observations shows too
/// little of its own variance, so the margin allows for the most that it could hide.
void add_influence(const Conditional& table, std::vector<double> gradient, Eigen::VectorXd& scores,
                   Margin& margin) {
  for (int setting = 0; setting < std::ssize(table.totals); ++setting) {
    const std::span<double> line(&gradient[setting * table.width], table.width);
    double mean = 0;
    for (int level = 0; level < table.width; ++level) {
      mean += table.share(setting, level) * line[level];
    }
    const bool has_missing = table.share(setting, table.width - 1) > 0;
    const auto [least, most] = std::ranges::minmax(line.first(table.width - (has_missing ? 0 : 1)));
    margin.variance += std::pow((most - least) / (2 * table.sizes[setting]), 2);
    margin.jump = std::max(margin.jump, (mean - least) / table.sizes[setting]);
    for (double& value : line) {
      value = (value - mean) / table.totals[setting];
    }
  }
  for (Eigen::Index row = 0; row < scores.size(); ++row) {
    scores(row) += gradient[table.cell_of_row[row]];
  }
}

}  // namespace

double Margin::lower_limit(double z) const {
  const double shift = z * z * jump / 2;
  return centre - shift - std::sqrt((z * z * variance) + (shift * shift));
}

double Margin::z_above_zero() const {
  return centre > 0 ? centre / std::sqrt(variance + (jump * centre)) : 0;
}

double critical_value(const Sample& sample, double level) {
  return student_quantile((1 + level) / 2, error_degrees(sample));
}

Confidence::Confidence(Program& program) : program_(&program) {
  if (!program.block()) {
    folds_.emplace_back();
    return;
  }
  const Sample& sample = *program.data().sample;
  whole_ = program.frequencies(sample.weights);
  const double solves = program.is_plain() ? 1 : solves_if_not_plain;
  const double work = (program.is_linear() ? solves * program.work() : split_work) +
                      (static_cast<double>(sample.rows()) / 10);
  const int splits = static_cast<int>(std::clamp<double>(split_work / work, 1, max_splits));
  const std::uint64_t seed = seed_of(sample);
  for (int split = 0; split < splits; ++split) {
    const Eigen::MatrixXd halves = fold_weights(sample, 2, seed + split);
    for (int half = 0; half < 2; ++half) {
      program.ledger().allow(training_share / (2 * splits));
      add_fold({halves.col(half).begin(), halves.col(half).end()});
    }
  }
}

void Confidence::add_fold(std::vector<double> held_out) {
  const Block& block = *program_->block();
  std::vector<double> training = program_->data().sample->weights;
  // The held-out half must see every setting that the sample does, and takes those that it lacks.
  for (const int member : program_->layout().block) {
    if (std::ranges::find(block.branches(), member, &Block::Branch::member)->is_entry) {
      const SettingIndex& settings = program_->population().tables[member]->settings;
      std::vector<double> seen(settings.count());
      for (std::size_t row = 0; row < training.size(); ++row) {
        seen[settings.of_row(row)] += held_out[row];
      }
      for (std::size_t row = 0; row < training.size(); ++row) {
        held_out[row] = seen[settings.of_row(row)] > 0 ? held_out[row] : training[row];
      }
    }
  }
  std::ranges::transform(training, held_out, training.begin(),
                         [](double all, double held) { return std::max(all - held, 0.0); });

  Fold& fold = folds_.emplace_back();
  for (const Frequencies& own : program_->frequencies(held_out)) {
    fold.held_out.push_back(block.reach(own));
  }
  std::vector<Frequencies> trained = program_->frequencies(training);
  smooth(trained);
  for (const Frequencies& own : trained) {
    fold.training.push_back(program_->training_law(own));
  }
}

/// With no empty cell, the dual solution is sensible for whatever the other half holds.
void Confidence::smooth(std::vector<Frequencies>& training) const {
  const Block& block = *program_->block();
  const double observation = 1 / program_->data().sample->effective_size();
  for (std::size_t index = 0; index < block.branches().size(); ++index) {
    const Block::Branch& branch = block.branches()[index];
    const int size = block.size_of(branch);
    const int levels =
        size + (program_->data().sample->variables[branch.member].has_missing() ? 1 : 0);
    const auto weight = [&](Frequencies& own, int level) -> double& {
      return level < size ? own.nodes[branch.first_node + level] : own.missing[index];
    };
    std::vector<double> pooled(levels, observation);
    double total = levels * observation;
    for (Frequencies& own : training) {
      total += block.total(own, index);
      for (int level = 0; level < levels; ++level) {
        pooled[level] += weight(own, level);
      }
    }
    for (std::size_t stratum = 0; stratum < training.size(); ++stratum) {
      const bool is_known = !branch.is_entry || program_->settings(stratum)[index] >= 0;
      for (int level = 0; is_known && level < levels; ++level) {
        weight(training[stratum], level) +=
            prior_observations * observation * pooled[level] / total;
      }
    }
  }
}

/// Carries the slopes on nodes' masses back to the shares in the block's tables, at the whole
/// sample's law.
void Confidence::add_block_gradient(Sensitivity& sensitivity) const {
  const Block& block = *program_->block();
  for (std::size_t stratum = 0; stratum < whole_.size(); ++stratum) {
    const StratumOptimum& optimum = sensitivity.strata[stratum];
    const std::vector<double> reach = block.reach(whole_[stratum]);
    std::vector<double> worth(block.nodes());
    for (const Term& slope : optimum.slopes) {
      worth[slope.index] = slope.value;
    }
    for (std::size_t index = block.branches().size(); index-- > 0;) {
      const Block::Branch& branch = block.branches()[index];
      const int setting = program_->settings(stratum)[index];
      const Conditional& table = *program_->population().tables[branch.member];
      const int size = block.size_of(branch);
      for (int level = 0; level < size; ++level) {
        const double below = worth[branch.first_node + level];
        worth[branch.parent] += below * (setting < 0 ? 1.0 / size : table.share(setting, level));
        if (setting >= 0) {
          sensitivity.cells[branch.member][(setting * table.width) + level] +=
              reach[branch.parent] * below;
        }
      }
    }
    const Stratum& own = program_->population().strata[stratum];
    const double change = optimum.level + weighted_sum(optimum.slopes, reach) - optimum.bound;
    for (const int root : own.roots) {
      sensitivity.roots[root] += change / own.weight;
    }
  }
}

Margin Confidence::noise(const Sensitivity& sensitivity) const {
  const Population& population = program_->population();
  const Sample& sample = *program_->data().sample;
  Eigen::VectorXd scores(std::ssize(sample.counts));
  double mean = 0;
  for (Eigen::Index row = 0; row < scores.size(); ++row) {
    const int root = population.root_of_row[row];
    scores(row) = sensitivity.roots[root] +
                  (population.row_in_subgroup[row] ? sensitivity.subgroup_roots[root] : 0);
    mean += sample.weights[row] * scores(row);
  }
  Margin margin{.jump = std::max(mean - scores.minCoeff(), 0.0) / sample.effective_size()};
  for (std::size_t variable = 0; variable < population.tables.size(); ++variable) {
    if (population.tables[variable]) {
      add_influence(*population.tables[variable], sensitivity.cells[variable], scores, margin);
    }
  }
  margin.variance += covariance_of_means(sample, scores)(0, 0);
  return margin;
}

Margin Confidence::margin(const Functional& functional,
                          const std::vector<Constraint>& constraints) {
  Margin mean;
  const auto count = static_cast<double>(folds_.size());
  for (const Fold& fold : folds_) {
    const Functional lagrangian = constraints.empty()
                                      ? functional
                                      : minimise_subject_to(*program_, fold.training, functional,
                                                            constraints, Budget::brief())
                                            .lagrangian;
    Sensitivity sensitivity;
    static_cast<void>(program_->minimise(fold.training, lagrangian, Budget::brief(), &sensitivity));
    double centre = sensitivity.constant;
    for (std::size_t stratum = 0; stratum < sensitivity.strata.size(); ++stratum) {
      const StratumOptimum& optimum = sensitivity.strata[stratum];
      centre += optimum.level +
                (fold.held_out.empty() ? 0 : weighted_sum(optimum.slopes, fold.held_out[stratum]));
    }
    if (program_->block()) {
      add_block_gradient(sensitivity);
    }
    // Averaging variances, not influences, keeps the noise that tied formulas would cancel.
    const Margin own = noise(sensitivity);
    mean.centre += centre / count;
    mean.variance += own.variance / count;
    mean.jump += own.jump / count;
  }
  return mean;
}

}  // namespace acebound::exact
