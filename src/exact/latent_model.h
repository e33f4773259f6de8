#pragma once

#include <Eigen/Core>
#include <vector>

#include "exact/clusters.h"
#include "exact/master.h"

namespace acebound::exact {

/// What a search asks of a block's model in one stratum.
struct Task {
  const Block* block = nullptr;
  std::vector<VariableSet> causes;
  std::vector<int> events;  ///< all that the rows or any objective read
  std::vector<Cluster> clusters;
  /// Their terms are positions in `events`. Each is to equal its lower limit, or to exceed it if it
  /// has no upper one.
  std::vector<Row> rows;
  std::vector<double> variances;  ///< by row, the scale of its squared misfit
};

/// True causal models of a block. Each hidden cause takes finitely many states by a law of its own,
/// and each cluster has a law for each setting of its member's causes.
class LatentModel {
 public:
  /// A run of the parameters: a distribution over some corners for each of some contexts.
  struct Table {
    Eigen::Index start = 0;
    Eigen::Index contexts = 1;
    Eigen::Index corners = 0;
    std::vector<int> rows{};    ///< those that depend on it
    Eigen::MatrixXd slopes{};   ///< of those rows, by parameter
    Eigen::VectorXd weights{};  ///< each context's probability
  };

  /// `objective` becomes the last row. `task` outlives the model.
  LatentModel(const Task& task, const std::vector<Term>& objective, int states);

  [[nodiscard]] const Task& task() const { return *task_; }
  [[nodiscard]] Eigen::Index parameters() const { return parameters_; }
  [[nodiscard]] std::vector<Table>& tables() { return tables_; }
  /// The products that one evaluation takes.
  [[nodiscard]] double size() const;

  /// The mass of each of the task's events.
  [[nodiscard]] Eigen::VectorXd masses(const Eigen::VectorXd& point) { return sweep(point, false); }
  /// Each row's excess over its lower limit and its slack, and then the objective.
  [[nodiscard]] Eigen::VectorXd values(const Eigen::VectorXd& point);
  /// Fills the tables' slopes and weights.
  void linearise(const Eigen::VectorXd& point);

 private:
  /// A hidden cause or a member: one factor in the mass of every event.
  struct Factor {
    std::vector<int> context_at;  ///< by joint state of the hidden causes
    Eigen::ArrayXXd chances;      ///< by event and context
    Eigen::ArrayXXd parts;        ///< each event's mass within each context
    Eigen::VectorXd weights;      ///< each context's probability
  };
  /// How one event reads one cluster.
  struct Reading {
    int event = 0;
    Eigen::VectorXd chances;  ///< by corner
    std::vector<Term> rows;   ///< by position in the table's rows
  };

  Table& add_table(Eigen::Index contexts, Eigen::Index corners);
  void add_factor(const VariableSet& causes, int states);
  void add_cluster(const Cluster& cluster, std::size_t factor);
  Eigen::VectorXd sweep(const Eigen::VectorXd& point, bool with_parts);

  const Task* task_;
  std::vector<std::vector<Term>> rows_of_event_;
  Eigen::Index joint_states_ = 1;
  Eigen::Index parameters_ = 0;
  std::vector<Table> tables_;    ///< the causes', the clusters', and one for each slack
  std::vector<Factor> factors_;  ///< the causes, and then the members
  std::vector<std::size_t> factor_of_cluster_;
  std::vector<std::vector<Reading>> readings_;  ///< by cluster
};

}  // namespace acebound::exact
