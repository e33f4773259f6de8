#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "data/sample.h"
#include "data/table.h"

namespace acebound {

/// Which columns make up a sample, and how to read them. An empty name means "not given".
struct SampleRequest {
  std::vector<std::string> variables;
  std::map<std::string, VariableType> types;
  std::size_t outcome = 0;  ///< a position in `variables`
  std::string outcome_level;
  std::string counts;
  std::string weights;
  std::string cluster;
  bool drop_incomplete = false;  ///< otherwise only the outcome may have gaps
};

struct BuiltSample {
  Sample sample;
  std::vector<bool> is_labelled;  ///< for each variable: whether its numbers stand for labels
  std::size_t rows_used = 0;
  std::size_t rows_incomplete = 0;  ///< dropped for a gap
};

/// Types the columns, leaves out rows of no count or weight, then sorts and merges the rest.
[[nodiscard]] BuiltSample build_sample(const Table& table, const SampleRequest& request);

}  // namespace acebound
