#pragma once

#include <memory>
#include <optional>

#include "estimate/islands.h"
#include "estimate/regressor.h"

namespace acebound::estimate {

/// A probability for each row. Cheap to copy; by default 1. Its `Propensity` must outlive it.
class Chances {
 public:
  Chances() = default;
  /// `values`, unless empty, saves calling `recipe`, which gives the same.
  explicit Chances(ByRow recipe, Eigen::ArrayXf values = {});

  [[nodiscard]] double operator()(Eigen::Index row) const {
    const double plain = values_ ? (*values_)[row] : from_recipe(row);
    return is_complement_ ? 1 - plain : plain;
  }
  /// The same numbers, which take no memory and are slower to read.
  [[nodiscard]] Chances unstored() const;
  [[nodiscard]] Chances complement() const;

 private:
  [[nodiscard]] double from_recipe(Eigen::Index row) const { return recipe_ ? recipe_(row) : 1; }

  std::shared_ptr<const Eigen::ArrayXf> values_;
  ByRow recipe_;
  bool is_complement_ = false;
};

/// The rows that have no counterpart among the exposed.
struct Lack {
  Flags open;   ///< could not have been exposed; the bounds take their worst case
  Flags stray;  ///< perhaps could not; the confidence interval takes their worst case
  Flags rare;   ///< any other that is less likely to be exposed than each row that was
  double smallest_propensity = 1;

  [[nodiscard]] bool holds(Eigen::Index row) const { return open[row] || stray[row]; }
};

/// How well the data cover the arms estimated so far.
struct Overlap {
  double failed_share = 0;  ///< the largest over the arms
  double smallest_propensity = 1;
  bool has_strays = false;

  void record(double open_share, bool any_strays, double propensity);
};

/// The chance, given some covariates, that the treatment takes one level or lies in one interval.
class Propensity {
 public:
  /// The problem and the control must outlive it.
  Propensity(const Problem& problem, VariableSet covariates, Control& control);

  [[nodiscard]] const Regressor& regressor() const { return regressor_; }
  [[nodiscard]] Chances operator()(const Flags& exposed);
  /// `least` is the fitted chance under which a row could not have been exposed; `odd` is as in
  /// `Islands::without`.
  [[nodiscard]] Lack lack(const Flags& exposed, const Chances& chances, const ByRow& least,
                          const Flags& odd = {});

 private:
  /// A continuous treatment as a fitted centre, plus a fitted spread times noise of one law.
  struct Doses {
    Interval seen;  ///< doses are measured as shares of this
    Eigen::ArrayXf centres;
    Eigen::ArrayXf spreads;
    Values below;  ///< the noise's smoothed distribution function, on a grid
  };

  [[nodiscard]] Chances fitted(const Flags& exposed) const;
  [[nodiscard]] Doses fit_doses() const;
  [[nodiscard]] Chances from_doses(const Flags& exposed);

  const Problem& problem_;
  Control& control_;
  VariableSet covariates_;
  Regressor regressor_;
  std::optional<Chances> second_level_;
  std::shared_ptr<const Doses> doses_;
  std::optional<Islands> islands_;
};

}  // namespace acebound::estimate
