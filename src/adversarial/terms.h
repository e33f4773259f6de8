#pragma once

#include <memory>
#include <string>
#include <vector>

#include "adversarial/contrasts.h"
#include "adversarial/reading.h"

namespace acebound::adversarial {

/// How finely the critic looks at what is not discrete.
struct Resolution {
  int knots = 2;   ///< on each continuous response
  int levels = 2;  ///< of each continuous instrument
  int strata = 1;  ///< of the covariates
  /// Whether continuous responses are read jointly, or one site at a time.
  bool joint = false;

  auto operator<=>(const Resolution&) const = default;
};

/// Moments that are contrasts of the row times features of the responses. Their multipliers are
/// numbered `first` + (stratum * `contrasts` + contrast) * `features` + feature.
struct Term {
  std::shared_ptr<const Comparison> comparison;  ///< null for the coupled sites' laws
  ContrastRule rule;
  Reading reading;
  std::string text;
  /// Whether the term reads a constant, and is there only to centre the one before it.
  bool is_centring = false;
  int features = 0;
  int contrasts = 1;
  int first = 0;
  int first_feature = 0;  ///< among all that the critic reads

  [[nodiscard]] int strata() const { return comparison ? comparison->strata.count : 1; }
  [[nodiscard]] int size() const { return strata() * contrasts * features; }
};

/// One way to check a constraint.
struct Check {
  std::vector<Term> terms;
  bool is_as_asked = true;    ///< at the resolution, and not below it
  bool is_saturated = false;  ///< no resolution could see more
};

/// The ways to check a comparer's constraint, finest first.
[[nodiscard]] std::vector<Check> checks_of(const Generator& generator, const Comparer& comparer,
                                           const Resolution& resolution, Control& control);

/// The check that coupled responses follow their identified laws.
[[nodiscard]] Term law_term(const Generator& generator);

}  // namespace acebound::adversarial
