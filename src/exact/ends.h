#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "exact/chooser.h"
#include "exact/model_search.h"

namespace acebound::exact {

/// The lower end of the bounds on a target, or on its negative.
struct End {
  Target target;
  double bound = -infinity;            ///< proved
  std::optional<double> attained{};    ///< by the best model found, if any
  double exactly_attained = infinity;  ///< by the best of the search's that has the very law
  bool is_sharp = false;
  std::string loss{};      ///< why even the solved program may be too wide; empty if it is not
  Optimum optimum{};       ///< the program's own
  bool is_solved = false;  ///< whether more time could not tighten the program's bound
};

/// Finds ends of targets on a fitted program, from outside and from inside.
class EndFinder {
 public:
  /// The arguments outlive it. A gap below `tolerance` counts as closed.
  EndFinder(Program& program, const Question& question, const Chooser& chooser, ModelSearch& search,
            double tolerance)
      : program_(&program),
        question_(&question),
        chooser_(&chooser),
        search_(&search),
        tolerance_(tolerance) {}

  /// The ends of the target and of its negative. `known` is another valid interval. Each of
  /// `targets` that are still to come has the same claim on the time that is left.
  [[nodiscard]] std::array<End, 2> find(const Target& target, const Interval& known,
                                        std::size_t targets);

 private:
  void solve(End& end, const Budget& budget);
  [[nodiscard]] double solve_quotient(End& end, const Budget& budget);
  void close_gap(End& end, double parts);
  void search(End& end);

  Program* program_;
  const Question* question_;
  const Chooser* chooser_;
  ModelSearch* search_;
  double tolerance_;
};

}  // namespace acebound::exact
