#pragma once

#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include "support/discrete_models.h"

/// Named discrete designs for studies and tests.
namespace acebound::testing {

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct InstrumentShape {
  int instrument = 2;
  int treatment = 2;
  int outcome = 2;
};

/// {C Z} -> X -> Y with C -> Z, C -> Y and X <-> Y, one level of C, and no units.
inline DiscreteModel instrument_graph(const InstrumentShape& shape) {
  return {.diagram = {.names = {"C", "Z", "X", "Y"},
                      .parents = {{}, {0}, {0, 1}, {0, 2}},
                      .hidden_causes = {{2, 3}}},
          .sizes = {1, shape.instrument, shape.treatment, shape.outcome},
          .treatment = 2,
          .outcome = 3,
          .units = {}};
}

/// Adds units with these responses to the instrument and to the treatment, spread evenly over the
/// instrument's levels.
inline void add_type(DiscreteModel& model, double weight, const Levels& takes, const Levels& gets) {
  for (int level = 0; level < model.sizes[1]; ++level) {
    model.units.push_back(
        {.weight = weight / model.sizes[1], .responses = {{0}, {level}, takes, gets}});
  }
}

/// Random response types, half of which follow the instrument.
inline DiscreteModel instrument_model(const InstrumentShape& shape) {
  DiscreteModel model = instrument_graph(shape);
  ModelMaker maker(7);
  const int types = 5 * shape.treatment * shape.outcome;
  for (int type = 0; type < types; ++type) {
    Levels takes(shape.instrument);
    Levels gets(shape.treatment);
    for (int level = 0; level < shape.instrument; ++level) {
      takes[level] = type % 2 == 0 ? level % shape.treatment : maker.below(shape.treatment);
    }
    std::ranges::generate(gets, [&] { return maker.below(shape.outcome); });
    add_type(model, 1.0 / types, takes, gets);
  }
  return model;
}

/// The law of a model that has one stratum, repeated in this many.
inline std::pair<DiscreteModel, Law> in_strata(DiscreteModel model, int strata) {
  Law law;
  for (const auto& [levels, share] : model.law()) {
    for (Levels own = levels; own[0] < strata; ++own[0]) {
      law[own] = share / strata;
    }
  }
  model.sizes[0] = strata;
  model.units.clear();
  return {model, law};
}

}  // namespace acebound::testing
