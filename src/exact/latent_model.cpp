#include "exact/latent_model.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

namespace acebound::exact {
namespace {

/// No row exceeds its lower limit by more.
constexpr double max_slack = 2;

Eigen::Map<const Eigen::MatrixXd> laws_of(const LatentModel::Table& table,
                                          const Eigen::VectorXd& point) {
  return {&point[table.start], table.corners, table.contexts};
}

}  // namespace

LatentModel::LatentModel(const Task& task, const std::vector<Term>& objective, int states)
    : task_(&task), rows_of_event_(task.events.size()) {
  const int rows = static_cast<int>(task.rows.size());
  for (int row = 0; row <= rows; ++row) {
    for (const Term& term : row < rows ? task.rows[row].events : objective) {
      rows_of_event_[term.index].push_back({.index = row, .value = term.value});
    }
  }
  joint_states_ = std::lround(std::pow(states, task.causes.size()));
  for (int cause = 0; cause < std::ssize(task.causes); ++cause) {
    add_factor({cause}, states);
    Table& table = add_table(1, states);
    table.rows.resize(rows + 1);
    std::ranges::iota(table.rows, 0);
  }
  std::map<int, std::size_t> factor_of_member;
  for (const Cluster& cluster : task.clusters) {
    if (factor_of_member.try_emplace(cluster.member, factors_.size()).second) {
      VariableSet own(task.causes.size());
      std::ranges::iota(own, 0);
      std::erase_if(own, [&](int cause) { return !contains(task.causes[cause], cluster.member); });
      add_factor(own, states);
    }
    add_cluster(cluster, factor_of_member[cluster.member]);
  }
  for (int row = 0; row < rows; ++row) {
    if (task.rows[row].limits.high == infinity) {
      add_table(1, 2).rows = {row};
    }
  }
}

LatentModel::Table& LatentModel::add_table(Eigen::Index contexts, Eigen::Index corners) {
  tables_.push_back({.start = parameters_, .contexts = contexts, .corners = corners});
  parameters_ += contexts * corners;
  return tables_.back();
}

void LatentModel::add_factor(const VariableSet& causes, int states) {
  Factor& factor = factors_.emplace_back();
  factor.context_at.resize(joint_states_);
  int contexts = 1;
  for (const int cause : causes) {
    const auto stride = static_cast<int>(std::lround(std::pow(states, cause)));
    for (int state = 0; state < joint_states_; ++state) {
      factor.context_at[state] += contexts * ((state / stride) % states);
    }
    contexts *= states;
  }
  factor.chances.setOnes(std::ssize(task_->events), contexts);
}

void LatentModel::add_cluster(const Cluster& cluster, std::size_t factor) {
  Table& table = add_table(factors_[factor].chances.cols(), std::ssize(cluster.corners));
  factor_of_cluster_.push_back(factor);
  std::vector<Reading>& readings = readings_.emplace_back();
  std::map<int, int> positions;
  for (int index = 0; index < std::ssize(task_->events); ++index) {
    const Event& event = task_->block->space().events()[task_->events[index]];
    if (std::ranges::none_of(
            event, [&](int entry) { return contains(cluster.entries, entry); }, &Literal::entry)) {
      continue;
    }
    Reading& reading = readings.emplace_back();
    reading.event = index;
    reading.chances.resize(table.corners);
    for (Eigen::Index corner = 0; corner < table.corners; ++corner) {
      reading.chances[corner] = cluster.chance(cluster.corners[corner], event);
    }
    for (const Term& term : rows_of_event_[index]) {
      if (positions.try_emplace(term.index, static_cast<int>(table.rows.size())).second) {
        table.rows.push_back(term.index);
      }
      reading.rows.push_back({.index = positions[term.index], .value = term.value});
    }
  }
}

double LatentModel::size() const {
  return static_cast<double>(joint_states_) *
         static_cast<double>(factors_.size() * (task_->events.size() + 10));
}

Eigen::VectorXd LatentModel::sweep(const Eigen::VectorXd& point, bool with_parts) {
  const std::size_t causes = task_->causes.size();
  for (std::size_t cluster = 0; cluster < readings_.size(); ++cluster) {
    const auto laws = laws_of(tables_[causes + cluster], point);
    for (const Reading& reading : readings_[cluster]) {
      factors_[factor_of_cluster_[cluster]].chances.row(reading.event) =
          reading.chances.transpose().lazyProduct(laws);
    }
  }
  for (std::size_t index = 0; with_parts && index < factors_.size(); ++index) {
    Factor& factor = factors_[index];
    factor.parts.setZero(factor.chances.rows(), factor.chances.cols());
    factor.weights.setZero(factor.chances.cols());
  }
  Eigen::ArrayXd total = Eigen::ArrayXd::Zero(std::ssize(task_->events));
  Eigen::ArrayXd part(total.size());
  for (Eigen::Index state = 0; state < joint_states_; ++state) {
    double weight = 1;
    for (std::size_t cause = 0; cause < causes; ++cause) {
      weight *= point[tables_[cause].start + factors_[cause].context_at[state]];
    }
    part.setConstant(weight);
    for (std::size_t member = causes; member < factors_.size(); ++member) {
      part *= factors_[member].chances.col(factors_[member].context_at[state]);
    }
    total += part;
    for (std::size_t index = 0; with_parts && index < factors_.size(); ++index) {
      Factor& factor = factors_[index];
      factor.parts.col(factor.context_at[state]) += part;
      factor.weights[factor.context_at[state]] += weight;
    }
  }
  return total;
}

Eigen::VectorXd LatentModel::values(const Eigen::VectorXd& point) {
  const Eigen::VectorXd mass = masses(point);
  Eigen::VectorXd found = Eigen::VectorXd::Zero(std::ssize(task_->rows) + 1);
  for (Eigen::Index row = 0; row + 1 < found.size(); ++row) {
    found[row] = -task_->rows[row].limits.low;
  }
  for (Eigen::Index event = 0; event < mass.size(); ++event) {
    for (const Term& term : rows_of_event_[event]) {
      found[term.index] += term.value * mass[event];
    }
  }
  for (std::size_t slack = task_->causes.size() + readings_.size(); slack < tables_.size();
       ++slack) {
    found[tables_[slack].rows.front()] -= max_slack * point[tables_[slack].start];
  }
  return found;
}

/// Each mass is linear in each factor, so a derivative is a part of the mass over that factor.
void LatentModel::linearise(const Eigen::VectorXd& point) {
  sweep(point, true);
  const std::size_t causes = task_->causes.size();
  for (Table& table : tables_) {
    table.slopes.setZero(std::ssize(table.rows), table.contexts * table.corners);
    table.weights.setOnes(table.contexts);
  }
  for (std::size_t cause = 0; cause < causes; ++cause) {
    Table& table = tables_[cause];
    for (Eigen::Index state = 0; state < table.corners; ++state) {
      for (std::size_t event = 0; event < rows_of_event_.size(); ++event) {
        for (const Term& term : rows_of_event_[event]) {
          table.slopes(term.index, state) += term.value * factors_[cause].parts(event, state);
        }
      }
      table.slopes.col(state) /= point[table.start + state];
    }
  }
  for (std::size_t cluster = 0; cluster < readings_.size(); ++cluster) {
    Table& table = tables_[causes + cluster];
    const Factor& factor = factors_[factor_of_cluster_[cluster]];
    table.weights = factor.weights;
    for (const Reading& reading : readings_[cluster]) {
      for (Eigen::Index context = 0; context < table.contexts; ++context) {
        const double rest =
            factor.parts(reading.event, context) /
            std::max(factor.chances(reading.event, context), std::numeric_limits<double>::min());
        for (const Term& term : reading.rows) {
          table.slopes.row(term.index).segment(context * table.corners, table.corners) +=
              (term.value * rest) * reading.chances.transpose();
        }
      }
    }
  }
  for (std::size_t slack = causes + readings_.size(); slack < tables_.size(); ++slack) {
    tables_[slack].slopes(0, 0) = -max_slack;
  }
}

}  // namespace acebound::exact
