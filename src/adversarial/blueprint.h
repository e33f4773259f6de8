#pragma once

#include <cstdint>
#include <map>
#include <string>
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
  /// The arguments that an intervention changes; in a table, also those on an edge with a limit.
  VariableSet inputs;
  VariableSet context;      ///< the arguments that keep their observed values; none if open
  VariableSet instruments;  ///< what identifies a shared function; its inputs if unconfounded
  /// An open response is generated at every setting of its inputs, not only at the queried ones.
  bool tabulated = false;
  /// Of an open response that is a polynomial in the treatment; otherwise 0.
  int degree = 0;
  /// An open response to the treatment that all units share, up to their noise.
  bool has_common_effect = false;

  [[nodiscard]] bool is_searched() const { return role == Role::open || role == Role::coupled; }
};

/// What a constraint says of its responses across the levels of its instruments.
enum class Claim : std::uint8_t {
  independent,    ///< they have one law
  common_effect,  ///< their differences between treatment values have one mean
  limited_odds,   ///< their laws are within a factor of each other
  rising_mean,    ///< the mean outcome is monotone
  rising_law,     ///< less `shift` times the instrument, they are stochastically monotone
};

struct Constraint {
  Claim claim = Claim::independent;
  Independence independence;
  double number = 0;  ///< the factor, or the direction
  double shift = 0;
  std::string text;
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
  std::vector<Constraint> constraints;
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

[[nodiscard]] bool has_slope_limit(const Blueprint& blueprint, const Equation& equation);

/// False under `linear` or `additive`, which leave the graph to restrict only the noise's mean.
[[nodiscard]] bool has_free_form(const Problem& problem, int variable);

/// The number of settings of these variables together; infinite if one is continuous.
[[nodiscard]] double setting_count(const Problem& problem, const VariableSet& variables);

}  // namespace acebound::adversarial
