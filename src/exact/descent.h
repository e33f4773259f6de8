#pragma once

#include <optional>
#include <vector>

#include "exact/latent_model.h"

namespace acebound::exact {

/// Where one descent ended.
struct Landing {
  std::vector<double> masses;  ///< of the task's events
  double objective = 0;
  double worst_misfit = 0;  ///< over the rows
};

/// Lowers the model's objective under a penalty on the rows' misfit that grows until they hold, if
/// they can. `start` seeds it, and later starts take more steps. It hurries once the ledger's stage
/// is spent, and gives up once that is overdrawn or the objective has settled above `to_beat`.
[[nodiscard]] std::optional<Landing> descend(LatentModel& model, int start, double to_beat,
                                             Ledger& ledger, Control& control);

}  // namespace acebound::exact
