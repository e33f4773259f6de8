#pragma once

#include <span>
#include <vector>

#include "adversarial/generator.h"
#include "adversarial/moments.h"

namespace acebound::adversarial {

/// What a critic reads off a unit. The default reads the constant 1.
class Reading {
 public:
  Reading() = default;
  /// Hat functions on each chosen site's knots, multiplied out if `joint` and otherwise side by
  /// side. A site that has a ruler for `constraint` is read on that.
  static Reading hats(const Generator& generator, const std::vector<int>& chosen, bool joint,
                      const Constraint* constraint = nullptr);
  /// The same side by side, with a ramp from 0 to 1 across each gap between knots.
  static Reading ramps(const Generator& generator, const std::vector<int>& chosen,
                       const Constraint* constraint);
  /// Each chosen site's value, or with `less_first` its difference from the first one's.
  static Reading values(const Generator& generator, const std::vector<int>& chosen,
                        bool less_first);
  /// The outcome under each treatment value at its least, and then the same at its greatest.
  static Reading outcomes(const Generator& generator);

  /// The number of features, which may be too large to use.
  [[nodiscard]] double size() const;
  /// What the features of every unit sum to; 0 if that varies.
  [[nodiscard]] int total() const { return static_cast<int>(groups_.size()); }
  /// The most features that are not zero in one unit.
  [[nodiscard]] int width() const;
  [[nodiscard]] bool reads_outcomes() const { return worlds_ > 0; }
  /// A feature's change for each unit of what it reads, unless it is a hat.
  [[nodiscard]] double slope() const { return 1 / span_.width(); }

  /// Some consecutive units through one row, and where their features go.
  struct Batch {
    int first_unit = 0;
    int count = 1;
    int row = 0;
    Entry* features = nullptr;
    std::size_t stride = 0;  ///< from one unit's features to the next one's

    [[nodiscard]] Entry* of(int index) const { return features + (index * stride); }
  };
  /// Writes `width` features of each unit, numbered from `first`. Some may be zero.
  void read(const Units& units, Batch batch, int first) const;

 private:
  struct Hats {
    int site = 0;
    const std::vector<double>* knots = nullptr;
    const Guide* guide = nullptr;
    bool is_on_knots = false;

    /// Calls `visit` with each unit's features and its place among the knots.
    template <typename Visit>
    void each_mix(const Units& units, const Batch& batch, const Visit& visit) const;
  };

  /// Writes the products of a group's hats, and returns how many each unit has.
  static int read_group(const std::vector<Hats>& group, const Units& units, const Batch& batch,
                        int& first);
  /// The features that are not hats.
  [[nodiscard]] int dense_count() const;

  std::vector<std::vector<Hats>> groups_{1};
  std::vector<Hats> ramps_;
  std::vector<int> linear_sites_;
  int baseline_site_ = -1;
  int worlds_ = 0;
  Interval span_;  ///< maps values to about [0, 1]
};

}  // namespace acebound::adversarial
