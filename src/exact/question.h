#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "exact/layout.h"
#include "problem/query.h"

namespace acebound::exact {

/// A mean of the outcome under one treatment level, over the units that meet some conditions. The
/// outcome is scaled so that its lowest level is 0 and its highest is 1.
struct Piece {
  int treatment_level = 0;
  bool in_subgroup = false;
  /// Keeps the units whose natural value of this variable, if any, is `level`.
  int variable = -1;
  int level = 0;
  /// Keeps the units that take these treatment levels at the instrument's lowest and highest level.
  std::optional<std::pair<int, int>> compliance{};
  bool counts_units = false;  ///< puts 1 in the outcome's place

  /// Whether it is divided by the share of units kept, which the data then fix.
  [[nodiscard]] bool is_conditional() const {
    return !compliance && (in_subgroup || variable >= 0);
  }
  bool operator==(const Piece&) const = default;
};

/// A constant plus a multiple of each piece.
struct Functional {
  std::vector<double> weights;
  double constant = 0;

  [[nodiscard]] double at(const std::vector<double>& means) const;
  [[nodiscard]] Functional plus(double factor, const Functional& other) const;
  [[nodiscard]] Functional times(double factor) const { return Functional{}.plus(factor, *this); }
  /// The largest of its numbers.
  [[nodiscard]] double size() const;
  [[nodiscard]] double weight(std::size_t piece) const {
    return piece < weights.size() ? weights[piece] : 0;
  }
};

/// The quantity asked for at one treatment value, in the user's units.
struct Target {
  Functional numerator;
  std::optional<Functional> denominator;
  Interval possible;  ///< its limits with no data at all

  [[nodiscard]] double at(const std::vector<double>& means) const;
  [[nodiscard]] Target negated() const;
};

/// An assumption about the population: `slack` is at least 0.
struct Constraint {
  Functional slack;
  std::string text;
};

/// A query and the population's assumptions, in terms of pieces.
struct Question {
  Question(const Problem& problem, const Query& query);

  Demands demands;
  std::vector<Piece> pieces;
  std::vector<Target> targets;  ///< one for each `Query::to`
  std::vector<Constraint> constraints;
  std::vector<std::string> notes;

 private:
  [[nodiscard]] Functional mean_of(const Piece& piece);
  [[nodiscard]] Target target(const Problem& problem, const Query& query, double to);
  void add_ordering(const Problem& problem, const Assumption& assumption, double sign);
};

}  // namespace acebound::exact
