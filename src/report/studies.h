#pragma once

#include <string>
#include <vector>

#include "estimate/baselines.h"
#include "plan/ladder.h"
#include "plan/sensitivity.h"

namespace acebound {

/// What a query asks for beside its bounds.
struct StudyRequest {
  bool baselines = false;
  std::string sensitivity;  ///< the assumption whose number varies; empty for none
  std::vector<double> sensitivity_values;
  std::vector<std::string> ladder;
};

/// Each part is empty unless it was asked for.
struct Studies {
  std::vector<Baseline> baselines;
  SensitivityCurve sensitivity;
  Ladder ladder;
};

[[nodiscard]] Studies run_studies(const Problem& problem, const Query& query,
                                  const StudyRequest& request, Control& control);

}  // namespace acebound
