#pragma once

#include <optional>
#include <string>

#include "guard.h"
#include "plan/fit.h"
#include "problem/build.h"
#include "report/result.h"

struct acebound_frame {
  acebound::Frame frame;
};

struct acebound_graph {
  acebound::Graph graph;
};

struct acebound_options {
  acebound::ProblemOptions options;
  int threads = 0;
};

struct acebound_table {
  acebound::Table table;
};

struct acebound_fit {
  acebound::Fit fit;
  int threads = 0;
};

struct acebound_query {
  acebound::QueryOptions options;
  acebound::StudyRequest studies{};
};

struct acebound_result {
  acebound_verdict verdict = ACEBOUND_VERDICT_OK;
  std::string json;
  std::string report;
  std::vector<std::pair<std::string, acebound_frame>> frames;
};

namespace acebound::capi {

/// The handle's contents, or the defaults where it is NULL.
template <typename Handle>
Handle or_defaults(const Handle* handle) {
  return handle != nullptr ? *handle : Handle{};
}

inline std::optional<VariableType> decode_type(acebound_type type) {
  return decode<std::optional<VariableType>>(
      type, {{}, VariableType::categorical, VariableType::ordinal, VariableType::continuous},
      "type");
}

/// Threads and progress for one call; 0 threads means as many as suit this process.
[[nodiscard]] Control make_control(int threads, acebound_progress progress, void* payload);

}  // namespace acebound::capi
