#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "adversarial/independence.h"
#include "problem/problem.h"

namespace acebound::adversarial {

/// How much of a structural equation the data leave to the search.
enum class Role : std::uint8_t {
  open,     ///< each unit's response is generated
  coupled,  ///< the responses' law is identified; which unit gets which is searched
  frozen,   ///< an identified factor, fitted once
  shared,   ///< one function for all units plus the unit's own noise, by assumption
};

struct Equation {
  int variable = 0;
  Role role = Role::open;
  VariableSet inputs;       ///< the arguments that an intervention changes
  VariableSet context;      ///< the arguments that keep their observed values; none if open
  VariableSet instruments;  ///< what identifies a shared function; its inputs if unconfounded
  /// An open response is generated at every setting of its inputs, not only at the queried ones.
  bool tabulated = false;

  [[nodiscard]] bool is_searched() const { return role == Role::open || role == Role::coupled; }
};

/// A variable's response shares no hidden cause with those of `others`, given discrete covariates.
struct Separation {
  int variable = 0;
  VariableSet others;
  VariableSet given;
};

/// What the generator holds for one problem, after pruning, and what the critic checks.
struct Blueprint {
  Diagram diagram;
  /// In causal order, ending with the outcome. The treatment comes first if it has one.
  std::vector<Equation> equations;
  std::vector<Independence> independences;
  std::vector<Separation> separations;
  /// Limits on edges, carried through the mediators that were projected out.
  std::map<std::pair<int, int>, Interval> slopes;

  [[nodiscard]] Interval slope(int parent, int child) const;
  [[nodiscard]] VariableSet with_role(std::initializer_list<Role> roles) const;
  /// Null if the variable is not generated.
  [[nodiscard]] const Equation* equation(int variable) const;
};

/// `conditioned` are the variables that select the query's population. `unpinned` are those whose
/// shared function the data failed to identify.
[[nodiscard]] Blueprint make_blueprint(const Problem& problem, const VariableSet& conditioned,
                                       VariableSet unpinned);

/// The number of settings of these variables together; infinite if one is continuous.
[[nodiscard]] double setting_count(const Problem& problem, const VariableSet& variables);

}  // namespace acebound::adversarial
