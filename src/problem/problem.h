#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data/sample.h"
#include "graph/diagram.h"
#include "problem/assumptions.h"

namespace acebound {

class FitMemo;

enum class MethodChoice : std::uint8_t { automatic, adversarial };
enum class NoiseModel : std::uint8_t { per_hidden_cause, per_component };
enum class Device : std::uint8_t { cpu, cuda };

/// Choices that steer the computation and leave the question as it is.
struct Settings {
  MethodChoice method = MethodChoice::automatic;
  NoiseModel noise = NoiseModel::per_hidden_cause;
  std::uint64_t seed = 1;
  /// The most Newton steps that one search may take.
  int max_steps = 400;
  /// Multiplies the size that the search's networks, grids and critics may have.
  double network_size = 1;
  /// Where the search's networks run.
  Device device = Device::cpu;
  /// Seconds, as counted work, that one answer of the exact route may take.
  double time_limit = 10;
};

/// How the table was read. Every result lists this beside its answer's own assumptions and notes.
struct InputReport {
  std::vector<std::string> assumptions;  ///< such as "missing completely at random"
  std::vector<std::string> notes;        ///< such as which level counts as 1
  std::size_t rows_used = 0;             ///< rows of the table, before equal ones are merged
  std::size_t rows_dropped = 0;
  /// Why the problem gets no bounds, although its data may still falsify it; usually empty.
  std::string refusal;
};

/// Everything that a fit rests on, checked and typed. Immutable once built, and cheap to copy.
struct Problem {
  /// With hidden causes already merged under `NoiseModel::per_component`.
  Diagram diagram;
  std::shared_ptr<const Sample> sample;
  Assumptions assumptions;
  int treatment = 0;
  /// Always numeric: ordinal, continuous, or categorical with the values 0 and 1.
  int outcome = 0;
  Settings settings;
  InputReport input;
  /// Regressions that earlier answers on these data have fitted; may be null. It changes no result.
  std::shared_ptr<FitMemo> memo;

  [[nodiscard]] const Variable& variable(int index) const {
    return sample->variables[static_cast<std::size_t>(index)];
  }
  /// The values that a variable can take under any intervention: its levels' span or its range.
  [[nodiscard]] Interval limits(int index) const;
};

}  // namespace acebound
