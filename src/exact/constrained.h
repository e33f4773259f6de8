#pragma once

#include <vector>

#include "exact/program.h"

namespace acebound::exact {

struct ConstrainedOptimum {
  Optimum optimum;
  /// A functional whose plain minimum is the bound, and which no obedient model makes larger than
  /// the target.
  Functional lagrangian;
};

/// How far the data are from letting any model obey the constraints.
struct Strain {
  double shortfall = 0;
  /// A functional whose minimum is the shortfall, and is at most 0 if the constraints can hold.
  Functional evidence;
  std::vector<std::size_t> binding;  ///< the constraints in it
  std::vector<double> means;
};

[[nodiscard]] Strain find_strain(Program& program, const Laws& laws,
                                 const std::vector<Constraint>& constraints);

/// Minimises subject to constraints that tie the strata together, by Dantzig and Wolfe's
/// decomposition. Constraints that cannot hold are loosened until they just can.
[[nodiscard]] ConstrainedOptimum minimise_subject_to(Program& program, const Laws& laws,
                                                     const Functional& target,
                                                     const std::vector<Constraint>& constraints,
                                                     const Budget& budget);

/// The same on the whole sample, under the question's constraints.
[[nodiscard]] Optimum minimise_question(Program& program, const Question& question,
                                        const Functional& target, const Budget& budget);

}  // namespace acebound::exact
