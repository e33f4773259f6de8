#pragma once

namespace acebound::exact {

/// Spends one answer's time limit as counted work, of which a unit takes about a microsecond. So
/// the machine and its load have no part in where a stage stops.
class Ledger {
 public:
  explicit Ledger(double seconds);

  /// Records work that only narrows the answer.
  void charge(double work) { spent_ += work; }
  /// Records work without which there is no answer. Throws a `limit` error past the time limit.
  void charge_essential(double work);
  /// Throws that error at once if this much more essential work would.
  void require(double work) const;
  [[nodiscard]] double essential_left() const { return essential_limit_ - essential_; }

  /// Starts a stage that may use this share of what is left, and always enough for a small program.
  void allow(double share);
  /// The same with no such minimum.
  void allow_at_most(double share);
  [[nodiscard]] double stage_left() const { return stage_end_ - spent_; }
  /// Whether the stage has used its share. What only narrows the answer is then left out.
  [[nodiscard]] bool is_spent() const { return spent_ >= stage_end_; }
  /// Whether it has used half as much again.
  [[nodiscard]] bool is_overdrawn() const { return stage_left() < (stage_start_ - stage_end_) / 2; }

 private:
  double seconds_;
  double essential_limit_;
  double spent_ = 0;
  double essential_ = 0;
  double stage_start_ = 0;
  double stage_end_ = 0;
};

}  // namespace acebound::exact
