#include "plan/sparseness.h"

#include "estimate/cells.h"
#include "estimate/subgroup.h"
#include "support/text.h"

namespace acebound::plan {
namespace {

/// So few settings are never pooled: the lean is then small beside the sampling error.
constexpr int few_settings = 16;
constexpr double few_observations = 20;
constexpr double most_sparse_share = 0.25;

}  // namespace

std::optional<std::string> sparseness_note(const Problem& problem, const Query& query) {
  const Diagram& diagram = problem.diagram;
  const VariableSet causes = diagram.ancestors({problem.outcome});
  VariableSet given = diagram.component(problem.treatment, causes);
  for (const int member : VariableSet(given)) {
    given = unite(given, diagram.parents[member]);
  }
  given = subtract(given, diagram.descendants({problem.treatment}));
  double settings = 1;
  for (const int variable : given) {
    settings *= static_cast<double>(problem.variable(variable).levels.size());
  }
  if (settings <= few_settings || !estimate::are_discrete(*problem.sample, causes)) {
    return std::nullopt;
  }
  const Problem part = estimate::in_subgroup(problem, query);
  const estimate::Cells cells = estimate::cells_of(*part.sample, given);
  const double share = (cells.totals(estimate::view(part.sample->counts)) < few_observations)
                           .select(cells.totals(estimate::view(part.sample->weights)), 0)
                           .sum();
  if (cells.count <= few_settings || share <= most_sparse_share) {
    return std::nullopt;
  }
  return "The exact program was not used: too many of the " + counted(cells.count, "setting") +
         " of " + diagram.list(given) + " hold under " + format_number(few_observations) +
         " observations.";
}

}  // namespace acebound::plan
