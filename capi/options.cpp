#include <cmath>

#include "handles.h"

using namespace acebound;
using namespace acebound::capi;

namespace {

ProblemOptions& contents(acebound_options* options) { return require(options, "options").options; }

acebound_status set_text(acebound_options* options, std::string ProblemOptions::* member,
                         const char* text, const char* name) {
  return guarded([&] { contents(options).*member = require_text(text, name); });
}

}  // namespace

acebound_status acebound_options_new(acebound_options** out) {
  return create(out, [] { return ProblemOptions(); });
}

void acebound_options_free(acebound_options* options) { delete options; }

acebound_status acebound_options_set_treatment(acebound_options* options, const char* name) {
  return set_text(options, &ProblemOptions::treatment, name, "name");
}

acebound_status acebound_options_set_outcome(acebound_options* options, const char* name) {
  return set_text(options, &ProblemOptions::outcome, name, "name");
}

acebound_status acebound_options_set_outcome_level(acebound_options* options, const char* level) {
  return set_text(options, &ProblemOptions::outcome_level, level, "level");
}

acebound_status acebound_options_set_counts(acebound_options* options, const char* column) {
  return set_text(options, &ProblemOptions::counts, column, "column");
}

acebound_status acebound_options_set_weights(acebound_options* options, const char* column) {
  return set_text(options, &ProblemOptions::weights, column, "column");
}

acebound_status acebound_options_set_cluster(acebound_options* options, const char* column) {
  return set_text(options, &ProblemOptions::cluster, column, "column");
}

acebound_status acebound_options_add_assumption(acebound_options* options, const char* text) {
  return guarded([&] {
    auto& assumptions = contents(options).assumptions;
    check_assumption_syntax(require_text(text, "text"));
    assumptions.emplace_back(text);
  });
}

acebound_status acebound_options_set_type(acebound_options* options, const char* name,
                                          acebound_type type) {
  return guarded([&] {
    auto& types = contents(options).types;
    if (const auto chosen = decode_type(type)) {
      types[require_text(name, "name")] = *chosen;
    } else {
      types.erase(require_text(name, "name"));
    }
  });
}

acebound_status acebound_options_set_missing(acebound_options* options, acebound_missing missing) {
  return guarded([&] {
    contents(options).missing =
        decode(missing, {MissingPolicy::bound, MissingPolicy::drop}, "policy for missing values");
  });
}

acebound_status acebound_options_set_method(acebound_options* options, acebound_method method) {
  return guarded([&] {
    contents(options).settings.method =
        decode(method, {MethodChoice::automatic, MethodChoice::adversarial}, "method");
  });
}

acebound_status acebound_options_set_noise(acebound_options* options, acebound_noise noise) {
  return guarded([&] {
    contents(options).settings.noise =
        decode(noise, {NoiseModel::per_hidden_cause, NoiseModel::per_component}, "noise model");
  });
}

acebound_status acebound_options_set_seed(acebound_options* options, uint64_t seed) {
  return guarded([&] { contents(options).settings.seed = seed; });
}

acebound_status acebound_options_set_threads(acebound_options* options, int32_t threads) {
  return guarded([&] {
    check(threads >= 0 && threads <= 1024, "threads must be from 1 to 1024, or 0 for the default");
    require(options, "options").threads = threads;
  });
}

acebound_status acebound_options_set_max_steps(acebound_options* options, int32_t steps) {
  return guarded([&] {
    check(steps >= 1, "the step limit must be at least 1");
    contents(options).settings.max_steps = steps;
  });
}

acebound_status acebound_options_set_network_size(acebound_options* options, double factor) {
  return guarded([&] {
    check(factor >= 0.001 && factor <= 8, "the network size must be from 0.001 to 8");
    contents(options).settings.network_size = factor;
  });
}

acebound_status acebound_options_set_device(acebound_options* options, acebound_device device) {
  return guarded([&] {
    contents(options).settings.device = decode(device, {Device::cpu, Device::cuda}, "device");
  });
}

acebound_status acebound_options_set_time_limit(acebound_options* options, double seconds) {
  return guarded([&] {
    check(std::isfinite(seconds) && seconds >= 0,
          "the time limit must be a finite number of seconds, at least 0");
    contents(options).settings.time_limit = seconds;
  });
}
