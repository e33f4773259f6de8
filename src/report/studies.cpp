#include "report/studies.h"

namespace acebound {

Studies run_studies(const Problem& problem, const Query& query, const StudyRequest& request,
                    Control& control) {
  Studies studies;
  if (request.baselines) {
    studies.baselines = baselines(problem, query, control);
  }
  if (!request.sensitivity.empty()) {
    studies.sensitivity =
        sensitivity_curve(problem, query, request.sensitivity, request.sensitivity_values, control);
  }
  if (!request.ladder.empty()) {
    studies.ladder = climb_ladder(problem, query, request.ladder, control);
  }
  return studies;
}

}  // namespace acebound
